package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"time"
)

// ErrModel is wrapped by the errors of Check. They say that no verdict on the
// model could be trusted: its steps are not deterministic, its behaviour rests
// on something that is not part of its state, or its symmetry is none.
var ErrModel = errors.New("the model cannot be checked")

// Check explores the model until it has a verdict, meets a limit, or ctx ends.
func Check[S, A any](ctx context.Context, m Model[S, A], o Options) (*Result[A], error) {
	if err := m.validate(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrModel, err)
	}
	if o.Workers < 0 || o.Time < 0 || o.Memory < 0 {
		return nil, errors.New("workers, time and memory cannot be negative")
	}
	if len(m.Eventually) > 0 {
		m.Symmetry = nil
	}
	o.Workers = min(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), maxWorkers)
	if o.Memory == 0 {
		o.Memory = defaultMemory()
	}
	if o.Time > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, o.Time, ErrTime)
		defer cancel()
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := newSearch(&m, o)
	var result *Result[A]
	done := make(chan error, 1)
	go protect(func() (err error) {
		result, err = s.check(ctx)
		return err
	}, func(err error) { done <- err })
	tick := time.NewTicker(tickPeriod)
	defer tick.Stop()
	for late := 0; late < patience; {
		select {
		case err := <-done:
			if err != nil {
				return nil, fmt.Errorf("%w: %w", ErrModel, err)
			}
			return result, nil
		case <-tick.C:
			if ctx.Err() != nil {
				late++
			} else if machineIsFull() {
				stop(ErrMemory)
			} else if o.Progress != nil {
				o.Progress(s.progress())
			}
		}
	}
	return s.close(&Result[A]{Stopped: fmt.Errorf("%w, and a function of the model seems to hang", context.Cause(ctx))}), nil
}

const (
	maxWorkers = 1024
	tickPeriod = 250 * time.Millisecond
	// patience is the number of ticks after a stop at which a model is taken to hang.
	patience = 12
)

// protect calls done with the error of f, however f ends.
func protect(f func() error, done func(error)) {
	err := errors.New("one of its functions ended its goroutine, as t.Fatal does")
	defer func() {
		if p := recover(); p != nil {
			err = panicked(p)
		}
		done(err)
	}()
	err = f()
}

func (m *Model[S, A]) validate() error {
	if m.Start == nil || m.Steps == nil || m.Do == nil {
		return errors.New("it needs Start, Steps and Do")
	}
	for _, properties := range [][]Property[S]{m.Sometimes, m.Eventually} {
		if len(properties) > 64 {
			return errors.New("it has more than 64 properties of one kind")
		}
		for _, p := range properties {
			if p.Holds == nil {
				return fmt.Errorf("the property %q has no function", p.Name)
			}
		}
	}
	return m.Symmetry.validate()
}

// check audits the model, searches, and audits what a pass would rest on.
func (s *search[S, A]) check(ctx context.Context) (r *Result[A], err error) {
	a, err := newAuditor(s.model, s.options.Exact)
	if err != nil {
		return nil, err
	}
	if err := a.audit(ctx, firstAudit, func(int) []int { return nil }, 1); err != nil {
		return nil, err
	}
	a.codec.Load(a.initial)
	if err := s.run(ctx, a.worker); err != nil {
		return nil, err
	}
	r = &Result[A]{Stopped: s.stopped, Covered: s.covered}
	switch {
	case s.failure != nil:
		r.Counterexample, err = a.confirm(s.failure, s.tree.path(s.failure.state))
	case s.graph != nil && (s.stopped == nil || errors.Is(s.stopped, ErrMemory)):
		if l := s.graph.livelock(ctx); l != nil {
			r.Counterexample, err = a.confirmLivelock(l, s.tree.path(l.state))
		}
	}
	if r.Counterexample == nil && err == nil && r.Stopped == nil {
		err = a.audit(ctx, firstAudit+int(s.stats.Transitions/auditShare), s.tree.path, int(s.stats.States))
		r.Stopped = context.Cause(ctx) // the search for cycles or the audit may have been cut short
	}
	for i, p := range s.model.Sometimes {
		if s.met>>i&1 == 0 {
			r.Unmet = append(r.Unmet, p.Name)
		}
	}
	return s.close(r), err
}

// close adds the figures to a result.
func (s *search[S, A]) close(r *Result[A]) *Result[A] {
	if r.Stats, r.Symmetric = s.progress(), s.model.Symmetry != nil; !s.options.Exact {
		n := float64(r.States)
		r.Collision = -math.Expm1(-n * (n - 1) / (1 << 65))
	}
	return r
}
