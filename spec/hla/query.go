package hla

import "github.com/warpcheck/warpcheck/spec"

func (m *Monitor) query(f *Member, r *Record) {
	switch {
	case r.Op == QueryLookahead:
		m.queryLookahead(f, r)
	case r.Op == QueryTime:
		m.Exercised.Add(spec.HLAQuery)
		if r.Time != f.Time {
			m.citeTime(m.breach(wrongLogicalTime, r.At, r.Fed, " was told that its time is %v, but it is %v", r.Time, f.Time), r.Fed)
		}
	case m.order == Serial, m.order == LockStep,
		// Where news takes time, an RTI can only be too bold, and only towards a federate it protects.
		m.order == Delayed && f.Constrained() && !r.Untimed:
		m.queryBound(f, r)
	}
}

// queryBound judges GALT or LITS. An RTI may know less than the laws do, so any
// answer is right from a constrained asker's time up to the safe limit.
func (m *Monitor) queryBound(f *Member, r *Record) {
	m.Exercised.Add(spec.HLAQuery)
	h := m.horizon(sure)
	galt := h.galt(r.Fed)
	k, name, limit := wrongGALT, "GALT", galt.Bound
	mayBeDefined := galt.fed != nobody || m.order == Delayed || m.anotherEnabling(r.Fed)
	var next *message
	if r.Op == QueryLITS {
		k, name = wrongLITS, "LITS"
		if next = f.queued.next(ordered, always, limit.Time); next != nil && !next.optional {
			limit = spec.From(next.stamp)
		}
		mayBeDefined = mayBeDefined || f.nextStamp(possible, spec.Inf) < spec.Inf || m.trail != nil && m.trail.unaddressed
	}
	if m.order == LockStep {
		answer, bound := "undefined", spec.From(spec.Inf)
		if !r.Untimed {
			answer, bound = r.Time.String(), spec.From(r.Time)
		}
		m.claim(claim{k, r.At, r.Fed, bound, "was told that its " + name + " is " + answer})
	}
	var found *spec.Finding
	switch {
	// A limit below the asker's time has been blamed already, unless that time is
	// new in this segment and the line that raises the limit is further down.
	case !r.Untimed && f.Constrained() && r.Time < f.Time && (f.recent != 0 || !limit.Less(spec.From(f.Time))):
		m.citeTime(m.breach(k, r.At, r.Fed, " was told that its %s is %v, which is before its time", name, r.Time), r.Fed)
		return
	// An RTI may write an undefined bound as infinity, and an infinite one as undefined.
	case r.Untimed && limit.Time < spec.Inf:
		found = m.breach(k, r.At, r.Fed, " was told that its %s is undefined, but it may yet receive %v", name, limit)
	case r.Untimed:
		return
	case !mayBeDefined && r.Time < spec.Inf:
		found = m.breach(k, r.At, r.Fed, " was told that its %s is %v, but it is undefined: no other federate regulates", name, r.Time)
	case limit.Less(spec.From(r.Time)):
		found = m.breach(k, r.At, r.Fed, " was told that its %s is %v, but it may yet receive %v", name, r.Time, limit)
	default:
		return
	}
	if limit.Less(galt.Bound) {
		cite(found, next.sent, "that message is sent")
	} else if galt.fed != nobody {
		m.citeFloor(found, galt.fed)
	}
	m.suspend(0, 0) // next to another call, only the claim is judged
}

// anotherEnabling reports whether the RTI may count a regulator that has not been told so yet.
func (m *Monitor) anotherEnabling(asker Fed) bool {
	for i := range m.Members {
		if Fed(i) != asker && m.Members[i].Regulation == Pending {
			return true
		}
	}
	return false
}
