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
	starts   []start
	exits    []exit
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

// A start is a new regulator's first floor, which it may have left by rest.
type start struct {
	holder
	at spec.Place
}

// An exit is the last promise to a federate that was constrained when the
// segment began, and has been granted and left in it.
type exit struct {
	fed     Fed
	promise spec.Bound
	at      spec.Place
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
	switch leaving := (r.Op == Resign || r.Op == DisableConstraint) && f.Constrained(); {
	case r.Op == Grant:
		f.peak = f.peak.Max(f.SendFloor())
	case r.Op == RegulationEnabled:
		m.segment.starts = append(m.segment.starts, start{holder{r.Fed, spec.From(r.Time + f.Lookahead)}, r.At})
	case leaving && f.recent&granted != 0:
		m.claim(claim{unsafeGrant, f.evidence.promise, r.Fed, f.Promise, "was granted " + f.Time.String()})
		if f.recent&beganConstraint == 0 {
			m.segment.exits = append(m.segment.exits, exit{r.Fed, f.Promise, f.evidence.promise})
		}
	case leaving && f.recent&beganConstraint != 0:
		m.claim(claim{unsafeConstraint, f.evidence.promise, r.Fed, f.Promise, "became constrained at " + f.Time.String()})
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

// uphold reports what is wrong in every order of the segment.
func (m *Monitor) uphold() {
	s := &m.segment
	for _, e := range s.exits {
		m.Members[e.fed].coming.drop(either, e.promise, func(x *message) bool { return m.leftWithout(e, x) })
	}
	for _, x := range s.suspects {
		if s.calls <= x.calls {
			m.found = append(m.found, x.Finding)
		}
	}
	if s.calls > 0 && len(s.claims) > 0 {
		m.falseClaims()
	}
	for _, x := range s.starts {
		m.unsafeStart(x)
	}
}

// leftWithout judges a message that had not arrived by an exit. If the promise
// shuts it out, it was sent before the grant, wherever its line stands. Only a
// regulator that began afterwards would not be bound by that promise.
func (m *Monitor) leftWithout(e exit, x *message) bool {
	if len(m.segment.starts) > 0 || e.promise.Admits(x.stamp) || x.retracted || x.from == e.fed || m.trail.origin(x.id).term == 0 {
		return false
	}
	m.passed(e.fed, x, e.at, e.promise.Time)
	m.unlessRetracted(x)
	return true
}

// unsafeStart finds a past that lay beyond a first floor all through the
// segment. If the regulator can still reach it, safety will say so.
func (m *Monitor) unsafeStart(x start) {
	regulator := &m.Members[x.fed]
	for i := range m.Members {
		f := &m.Members[i]
		if !f.Constrained() || f.recent != 0 || !x.Less(f.past()) {
			continue
		}
		if !regulator.Regulating() || !regulator.output(sure).Less(f.past()) {
			m.citeTime(m.breach(unsafeRegulation, x.at, x.fed, " began to regulate able to send %v, but %s may only receive %v", x.Bound, m.Names.Fed(Fed(i)), f.past()), Fed(i))
		}
		return
	}
}

// falseClaims finds the claims that are above every floor that some regulator had in the segment.
func (m *Monitor) falseClaims() {
	h := open
	for i := range m.Members {
		if f := &m.Members[i]; f.Regulating() && f.recent&beganRegulating == 0 {
			h.add(holder{Fed(i), f.peak.Max(f.SendFloor())})
		}
	}
	for _, c := range m.segment.claims {
		if galt := h.galt(c.fed); galt.Less(c.galt) {
			m.citeFloor(m.breach(c.kind, c.at, c.fed, " %s, but %s could still send %v", c.what, m.Names.Fed(galt.fed), galt.Bound), galt.fed)
		}
	}
}
