package galt

import (
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// regulationTime is a time from which f can send into no constrained federate's
// past: its own time if that will do, and else the latest of theirs. Its own
// past counts too, since a neighbour with zero lookahead could answer a message
// at once. There is no such time after somebody has been granted infinity.
func (m *Manager) regulationTime(f *Federate) (t spec.Time, ok bool) {
	promised := nothing
	for i := range m.Federates {
		if c := &m.Federates[i]; c.Constrained() {
			promised = promised.Max(c.Promise)
		}
	}
	for _, t := range [...]spec.Time{f.Time, promised.Time, promised.Least()} {
		if !spec.From(t + f.Lookahead).Less(promised) {
			return t, true
		}
	}
	return 0, false
}

// regulate begins regulation. A federate that is moved receives as in a TARA.
func (m *Manager) regulate(i hla.Fed, out []hla.Record) []hla.Record {
	f := &m.Federates[i]
	t, _ := m.regulationTime(f)
	if t > f.Time {
		out = f.deliverUpTo(i, t, out)
	}
	return f.callback(i, hla.RegulationEnabled, t, out)
}
