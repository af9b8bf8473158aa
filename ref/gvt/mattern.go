package gvt

import (
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// Mattern is Mattern's algorithm of two cuts, with one counter in place of a
// vector. A token goes round the ring and turns each process from white to
// red; a message has its sender's colour. The token goes round until it has
// counted every white message in. Then whatever is in transit is red, and GVT
// is the least of the LVTs and of the red stamps. This round's red is the next
// round's white, so two colours do.
type Mattern struct {
	Rounds
	Colour   int
	Balance  [2]int    // messages sent less received, by colour, that the token has yet to count
	LeastRed spec.Time // the least stamp sent since the colour changed
}

// NewMattern makes one process's part.
func NewMattern() timewarp.Algorithm { return &Mattern{LeastRed: spec.Inf} }

// Start implements [timewarp.Algorithm].
func (m *Mattern) Start(p timewarp.Port) {
	m.Running = true
	m.pass(p, timewarp.Signal{Kind: "token", Round: 1 - m.Colour, Time: spec.Inf})
}

// Send implements [timewarp.Algorithm].
func (m *Mattern) Send(_ timewarp.Port, _ tw.LP, stamp spec.Time) timewarp.Signal {
	m.Balance[m.Colour]++
	m.LeastRed = min(m.LeastRed, stamp)
	return timewarp.Signal{Round: m.Colour}
}

// Receive implements [timewarp.Algorithm].
func (m *Mattern) Receive(_ timewarp.Port, _ tw.LP, _ spec.Time, s timewarp.Signal) {
	m.Balance[s.Round]--
}

// Control implements [timewarp.Algorithm].
func (m *Mattern) Control(p timewarp.Port, _ tw.LP, s timewarp.Signal) {
	switch {
	case s.Kind == Result:
		m.Relay(p, s)
	case p.Self() != 0:
		m.pass(p, s)
	case s.Count == 0:
		m.Announce(p, s.Time)
	default: // white messages are still in transit: another lap
		s.Time = spec.Inf
		m.pass(p, s)
	}
}

// pass adds this process's share to the token, and passes it on.
func (m *Mattern) pass(p timewarp.Port, token timewarp.Signal) {
	red, white := token.Round, 1-token.Round
	if m.Colour != red {
		m.Colour, m.LeastRed = red, spec.Inf
	}
	token.Count += m.Balance[white]
	m.Balance[white] = 0
	token.Time = min(token.Time, p.LVT(), m.LeastRed)
	p.Signal(Next(p), token)
}
