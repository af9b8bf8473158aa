package hla

import "github.com/warpcheck/warpcheck/spec"

// Whether the time of an enable is safe is judged with the grants, in safety.

func (m *Monitor) regulationEnabled(f *Member, r *Record) {
	m.Exercised.Add(spec.HLAEnabling)
	switch {
	case f.Regulation != Pending:
		m.breach(unrequestedEnable, r.At, r.Fed, " began to regulate without a pending request")
	case r.Time < f.Time:
		m.citeTime(m.breach(timeMoved, r.At, r.Fed, " began to regulate at %v, which moves it back from %v", r.Time, f.Time), r.Fed)
	case f.advance.delivered && f.advance.last > r.Time && f.Constrained():
		cite(m.breach(beyondGrant, r.At, r.Fed, " began to regulate at %v, after it had received a message stamped %v", r.Time, f.advance.last),
			f.evidence.delivery, "that message arrives")
	}
	if r.Time > f.Time && f.Constrained() {
		m.covered(f, r)
		m.note(f, granted|moved)
		f.evidence.promise = r.At
	}
	m.note(f, beganRegulating)
	f.evidence.term = m.trail.now()
	f.Apply(r)
	f.advance, f.ceiling, f.lateOrdered = advance{}, 0, false
}

func (m *Monitor) constraintEnabled(f *Member, r *Record) {
	m.Exercised.Add(spec.HLAEnabling)
	switch {
	case f.Constraint != Pending:
		m.breach(unrequestedEnable, r.At, r.Fed, " became constrained without a pending request")
	case r.Time != f.Time:
		m.citeTime(m.breach(timeMoved, r.At, r.Fed, " became constrained at %v, but constraint never moves a federate and it was at %v", r.Time, f.Time), r.Fed)
	}
	m.note(f, beganConstraint)
	f.Apply(r)
	f.evidence.promise, f.lateOrdered, f.lateAsynchronous = r.At, false, false
}
