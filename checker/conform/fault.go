package conform

import (
	"slices"
	"strings"
	"time"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

const (
	// A fault that takes more calls than tidy is shrunk again when it recurs, if
	// there are calls to spare; one that takes more than long, in any case.
	tidy, long = 10, 16
	maxTries   = 12
	maxProofs  = 3
	// shrinkLimit keeps a slow adapter from turning one fault into a long wait.
	shrinkLimit = time.Minute
)

// A fault is a kind of finding. Two mistakes can break a law in the same way, and
// one can show in many, so a kind is one finding with a few proofs.
type fault struct {
	spec.Kind
	first *session
	// proofs are shrunk replays with waits, the shortest first. Each does without
	// some service that every other needs.
	proofs      []*session
	rough       bool // time ran out while the only proof was shrunk
	seen, tries int
}

func (c *campaign) fault(k spec.Kind) *fault {
	if i := slices.IndexFunc(c.faults, func(f *fault) bool { return f.Kind == k }); i >= 0 {
		return c.faults[i]
	}
	return nil
}

func (c *campaign) unproven(k spec.Kind) bool {
	f := c.fault(k)
	return f == nil || len(f.proofs) == 0
}

// pursue shrinks and confirms a session's finding, if that may tell something new.
func (c *campaign) pursue(s *session, k spec.Kind) {
	f := c.fault(k)
	if f == nil {
		f = &fault{Kind: k, first: s}
		c.faults = append(c.faults, f)
	}
	if f.seen++; !c.worthTrying(f, s.upTo(k)) {
		return
	}
	f.tries++
	found := c.reproduce(k, s.upTo(k), brisk, 3)
	if found == nil {
		return
	}
	limit, proven := time.Now().Add(shrinkLimit), len(f.proofs) > 0
	small, done := shrink(found, func(p calls) *session { return c.reproduce(k, p, brisk, 1) }, func() bool {
		return !c.going() || c.past(overtime) || time.Now().After(limit) || proven && len(f.proofs[0].program) <= long && c.past(0)
	})
	if proven && (!done || !f.improves(small.program)) {
		return
	}
	proof := c.reproduce(k, small.program, patient, 3)
	if proof == nil && !proven {
		// A race may have shrunk to calls that show it only now and then.
		proof = c.reproduce(k, found.program, patient, 1)
	}
	if proof != nil {
		proof.origin, f.rough = s.origin, !done
		f.add(proof)
	}
}

func (c *campaign) worthTrying(f *fault, p calls) bool {
	switch {
	case !c.going() || f.tries >= maxTries:
		return false
	case f.tries == 0:
		return true
	case len(f.proofs) == 0 || len(f.proofs[0].program) > long:
		return !c.past(overtime / 2)
	}
	// What is known already gets a quarter of the calls at most.
	return 4*c.replayed < c.calls && !c.past(0) && (len(f.proofs[0].program) > tidy || f.like(p) == nil)
}

// reproduce plays a program until it shows a kind of finding, at most so many
// times. Only a patient session waits to see whether that finding goes away.
func (c *campaign) reproduce(k spec.Kind, p calls, pace pace, times int) *session {
	for ; times > 0 && c.going(); times-- {
		s := c.begin(func(other spec.Kind) bool { return other == k && pace == patient }, pace)
		for _, call := range p {
			if s.shows(k) == nil {
				s.call(call)
			}
		}
		if s.settle(); c.survived(s) && s.shows(k) != nil {
			return s
		}
	}
	return nil
}

// like returns a proof whose services a program uses too, or nil.
func (f *fault) like(p calls) *session {
	for _, proof := range f.proofs {
		if servicesOf(proof.program)&^servicesOf(p) == 0 {
			return proof
		}
	}
	return nil
}

func (f *fault) improves(p calls) bool {
	if like := f.like(p); like != nil {
		return len(p) < len(like.program)
	}
	return len(p) < len(f.proofs[0].program) || len(p) <= long && len(f.proofs) < maxProofs
}

func (f *fault) add(proof *session) {
	all := append(f.proofs, proof)
	slices.SortStableFunc(all, func(a, b *session) int { return len(a.program) - len(b.program) })
	f.proofs = nil
	for i, s := range all {
		if i == 0 || f.like(s.program) == nil && len(s.program) <= long && len(f.proofs) < maxProofs {
			f.proofs = append(f.proofs, s)
		}
	}
}

// services is a set of the ops that set a program apart: all but those that
// nearly every program needs. The bit of Wait stands for not waiting.
type services uint32

func servicesOf(p calls) (set services) {
	for _, r := range p {
		if set |= 1 << r.Op; r.NoWait {
			set |= 1 << hla.Wait
		}
	}
	return set &^ (1<<hla.Join | 1<<hla.EnableRegulation | 1<<hla.EnableConstraint | 1<<hla.TAR)
}

func (set services) String() string {
	var names []string
	for op := hla.Join; op.IsCall(); op++ {
		if set&(1<<op) != 0 {
			names = append(names, op.Short())
		}
	}
	if set&(1<<hla.Wait) != 0 {
		names = append(names, "nowait")
	}
	if len(names) == 0 {
		return "TAR alone"
	}
	return strings.Join(names, ", ")
}
