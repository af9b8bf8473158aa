package galt

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Patience is how many visits to federates [Manager.Rest] makes with no
// callback before it gives up. Null messages may creep for ever.
const Patience = 1 << 22

// Rest takes steps until none is enabled, and appends their callbacks to out.
// It reports false if it ran out of [Patience] with stored GALTs still moving.
// The federation is then not at rest, and Rest may be called again.
func (m *Manager) Rest(out []hla.Record) ([]hla.Record, bool) {
	return m.RestWith(out, func(Step, spec.Bound) bool { return true })
}

// RestWith is Rest with only the steps that allow accepts. It is given each
// enabled step, and the GALT of that step's federate.
func (m *Manager) RestWith(out []hla.Record, allow func(s Step, galt spec.Bound) bool) ([]hla.Record, bool) {
	for visits := 0; visits < Patience; visits += len(m.Federates) {
		more, moved := m.round(out, allow)
		if !moved {
			return out, true
		}
		if len(more) > len(out) {
			out, visits = more, 0
		}
	}
	return out, false
}

// round serves the federates one at a time. A step changes one output time, so
// a GALT is the least of those before it, as served, and those still to come.
func (m *Manager) round(out []hla.Record, allow func(Step, spec.Bound) bool) (_ []hla.Record, moved bool) {
	n := hla.Fed(len(m.Federates))
	m.later = slices.Grow(m.later[:0], int(n)+1)[:n+1]
	m.later[n] = spec.Never
	for i := n - 1; i > 0; i-- {
		m.later[i] = m.later[i+1].Min(m.Output(i))
	}
	earlier := spec.Never
	var buf [3]Step
	for i := range n {
		galt := earlier.Min(m.later[i+1])
		for _, s := range m.stepsFor(i, galt, buf[:0]) {
			if allow(s, galt) {
				out, moved = m.take(s, galt, out), true
				break
			}
		}
		earlier = earlier.Min(m.Output(i))
	}
	return out, moved
}
