package hla

import (
	"math"
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// A segment is what a lock-step log holds between two Quiet markers. The order
// of different federates' lines in it means nothing, so what a line further
// down could change waits here until the segment closes.
type segment struct {
	calls    int // that changed something
	suspects []suspect
	claims   []claim
	reach    spec.Time // the greatest that any federate has had in it
}

// A suspect is a finding that stands if the segment has no more than so many
// calls, and does not retract the message.
type suspect struct {
	spec.Finding
	calls   int
	message ID
}

const anyCalls = math.MaxInt

// A claim is a federate's GALT at some moment of the segment, as the RTI gave
// it in an answer or relied on it for a grant. Rest no longer shows that moment.
type claim struct {
	kind spec.Kind
	at   spec.Place
	fed  Fed
	galt spec.Bound
	what string
}

// stir notes a federate as it is before a record changes it.
func (m *Monitor) stir(f *Member, r *Record) {
	if m.order != LockStep {
		return
	}
	if r.Op.IsCall() {
		m.segment.calls++
	}
	m.segment.reach = max(m.segment.reach, f.reach())
	if r.Op == Grant {
		f.peak = f.peak.Max(f.SendFloor())
	}
	if (r.Op == Resign || r.Op == DisableConstraint) && f.Constrained() && f.recent&granted != 0 {
		m.claim(claim{unsafeGrant, f.evidence.promise, r.Fed, f.Promise, "was granted " + f.Time.String()})
	}
}

func (m *Monitor) claim(c claim) { m.segment.claims = append(m.segment.claims, c) }

// suspend moves the last finding to the suspects of a lock-step segment.
func (m *Monitor) suspend(calls int, message ID) {
	if m.order == LockStep {
		last := len(m.found) - 1
		m.segment.suspects = append(m.segment.suspects, suspect{m.found[last], calls, message})
		m.found = m.found[:last]
	}
}

func (s *segment) excuse(retracted ID) {
	s.suspects = slices.DeleteFunc(s.suspects, func(x suspect) bool { return x.message == retracted })
}

// uphold reports the suspects that nothing has excused, and the claims that are
// false in every order: a federate that regulated all through the segment
// never had a floor as high.
func (m *Monitor) uphold() {
	s := &m.segment
	for _, x := range s.suspects {
		if s.calls <= x.calls {
			m.found = append(m.found, x.Finding)
		}
	}
	if s.calls == 0 || len(s.claims) == 0 {
		return
	}
	h := open
	for i := range m.Members {
		if f := &m.Members[i]; f.Regulating() && f.recent&beganRegulating == 0 {
			h.add(holder{Fed(i), f.peak.Max(f.SendFloor())})
		}
	}
	for _, c := range s.claims {
		if galt := h.galt(c.fed); galt.Less(c.galt) {
			m.citeFloor(m.breach(c.kind, c.at, c.fed, " %s, but %s could still send %v", c.what, m.Names.Fed(galt.fed), galt.Bound), galt.fed)
		}
	}
}
