package explore

import (
	"context"
	"sync"
	"time"
)

// A search is a queue of pages of states. Workers expand pages side by side,
// and their batches of successors are merged one at a time, in the order of
// the queue. So states are found in exactly the order of a sequential search,
// whatever the number of workers, and the table needs no locks.
type search[S, A any] struct {
	model   *Model[S, A]
	options Options
	began   time.Time
	ledger  // belongs to the worker that is merging

	mu       sync.Mutex
	changed  sync.Cond
	queue    [][]byte
	batches  []batch // a ring, from merged up to taken
	taken    int
	merged   int
	merging  bool
	finished bool
	shown    Stats
	err      error
}

func newSearch[S, A any](m *Model[S, A], o Options) *search[S, A] {
	s := &search[S, A]{model: m, options: o, began: time.Now(), batches: make([]batch, 4*o.Workers)}
	s.changed.L = &s.mu
	s.ledger = newLedger(o, len(m.Eventually))
	return s
}

func (s *search[S, A]) progress() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shown.Elapsed = time.Since(s.began)
	return s.shown
}

func (s *search[S, A]) run(ctx context.Context) error {
	workers := make([]*worker[S, A], s.options.Workers)
	for i := range workers {
		var err error
		if workers[i], err = newWorker(s.model, s.options.Exact); err != nil {
			return err
		}
	}
	var first batch
	workers[0].emit(&first)
	s.admit(&first, 0)
	s.publish()
	var wg sync.WaitGroup
	for _, w := range workers {
		wg.Go(func() { s.work(ctx, w) })
	}
	wg.Wait()
	return s.err
}

func (s *search[S, A]) work(ctx context.Context, w *worker[S, A]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.finished {
		switch next := &s.batches[s.merged%len(s.batches)]; {
		case next.ready && !s.merging:
			s.merging = true
			s.mu.Unlock()
			s.merge(next)
			s.mu.Lock()
			s.merging, next.ready, s.err = false, false, next.err
			s.merged++
			s.empty = append(s.empty, next.page[:0])
			s.publish()
			if s.finished = s.over || s.err != nil || s.shown.Waiting == 0; !s.finished && ctx.Err() != nil {
				s.finished, s.stopped = true, context.Cause(ctx)
			}
			s.changed.Broadcast()
		case len(s.queue) > 0 && s.taken < s.merged+len(s.batches):
			b := &s.batches[s.taken%len(s.batches)]
			b.page, s.queue[0], s.queue = s.queue[0], nil, s.queue[1:]
			s.taken++
			s.mu.Unlock()
			w.expand(ctx, b)
			s.mu.Lock()
			b.ready = true
		default:
			s.changed.Wait()
		}
	}
}

// publish queues the pages that a merge filled, and the last one too if
// workers would otherwise be idle.
func (s *search[S, A]) publish() {
	if len(s.queue)+len(s.full) == 0 && len(s.page) > 0 {
		s.turnPage()
	}
	s.queue = append(s.queue, s.full...)
	s.full = s.full[:0]
	s.shown = s.summary()
}
