package galt

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Peers is time management with no centre. Each pair of federates has a first-in
// first-out channel each way, for messages and null messages. A federate sends
// its output time as a null message whenever that rises, and its GALT is the
// least of those last heard. An output time is thus a promise, which
// [NullMessage] keeps and [SlidingWindow] does not.
//
// Federates may resign or stop regulating. They cannot join, enable regulation,
// change constraint, retract, or query GALT and LITS.
type Peers struct {
	Manager *Manager `explore:"-"` // holds the federates, each of which reads only itself
	// Channels[i*n+j] leads to federate i from federate j, of n.
	Channels []Channel
}

// A Channel leads from one federate to another.
type Channel struct {
	Heard    spec.Bound // the last null message to arrive
	InFlight []Letter
}

// A Letter is a message, or a null message, in flight.
type Letter struct {
	Null, Strict bool // a null message's bound is Time and Strict
	Ordered      bool
	Message
}

// NewPeers separates the federates of m, which is at rest.
func NewPeers(m *Manager) Peers {
	p := Peers{Manager: m}
	for i := range m.Federates {
		for j := range m.Federates {
			heard := spec.Never
			if i != j && m.Federates[i].Constrained() {
				heard = m.Output(hla.Fed(j))
			}
			p.Channels = append(p.Channels, Channel{Heard: heard})
		}
	}
	return p
}

// To gives the channels that lead to a federate, by sender.
func (p *Peers) To(i hla.Fed) []Channel {
	n := len(p.Manager.Federates)
	return p.Channels[int(i)*n:][:n]
}

// GALT is the least output time that a federate has heard.
func (p *Peers) GALT(i hla.Fed) spec.Bound {
	galt, channels := spec.Never, p.To(i)
	for j := range channels {
		galt = galt.Min(channels[j].Heard)
	}
	return galt
}

// Supports reports whether peers can make this call.
func (*Peers) Supports(op hla.Op) bool {
	switch op {
	case hla.Join, hla.EnableRegulation, hla.EnableConstraint, hla.DisableConstraint, hla.Retract, hla.QueryGALT, hla.QueryLITS:
		return false
	}
	return true
}

// Call implements RTI.
func (p *Peers) Call(r *hla.Record) {
	switch m := p.Manager; {
	case !p.Supports(r.Op):
		r.Error = hla.Unsupported
	case r.Op != hla.Send:
		if m.Call(r); r.Error == "" {
			p.announce(r.Fed)
		}
	default:
		if r.Error = m.Refusal(r); r.Error == "" {
			p.send(r)
		}
	}
}

func (p *Peers) send(r *hla.Record) {
	msg, ordered := p.Manager.message(r)
	for _, to := range p.Manager.subscribers(r) {
		if to == r.Fed { // its GALT leaves itself out, so in flight this could be overtaken by a grant
			p.Manager.Federates[to].enqueue(msg, ordered)
		} else if p.Manager.joined(to) {
			c := &p.To(to)[r.Fed]
			c.InFlight = append(c.InFlight, Letter{Ordered: ordered, Message: msg})
		}
	}
}

// announce brings a federate's stored GALT up to date, and tells the others if
// its output time has risen. A null message that is last in its channel is replaced.
func (p *Peers) announce(j hla.Fed) {
	if f := &p.Manager.Federates[j]; f.Listening() && p.Manager.Algorithm.StoresGALT() {
		f.GALT = p.GALT(j)
	}
	out := p.Manager.Output(j)
	for i := range hla.Fed(len(p.Manager.Federates)) {
		if c := &p.To(i)[j]; c.promised().Less(out) {
			if last := len(c.InFlight) - 1; last >= 0 && c.InFlight[last].Null {
				c.InFlight = c.InFlight[:last]
			}
			c.InFlight = append(c.InFlight, Letter{Null: true, Strict: out.Strict, Message: Message{Time: out.Time}})
		}
	}
}

// promised is the last null message sent.
func (c *Channel) promised() spec.Bound {
	for k := len(c.InFlight) - 1; k >= 0; k-- {
		if l := &c.InFlight[k]; l.Null {
			return spec.Bound{Time: l.Time, Strict: l.Strict}
		}
	}
	return c.Heard
}

// Steps implements RTI.
func (p *Peers) Steps(steps []Step) []Step {
	for i := range hla.Fed(len(p.Manager.Federates)) {
		for j, channels := 0, p.To(i); j < len(channels); j++ {
			if len(channels[j].InFlight) > 0 {
				steps = append(steps, Step{Arrive, i, hla.Fed(j)})
			}
		}
		steps = p.Manager.stepsFor(i, p.GALT(i), steps)
	}
	return steps
}

// Take implements RTI.
func (p *Peers) Take(s Step, out []hla.Record) []hla.Record {
	if s.Kind == Arrive {
		p.arrive(s.Fed, &p.To(s.Fed)[s.From])
	} else {
		out = p.Manager.take(s, p.GALT(s.Fed), out)
	}
	p.announce(s.Fed)
	return out
}

func (p *Peers) arrive(i hla.Fed, c *Channel) {
	switch l := c.InFlight[0]; {
	case l.Null:
		c.Heard = spec.Bound{Time: l.Time, Strict: l.Strict}
	case p.Manager.joined(i):
		p.Manager.Federates[i].enqueue(l.Message, l.Ordered)
	}
	c.InFlight = slices.Delete(c.InFlight, 0, 1)
}
