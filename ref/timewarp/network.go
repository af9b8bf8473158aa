package timewarp

import (
	"cmp"
	"slices"
	"sort"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A Packet is something in transit. The network loses and duplicates nothing.
type Packet struct {
	Kind    PacketKind
	From    tw.LP
	Message model.Message // unless Kind is Control
	Signal  Signal        // the GVT algorithm's
}

// A PacketKind is what a Packet carries. Its value is its sign in the sum of
// all messages.
type PacketKind int8

// The kinds of packet.
const (
	Negative PacketKind = iota - 1 // an anti-message
	Control                        // a signal alone
	Positive                       // a message
)

// transmit sends a message or an anti-message, even to the process itself,
// through the network.
func (p turn[S]) transmit(sign PacketKind, m model.Message) {
	packet := Packet{Kind: sign, Message: m}
	if p.Algorithm != nil {
		packet.Signal = p.Algorithm.Send(p, m.To, m.Time)
	}
	p.post(m.To, packet)
}

func (p turn[S]) post(to tw.LP, packet Packet) {
	packet.From = p.lp
	p.kernel.Network[to].put(packet, p.kernel.Options.Reorder)
	p.observe(Action{Op: Post, LP: p.lp, To: to, Packet: packet})
}

// deliver hands a packet to its process. The GVT algorithm hears of a message
// once it is in the input queue, so that LVT accounts for it.
func (p turn[S]) deliver(packet Packet) {
	switch packet.Kind {
	case Control:
		p.Algorithm.Control(p, packet.From, packet.Signal)
		return
	case Positive:
		p.receive(packet.Message)
	case Negative:
		p.receiveAnti(packet.Message)
	}
	p.cancelPassed()
	if p.Algorithm != nil {
		p.Algorithm.Receive(p, packet.From, packet.Message.Time, packet.Signal)
	}
}

// An Inbox holds the packets in transit to one process, sorted by sender. One
// sender's are in the order of sending or, on links that reorder, of content:
// an order that does not matter must not tell two states apart.
type Inbox []Packet

func (in *Inbox) put(packet Packet, reorder bool) {
	i := sort.Search(len(*in), func(i int) bool {
		other := &(*in)[i]
		return other.From > packet.From || reorder && other.From == packet.From && other.compare(&packet) > 0
	})
	*in = slices.Insert(*in, i, packet)
}

// deliverable is true of the first packet on each link or, if links reorder,
// of the first of each content.
func (in Inbox) deliverable(i int, reorder bool) bool {
	return i < len(in) && (i == 0 || in[i-1].From != in[i].From || reorder && in[i-1] != in[i])
}

func (in *Inbox) take(i int) Packet {
	packet := (*in)[i]
	*in = slices.Delete(*in, i, i+1)
	return packet
}

func (p *Packet) compare(q *Packet) int {
	s, t := p.Signal, q.Signal
	return cmp.Or(cmp.Compare(q.Kind, p.Kind), p.Message.Compare(q.Message), cmp.Compare(s.Kind, t.Kind),
		cmp.Compare(s.Round, t.Round), cmp.Compare(s.Count, t.Count), cmp.Compare(s.Time, t.Time), cmp.Compare(s.More, t.More))
}
