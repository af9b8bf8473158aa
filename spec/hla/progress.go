package hla

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// progress judges a federation at rest.
func (m *Monitor) progress(at spec.Place) {
	var h horizon
	var late []Fed
	known := false
	for i := range m.Members {
		f := &m.Members[i]
		if !f.Waiting() || f.stalled {
			continue
		}
		if !known {
			h, known = m.horizon(sure), true
		}
		if f.Regulation == Pending {
			f.ceiling = max(f.ceiling, m.furthest(f), m.segment.reach)
		}
		if m.owed(f, h.galt(Fed(i)).Bound) {
			late = append(late, Fed(i))
		}
	}
	if len(late) > 0 {
		m.blame(late, h, at)
	}
	if m.Exercised.Has(spec.HLAGrantTime) || m.Exercised.Has(spec.HLAEnabling) || known {
		m.Exercised.Add(spec.HLAProgress)
	}
}

// blame reports the federates that are owed an answer whatever is queued. The
// others may be waiting for one whose message of unknown order type holds its
// output down. But then the lowest such is owed a grant instead, so the law is
// broken either way.
func (m *Monitor) blame(late []Fed, high horizon, at spec.Place) {
	low := m.horizon(possible)
	for _, fed := range late {
		if m.owed(&m.Members[fed], low.galt(fed).Bound) {
			m.stall(fed, low.galt(fed), at)
		}
	}
	if slices.ContainsFunc(m.Members, func(f Member) bool { return f.stalled }) {
		return
	}
	found, other := m.stall(late[0], high.galt(late[0]), at), low.galt(late[0]).fed
	if x := m.Members[other].queued.next(either, m.Members[other].Promise, spec.Inf); x != nil {
		cite(found, x.sent, "unless %s has %s queued in timestamp order, and then a grant is owed for that", m.Names.Fed(other), m.Names.ID(x.id))
	}
}

// owed reports whether a waiting federate could safely be answered.
func (m *Monitor) owed(f *Member, galt spec.Bound) bool {
	switch {
	case f.Advancing():
		return !f.Constrained() || f.Request == FQR || !galt.Less(f.PromiseAt(f.want(sure)))
	case f.Regulation == Pending:
		// Any safe time will do, and the RTI may be waiting to reach the one it chose.
		// None is safe once a federate has been promised that nothing more will come.
		closed := slices.ContainsFunc(m.Members, func(g Member) bool { return g.Promise == spec.Never })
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

func (m *Monitor) stall(fed Fed, galt holder, at spec.Place) *spec.Finding {
	f := &m.Members[fed]
	f.stalled = true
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
	return found
}
