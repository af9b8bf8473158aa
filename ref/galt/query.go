package galt

import (
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// answer writes the answer to a query into it. "Later than 5" is given as the
// next float64.
func (m *Manager) answer(r *hla.Record) {
	switch f := &m.Federates[r.Fed]; r.Op {
	case hla.QueryTime:
		r.Time = f.Time
	case hla.QueryLookahead:
		r.Lookahead = f.ActualLookahead()
	default:
		galt, defined := m.lastingGALT(r.Fed)
		r.Time = galt.Least()
		if r.Op == hla.QueryLITS && len(f.Queue) > 0 {
			r.Time, defined = min(r.Time, f.Queue.Next()), true
		}
		if r.Untimed = !defined; r.Untimed {
			r.Time = 0
		}
	}
}

// lastingGALT is a GALT that the asker cannot lower. The one that grants are
// made by falls when the asker sends to a listening federate, so this one counts
// the earliest reply. It is undefined if no other federate regulates.
func (m *Manager) lastingGALT(i hla.Fed) (galt spec.Bound, defined bool) {
	asker := &m.Federates[i]
	galt = m.GALT(i)
	for j := range m.Federates {
		if f := &m.Federates[j]; f != asker && f.Regulating() {
			defined = true
			if f.Listening() && asker.Regulating() {
				galt = galt.Min(f.ELTGiven(asker.ELT()))
			}
		}
	}
	if asker.Constrained() {
		galt = galt.Max(asker.Promise) // a stored GALT may lag behind
	}
	return galt, defined
}
