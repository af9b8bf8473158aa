package conform

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Record has five federates make so many random calls each, from their own
// goroutines, and returns their timed records. It gives up, with what it has,
// when nothing has happened for as long as patience.
func Record(ctx context.Context, m ConcurrentManager, seed uint64, calls int, patience time.Duration) ([]hla.Record, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	rec := &recorder{ctx: ctx, manager: m, start: time.Now()}
	var running atomic.Int32
	running.Store(maxFederates)
	done := make(chan struct{})
	for fed := range hla.Fed(maxFederates) {
		go func() {
			defer func() {
				if p := recover(); p != nil {
					cancel(fmt.Errorf("the time manager panicked: %v", p))
				} else if running.Add(-1) == 0 {
					close(done)
				}
			}()
			rec.federate(fed, seed, calls)
		}()
	}
	for seen := int64(-1); ; {
		select {
		case <-done:
		case <-ctx.Done():
		case <-time.After(patience):
			if now := rec.count.Load(); now != seen {
				seen = now
				continue
			}
			cancel(fmt.Errorf("nothing has happened for %v", patience))
		}
		return rec.records(), context.Cause(ctx)
	}
}

type recorder struct {
	ctx     context.Context
	manager ConcurrentManager
	start   time.Time
	count   atomic.Int64
	// Each federate has a lock of its own, which orders nothing between federates.
	logs [maxFederates]struct {
		sync.Mutex
		records []hla.Record
	}
}

func (rec *recorder) now() int64 { return int64(time.Since(rec.start)) + 1 }

func (rec *recorder) records() (all []hla.Record) {
	for i := range rec.logs {
		rec.logs[i].Lock()
		all = append(all, rec.logs[i].records...)
		rec.logs[i].Unlock()
	}
	return all
}

// federate makes legal calls, and resigns at the end so that nobody waits for it.
func (rec *recorder) federate(fed hla.Fed, seed uint64, calls int) {
	y := newStyle(rand.New(rand.NewPCG(seed, maxFederates)))
	y.src, y.federates, y.haste = rand.New(rand.NewPCG(seed, uint64(fed))), maxFederates, 0
	// Races gather where the set of regulators changes.
	y.ops = append(slices.DeleteFunc(y.ops, func(op hla.Op) bool { return op == hla.Resign }),
		slices.Repeat([]hla.Op{hla.DisableRegulation, hla.EnableRegulation, hla.EnableRegulation}, 2)...)
	var f hla.Federate
	var sent, callbacks []hla.Record
	note := func(r hla.Record) {
		if rec.count.Add(1); r.Error == "" {
			f.Apply(&r)
		}
		log := &rec.logs[fed]
		log.Lock()
		defer log.Unlock()
		log.records = append(log.records, r)
	}
	call := func(r hla.Record) {
		if calls--; r.Op == hla.Send {
			r.ID = hla.ID(len(sent)*maxFederates) + hla.ID(fed) + 1
			sent = append(sent, r)
		}
		began := rec.now()
		rec.manager.Call(&r)
		r.Began, r.Ended = began, rec.now()
		note(r)
		for rec.ctx.Err() == nil {
			callbacks = rec.manager.Poll(fed, callbacks[:0])
			seen := rec.now()
			for _, r := range callbacks {
				r.Began, r.Ended = seen, seen
				note(r)
			}
			if f.Waiting() || choice.OneIn(y.src, 2) {
				runtime.Gosched()
			}
			if !f.Waiting() {
				return
			}
		}
	}
	for _, r := range y.opening(fed, false) {
		call(r)
	}
	for calls > 1 && rec.ctx.Err() == nil {
		for _, r := range y.calls(fed, &f, []spec.Time{f.Time}, sent, false) {
			call(r)
		}
	}
	if rec.ctx.Err() == nil {
		call(hla.Record{Op: hla.Resign, Fed: fed})
	}
}
