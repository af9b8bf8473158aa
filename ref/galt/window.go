package galt

import (
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A Window is the stretch of time in which requests can be granted. Those at
// or beyond its edge wait, and it slides on as federates ask for later times.
type Window struct {
	From   spec.Time  // the least want of the federates that regulate or are constrained
	Edge   spec.Bound // the least output time
	Holder hla.Fed    // whose output time that is, or -1
	Beyond spec.Bound // the least output time of the rest
}

// GALT is the edge that counts for a federate, which leaves out its own output time.
func (w Window) GALT(i hla.Fed) spec.Bound {
	if i == w.Holder {
		return w.Beyond
	}
	return w.Edge
}

// Window gives the window as it stands.
func (m *Manager) Window() Window {
	w := Window{From: spec.Inf, Edge: spec.Never, Holder: -1, Beyond: spec.Never}
	for i := range hla.Fed(len(m.Federates)) {
		if f := &m.Federates[i]; f.Regulating() || f.Constrained() {
			w.From = min(w.From, f.Want())
		}
		if out := m.Output(i); out.Less(w.Edge) {
			w.Edge, w.Holder, w.Beyond = out, i, w.Edge
		} else {
			w.Beyond = w.Beyond.Min(out)
		}
	}
	return w
}

// Output is a federate's output time, and spec.Never if it does not regulate.
func (m *Manager) Output(j hla.Fed) spec.Bound {
	if f := &m.Federates[j]; f.Regulating() {
		return m.Algorithm.Output(f)
	}
	return spec.Never
}

// GALT is the least output time of the other federates.
func (m *Manager) GALT(i hla.Fed) spec.Bound { return m.Window().GALT(i) }

// nothing is the need of a federate that GALT does not hold back.
var nothing = spec.From(-spec.Inf)

// Need is the least GALT at which a federate's pending request or enable can
// be granted. If GALT has no say, it is less than every output time.
func (m *Manager) Need(i hla.Fed) spec.Bound {
	switch f := &m.Federates[i]; {
	case f.Constraint == hla.Pending:
		return spec.From(f.Time)
	case !f.Constrained():
	case f.Advancing() && f.Request != hla.FQR:
		return f.PromiseAt(f.Want())
	case f.Regulation == hla.Pending:
		if t, ok := m.regulationTime(f); ok && t > f.Time {
			return spec.From(t)
		}
	}
	return nothing
}
