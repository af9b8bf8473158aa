// Package linear checks a timed history for linearizability, with porcupine:
// some order of its records that agrees with their intervals, and with each
// federate's own order, must satisfy the laws.
package linear

import (
	"cmp"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/warpcheck/warpcheck/checker/explore/state"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A Result is a pass if it has no Rejection and is not TimedOut.
type Result struct {
	Rejection *Rejection
	TimedOut  bool
	Exercised spec.LawSet
}

// A prefix is an order of some records: how many of each federate's it has
// taken, and the laws' state after them.
type prefix struct {
	taken   []int32
	monitor hla.Monitor
	length  int `explore:"-"`
}

type search struct {
	byFed    [][]turn
	names    hla.Names
	excused  func(*hla.Record, spec.Finding) bool
	deadline time.Time
	timedOut bool
	deepest  *prefix
}

// Check searches for an order in which the laws find nothing but what is
// excused. Each federate's records must be in its own order.
func Check(records []hla.Record, names hla.Names, timeout time.Duration, excused func(*hla.Record, spec.Finding) bool) Result {
	s := &search{names: names, excused: excused, deadline: time.Now().Add(timeout), byFed: turns(records)}
	cuts := cuts(s.byFed)
	// One prefix a stretch nearly always leads to the end. Only trying them
	// all can show that none does.
	p := s.first(cuts)
	frontier := []*prefix{p}
	if p == nil {
		frontier[0] = s.start()
		for i := 0; i < len(cuts) && !s.timedOut; i++ {
			from := frontier
			if frontier = s.advance(from, cuts[i], true); len(frontier) == 0 && !s.timedOut {
				return Result{Rejection: s.reject(from[0], cuts[i]), Exercised: s.deepest.monitor.Exercised}
			}
		}
	}
	if s.timedOut {
		return Result{TimedOut: true}
	}
	return Result{Exercised: frontier[0].monitor.Exercised}
}

func (s *search) start() *prefix {
	s.deepest = &prefix{taken: make([]int32, len(s.byFed)), monitor: *hla.NewMonitor(hla.Delayed)}
	s.deepest.monitor.Names = s.names
	return s.deepest
}

func (s *search) late() bool {
	s.timedOut = s.timedOut || !time.Now().Before(s.deadline)
	return s.timedOut
}

// first follows one prefix to the end, or gives nil. While the likeliest order
// works it takes ever more stretches at once, since each try copies the state.
func (s *search) first(cuts []int64) *prefix {
	const most = 256
	p := s.start()
	for span := 1; len(cuts) > 0 && !s.late(); {
		span = min(span, len(cuts))
		if next := s.guess(p, cuts[span-1]); next != nil {
			p, cuts, span = next, cuts[span:], min(2*span, most)
		} else if span > 1 {
			span = 1
		} else if reached := s.advance([]*prefix{p}, cuts[0], false); len(reached) > 0 {
			p, cuts = reached[0], cuts[1:]
		} else {
			return nil
		}
	}
	return p
}

// guess extends a prefix up to cut in the likeliest order, or gives nil.
func (s *search) guess(from *prefix, cut int64) *prefix {
	likely := slices.DeleteFunc(s.open(from, cut), func(t turn) bool { return t.likely >= cut })
	slices.SortFunc(likely, func(a, b turn) int { return cmp.Or(cmp.Compare(a.likely, b.likely), cmp.Compare(a.index, b.index)) })
	p := state.Clone(from)
	if slices.ContainsFunc(likely, func(t turn) bool { return s.take(p, t.Record) != nil }) {
		return nil
	}
	return p
}

// advance extends prefixes over every record that ended before cut. It returns
// the first extension that it finds, or all of them.
func (s *search) advance(from []*prefix, cut int64, all bool) (reached []*prefix) {
	seen := map[string]bool{}
	for _, start := range from {
		model := s.model(start)
		step := model.Step
		model.Step = func(at, input, output any) (bool, any) {
			p := at.(*prefix)
			switch {
			case p == nil:
				return true, p
			case input == nil:
				// The marker at the cut: porcupine offers it once all that must precede it is in.
				reached = append(reached, p)
				return !all, (*prefix)(nil)
			case s.late():
				return true, (*prefix)(nil)
			}
			ok, next := step(at, input, output)
			if ok && all {
				key := state.Key(next.(*prefix))
				ok, seen[key] = !seen[key], true
			}
			return ok, next
		}
		if porcupine.CheckOperations(model, append(s.operations(start, cut), porcupine.Operation{Call: cut, Return: cut})) {
			break
		}
	}
	return reached
}

// open lists the records that may follow a prefix before cut.
func (s *search) open(p *prefix, cut int64) (open []turn) {
	for fed, own := range s.byFed {
		for n := int(p.taken[fed]); n < len(own) && own[n].began < cut; n++ {
			open = append(open, own[n])
		}
	}
	return open
}

func (s *search) operations(p *prefix, cut int64) (ops []porcupine.Operation) {
	for _, t := range s.open(p, cut) {
		ops = append(ops, porcupine.Operation{ClientId: int(t.Fed), Input: t, Call: t.began, Return: t.ended})
	}
	return ops
}

// model is the laws as porcupine's sequential specification.
func (s *search) model(start *prefix) porcupine.Model {
	return porcupine.Model{
		Init: func() any { return start },
		Step: func(at, input, _ any) (bool, any) {
			p, t := at.(*prefix), input.(turn)
			if p.taken[t.Fed] != t.n {
				return false, p
			}
			next := state.Clone(p)
			objection := s.take(next, t.Record)
			if objection == nil && next.length > s.deepest.length {
				s.deepest = next
			}
			return objection == nil, next
		},
		Equal: func(a, b any) bool {
			p, q := a.(*prefix), b.(*prefix)
			return p == q || p != nil && q != nil && state.Equal(p, q)
		},
	}
}

// take adds a record to a prefix that nobody else holds, and gives the laws' objection if they have one.
func (s *search) take(p *prefix, r *hla.Record) *spec.Finding {
	p.taken[r.Fed]++
	p.length++
	found := p.monitor.Observe(r)
	if i := slices.IndexFunc(found, func(f spec.Finding) bool { return !s.excused(r, f) }); i >= 0 {
		return &found[i]
	}
	return nil
}
