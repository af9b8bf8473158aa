package galt

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec/hla"
)

// A Remote is a central time manager at the far end of first-in first-out links.
// Each federate's local component accepts or refuses a call by what it has been
// told so far, and passes it on. Messages wait at the centre until their grant,
// so a request that crosses one is still counted at the message's stamp.
//
// Joining and resigning wait for the centre. GALT and LITS cannot be queried.
type Remote struct {
	Centre RTI     `explore:"-"`
	Local  Manager // what each federate knows of itself; its queues stay empty
	Links  []Link
}

// A Link holds what is in flight between one federate and the centre.
type Link struct{ Calls, Callbacks []Packet }

// A Packet is a call or a callback in flight.
type Packet struct {
	Op           hla.Op
	ReceiveOrder bool
	Message      // Time is the lookahead, in a call that gives one
}

func (p *Packet) record(i hla.Fed) hla.Record {
	r := hla.Record{Op: p.Op, Fed: i, ID: p.ID, To: p.To, Time: p.Time, Untimed: p.Untimed, ReceiveOrder: p.ReceiveOrder}
	if p.Op == hla.EnableRegulation || p.Op == hla.ModifyLookahead {
		r.Time, r.Lookahead = 0, p.Time
	}
	return r
}

// NewRemote moves the federates of m, which is at rest, away from the centre.
// The centre is m, or something built around it.
func NewRemote(centre RTI, m *Manager) Remote {
	local := Manager{Algorithm: SlidingWindow{}, Federates: m.Clone().Federates} // which stores no GALT
	return Remote{Centre: centre, Local: local, Links: make([]Link, len(m.Federates))}
}

// Call implements RTI.
func (n *Remote) Call(r *hla.Record) {
	switch r.Error = n.Local.Refusal(r); {
	case r.Error != "":
	case r.Op == hla.QueryGALT || r.Op == hla.QueryLITS:
		r.Error = hla.Unsupported
	case r.Op.IsQuery():
		n.Local.answer(r)
	case r.Op == hla.Join || r.Op == hla.Resign:
		n.Local.accept(r)
		n.Links = append(n.Links, make([]Link, len(n.Local.Federates)-len(n.Links))...)
		for len(n.Links[r.Fed].Calls) > 0 {
			n.forward(r.Fed)
		}
		n.Links[r.Fed] = Link{}
		n.Centre.Call(r)
	default:
		n.post(r)
	}
}

func (n *Remote) post(r *hla.Record) {
	p, local := Packet{Op: r.Op, Message: Message{Time: r.Time, ID: r.ID}}, *r
	switch r.Op {
	case hla.EnableRegulation, hla.ModifyLookahead:
		p.Time = r.Lookahead
	case hla.Send:
		p.To = slices.Clone(n.Local.subscribers(r))
		// The centre may already count the sender as regulating.
		if _, ordered := n.Local.message(r); !ordered {
			p.Time, p.Untimed = 0, true
		}
		local.To, local.Unaddressed = nil, false
	}
	n.Local.accept(&local)
	n.Links[r.Fed].Calls = append(n.Links[r.Fed].Calls, p)
}

// Steps implements RTI.
func (n *Remote) Steps(steps []Step) []Step {
	for i := range n.Links {
		if len(n.Links[i].Calls) > 0 {
			steps = append(steps, Step{Kind: Forward, Fed: hla.Fed(i)})
		}
		if len(n.Links[i].Callbacks) > 0 {
			steps = append(steps, Step{Kind: Return, Fed: hla.Fed(i)})
		}
	}
	return n.Centre.Steps(steps)
}

// Take implements RTI.
func (n *Remote) Take(s Step, out []hla.Record) []hla.Record {
	switch link := &n.Links[s.Fed]; s.Kind {
	case Forward:
		n.forward(s.Fed)
	case Return:
		out = append(out, link.Callbacks[0].record(s.Fed))
		link.Callbacks = slices.Delete(link.Callbacks, 0, 1)
		n.Local.Federates[s.Fed].apply(&out[len(out)-1])
	default:
		for _, r := range n.Centre.Take(s, out)[len(out):] {
			link.Callbacks = append(link.Callbacks, Packet{r.Op, r.ReceiveOrder, Message{Time: r.Time, ID: r.ID, Untimed: r.Untimed}})
		}
	}
	return out
}

func (n *Remote) forward(i hla.Fed) {
	link := &n.Links[i]
	r := link.Calls[0].record(i)
	link.Calls = slices.Delete(link.Calls, 0, 1)
	n.Centre.Call(&r)
}
