package tw

import "github.com/warpcheck/warpcheck/spec"

// aboveFloor is tw.gvt-floor: nothing is done below the GVT that the rank has
// adopted. At exactly GVT everything is allowed.
func (m *Monitor) aboveFloor(k spec.Kind, r *Record, t spec.Time, does string) bool {
	rank := &m.ranks[r.Rank]
	if t >= rank.gvt {
		return true
	}
	m.breach(k, r.At, rank.adoption(), "%s %s %s, stamped %v, below GVT %v", m.name(r.LP), does, r.Message(), t, rank.gvt)
	return false
}

// adopt takes a new GVT, which may repeat but never falls.
func (m *Monitor) adopt(r *Record) {
	m.Exercised.Add(spec.TWGVTFloor)
	rank := &m.ranks[r.Rank]
	if r.Time < rank.gvt {
		m.breach(gvtFell, r.At, rank.adoption(), "GVT falls from %v to %v", rank.gvt, r.Time)
	}
	m.logs(r)
	rank.gvt, rank.gvtAt = r.Time, r.At
	if r.Time < largest {
		rank.finite = r.Time
	}
}

func (r *rank) adoption() []spec.Evidence { return see(r.gvtAt, "the rank adopts GVT %v", r.gvt) }
