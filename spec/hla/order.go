package hla

import "github.com/warpcheck/warpcheck/spec"

// inOrder judges a timestamp-order message by its receiver's own records alone,
// so it catches the harm of a mistake that an algorithm and the laws might share.
func (m *Monitor) inOrder(f *Member, r *Record, sent spec.Place) {
	m.Exercised.Add(spec.HLAOrder)
	var found *spec.Finding
	switch {
	case !f.Promise.Admits(r.Time):
		found = m.breach(inThePast, r.At, r.Fed, " received %s stamped %v in its past: it was promised %v", m.Names.ID(r.ID), r.Time, f.Promise)
		m.citeTime(found, r.Fed)
	case f.advance.delivered && r.Time < f.advance.last:
		found = m.breach(outOfOrder, r.At, r.Fed, " received %s stamped %v after one stamped %v", m.Names.ID(r.ID), r.Time, f.advance.last)
		cite(found, f.evidence.delivery, "the message before it arrives")
	default:
		return
	}
	cite(found, sent, "%s is sent", m.Names.ID(r.ID))
}
