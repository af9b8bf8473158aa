package simulation

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A world is made of parts: its processes, their inboxes and the judge. Under a
// distributed GVT algorithm the same few parts recur in millions of
// combinations, and what a step does to each depends on that part alone:
//
//   - a process moves by the kind of step, and the packet if it takes one;
//   - an inbox moves by the packet taken from it and the batch put in it;
//   - the judge moves by the deed, which is the step's actions.
//
// So a large search numbers the parts, and a state is a row of numbers. A step
// whose moves are all known looks them up. Any other is taken by the real
// kernel in a real world, and learn.go remembers what came of it.

// A part never changes, but for the moves that are learnt.
type part struct {
	number  uint32
	value   any
	sum     uint64   // the share of the census: the signed hashes of its messages
	options []option // of a process by kind of step, of an inbox by packet
	moves   atomic.Pointer[[]move]
}

type option struct {
	enabled bool
	class   int8   // of fairness
	cause   uint32 // of the process's move
}

// A move is what a cause does to a part.
type move struct {
	cause uint64
	to    *part

	// Of a process.
	finishes   bool
	deed, home uint32 // home is the batch for its own inbox; 0 is none
	posts      []post

	exercised spec.LawSet // of the judge
}

type post struct {
	to    tw.LP
	batch uint32
}

func (p *part) move(cause uint64) *move {
	if moves := p.moves.Load(); moves != nil {
		for i := range *moves {
			if m := &(*moves)[i]; m.cause == cause {
				return m
			}
		}
	}
	return nil
}

// A row is a world as the numbers of its parts: for each process itself and
// its inbox, and last the judge.
type row[S comparable] struct {
	numbers  []uint32
	finished int

	*learner[S] `explore:"-"`
}

func (s *search[S]) runInParts(ctx context.Context) (*report.Report, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	lib := &library{byKey: map[string]*part{}, room: 1 << 30, full: func() { stop(explore.ErrMemory) }}
	if s.options.Memory > 0 {
		lib.room = s.options.Memory / 2
		s.options.Memory -= lib.room
	}
	return runModel(ctx, s, explore.Model[row[S], timewarp.Step]{
		Start: func() *row[S] { return newRow(s, lib) },
		Steps: (*row[S]).steps,
		Do: func(r *row[S], step timewarp.Step) error {
			if r.shadow.world != nil {
				return r.doShadowed(step)
			}
			return r.do(step)
		},
		End: func(r *row[S]) error {
			if r.done() {
				return nil
			}
			return s.finish(r.unfold())
		},
		Covers: func(r *row[S]) uint64 { return uint64(r.exercised) },
		Fair:   func(r *row[S], step timewarp.Step) int { return int(r.option(step).class) },
	})
}

func (r *row[S]) done() bool { return r.finished == len(r.numbers)/2 }

func (r *row[S]) option(step timewarp.Step) *option {
	if step.Kind == timewarp.Deliver {
		return &r.part(r.numbers[2*step.LP+1]).options[step.Packet]
	}
	return &r.part(r.numbers[2*step.LP]).options[step.Kind]
}

// steps are those of the kernel, in its order.
func (r *row[S]) steps(into []timewarp.Step) []timewarp.Step {
	if r.done() {
		return into
	}
	for lp := range tw.LP(len(r.numbers) / 2) {
		for kind, o := range r.part(r.numbers[2*lp]).options {
			if o.enabled {
				into = append(into, timewarp.Step{Kind: timewarp.StepKind(kind), LP: lp})
			}
		}
		for i, o := range r.part(r.numbers[2*lp+1]).options {
			if o.enabled {
				into = append(into, timewarp.Step{Kind: timewarp.Deliver, LP: lp, Packet: int32(i)})
			}
		}
	}
	return into
}

func (r *row[S]) atRest() bool {
	return r.done() || !slices.ContainsFunc(r.numbers, func(n uint32) bool {
		return slices.ContainsFunc(r.part(n).options, func(o option) bool { return o.enabled })
	})
}

func (r *row[S]) do(step timewarp.Step) error {
	if r.recall(step) {
		return nil
	}
	return r.learn(step)
}

// recall takes a step if every move of it is known and the census stays at
// zero. No move is known that broke a law in force.
func (r *row[S]) recall(step timewarp.Step) bool {
	next, known, sum := append(r.next[:0], r.numbers...), true, uint64(0)
	apply := func(slot int, cause uint64) *move {
		from := r.part(next[slot])
		m := from.move(cause)
		if known = known && m != nil; m != nil {
			next[slot], sum = m.to.number, sum+m.to.sum-from.sum
			r.exercised |= m.exercised
		}
		return m
	}
	m := apply(2*int(step.LP), uint64(r.option(step).cause))
	if m == nil {
		return false
	}
	finished := r.finished
	if m.finishes {
		finished++
	}
	causes(step, m, len(next)/2, finished, func(slot int, cause uint64) { apply(slot, cause) })
	if !known || sum != 0 {
		return false
	}
	copy(r.numbers, next)
	r.finished = finished
	return true
}

// causes gives the other parts that a process's move touches, and how.
func causes(step timewarp.Step, m *move, processes, finished int, each func(slot int, cause uint64)) {
	home := uint64(m.home)
	if step.Kind == timewarp.Deliver {
		home |= uint64(step.Packet+1) << 32
	}
	if home != 0 {
		each(2*int(step.LP)+1, home)
	}
	for _, p := range m.posts {
		each(2*int(p.to)+1, uint64(p.batch))
	}
	deed := uint64(m.deed)
	if finished == processes {
		deed |= 1 << 32
	}
	if deed != 0 {
		each(2*processes, deed)
	}
}
