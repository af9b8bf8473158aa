package hla

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// progress judges a federation at rest.
func (m *Monitor) progress(at spec.Place) {
	var h horizon
	known := false
	for i := range m.Members {
		f, fed := &m.Members[i], Fed(i)
		if !f.Waiting() || f.stalled {
			continue
		}
		if !known {
			h, known = m.horizon(possible), true
		}
		closed := false
		if f.Regulation == Pending {
			f.ceiling = max(f.ceiling, m.furthest(f), m.segment.reach)
			closed = slices.ContainsFunc(m.Members, func(g Member) bool { return g.Promise == spec.Never })
		}
		if galt := h.galt(fed); f.owed(galt.Bound, closed) {
			f.stalled = true
			m.stall(f, fed, galt, at)
		}
	}
	if m.Exercised.Has(spec.HLAGrantTime) || m.Exercised.Has(spec.HLAEnabling) || known {
		m.Exercised.Add(spec.HLAProgress)
	}
}

// owed reports whether a waiting federate could safely be answered.
func (f *Member) owed(galt spec.Bound, closed bool) bool {
	switch {
	case f.Advancing():
		return !f.Constrained() || f.Request == FQR || !galt.Less(f.PromiseAt(f.want(sure)))
	case f.Regulation == Pending:
		// Any safe time will do, and the RTI may be waiting to reach the one it chose.
		// None is safe once a federate has been promised that nothing more will come.
		return !closed && (f.Constraint == Off || !galt.Less(spec.After(f.ceiling)))
	}
	// With GALT exactly at the federate's time, waiting is as right as enabling.
	return spec.After(f.Time).Less(galt) || galt == spec.Never
}

// reach is the latest time that a federate which is or will be constrained has
// reached or asked for.
func (f *Federate) reach() spec.Time {
	if f.Constraint == Off {
		return 0
	}
	return max(f.Time, f.Requested)
}

// furthest is the greatest reach. No RTI needs to move a new regulator further
// than just beyond it.
func (m *Monitor) furthest(regulator *Member) spec.Time {
	t := regulator.Time
	for i := range m.Members {
		t = max(t, m.Members[i].reach())
	}
	return t
}

func (m *Monitor) stall(f *Member, fed Fed, galt holder, at spec.Place) {
	why := "no other federate regulates"
	switch {
	case f.Request == FQR:
		why = "a flush never has to wait"
	case f.Constraint == Off:
		why = "it is not constrained"
	case galt.fed != nobody:
		why = "the others can only send " + galt.String()
	}
	var found *spec.Finding
	switch {
	case f.Advancing():
		found = m.breach(grantOwed, at, fed, " is left waiting in %s, although it could be granted %v: %s", f.asked(), f.want(sure), why)
		m.citeRequest(found, fed)
	case f.Regulation == Pending:
		found = m.breach(enableOwed, at, fed, " is left waiting to regulate, although %s", why)
		cite(found, f.evidence.regulation, "%s asks to regulate", m.Names.Fed(fed))
	default:
		found = m.breach(enableOwed, at, fed, " is left waiting at %v to be constrained, although %s", f.Time, why)
		cite(found, f.evidence.constraint, "%s asks to be constrained", m.Names.Fed(fed))
	}
	if galt.fed != nobody && f.Constraint != Off {
		m.citeFloor(found, galt.fed)
	}
}
