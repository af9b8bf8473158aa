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

// stretch is about how many records porcupine is given at once. Its memory is
// quadratic in that number.
const stretch = 256

// A prefix is an order of some records: how many of each federate's it has
// taken, and the laws' state after them. Prefixes are never changed.
type prefix struct {
	taken   []int32
	monitor hla.Monitor
	length  int `explore:"-"`
}

type search struct {
	byFed    [][]*hla.Record
	names    hla.Names
	excused  func(*hla.Record, spec.Finding) bool
	deadline time.Time
	timedOut bool
	deepest  *prefix
}

// Check searches for an order in which the laws find nothing but what is
// excused. Each federate's records must be in its own order.
func Check(records []hla.Record, names hla.Names, timeout time.Duration, excused func(*hla.Record, spec.Finding) bool) Result {
	s := &search{names: names, excused: excused, deadline: time.Now().Add(timeout)}
	var ends []int64
	for i := range records {
		r := &records[i]
		for int(r.Fed) >= len(s.byFed) {
			s.byFed = append(s.byFed, nil)
		}
		s.byFed[r.Fed], ends = append(s.byFed[r.Fed], r), append(ends, r.Ended)
	}
	slices.Sort(ends)
	var cuts []int64
	for part := range slices.Chunk(ends, stretch) {
		cuts = append(cuts, part[len(part)-1]+1)
	}
	// One prefix a stretch nearly always leads to the end. Only trying them
	// all can show that none does.
	var result Result
	for _, all := range []bool{false, true} {
		start := &prefix{taken: make([]int32, len(s.byFed)), monitor: *hla.NewMonitor(hla.Delayed)}
		start.monitor.Names = names
		s.deepest = start
		frontier := []*prefix{start}
		for i := 0; i < len(cuts) && len(frontier) > 0 && !s.timedOut; i++ {
			start, frontier = frontier[0], s.advance(frontier, cuts[i], all)
			if all && len(frontier) == 0 && !s.timedOut {
				result.Rejection = s.reject(start, cuts[i])
			}
		}
		if s.timedOut {
			return Result{TimedOut: true}
		}
		if result.Exercised = s.deepest.monitor.Exercised; len(frontier) > 0 {
			break
		}
	}
	return result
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
			case s.timedOut || time.Now().After(s.deadline):
				s.timedOut = true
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

// A turn is a federate's nth record.
type turn struct {
	*hla.Record
	n int32
}

// operations lists the records that may follow a prefix before cut.
func (s *search) operations(p *prefix, cut int64) (ops []porcupine.Operation) {
	for fed, own := range s.byFed {
		for n := p.taken[fed]; int(n) < len(own) && own[n].Began < cut; n++ {
			ops = append(ops, porcupine.Operation{ClientId: fed, Input: turn{own[n], n}, Call: own[n].Began, Return: own[n].Ended})
		}
	}
	slices.SortStableFunc(ops, func(a, b porcupine.Operation) int { return cmp.Compare(a.Call, b.Call) })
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
			next, objection := s.extend(p, t.Record)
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

func (s *search) extend(p *prefix, r *hla.Record) (*prefix, *spec.Finding) {
	next := state.Clone(p)
	next.taken[r.Fed]++
	next.length++
	for _, f := range next.monitor.Observe(r) {
		if !s.excused(r, f) {
			return next, &f
		}
	}
	return next, nil
}
