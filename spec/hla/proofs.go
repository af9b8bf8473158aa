package hla

import (
	"maps"
	"sort"

	"github.com/warpcheck/warpcheck/spec"
)

// Per-federate records do not say whether a federate had joined, or was
// constrained, when a message was sent to it. So that message's loss or order
// type is judged at the end, and only where other messages prove it.
type proofs struct {
	spells map[Fed][]*spell
	hops   []hop // in the order of their arrival
	// unheld are the messages retracted in a later term of regulation than they
	// were sent in. Between the terms nothing held their receivers back.
	unheld map[ID]bool
}

// A hop is a message that arrived, with the ticks of its send and its arrival.
type hop struct {
	from, to      Fed
	sent, arrived int
}

// A spell is a federate's time from the start of its constraint to the end.
type spell struct {
	began   int
	from    spec.Bound // the promise at its start,
	promise spec.Bound // and at its last grant
	granted spec.Place
	over    bool
	reached map[Fed]int  // each sender's first send that arrived in timestamp order
	met     map[int]bool // the terms of regulation from which a message arrived
	demoted []Record     // the messages sent in timestamp order that arrived in receive order
}

// note follows a record that f has just applied.
func (p *proofs) note(t *trail, f *Member, r *Record) {
	var s *spell
	if spells := p.spells[r.Fed]; len(spells) > 0 && !spells[len(spells)-1].over {
		s = spells[len(spells)-1]
		s.over = !f.Constrained()
	} else if f.Constrained() {
		s = &spell{began: t.tick, from: f.Promise, reached: map[Fed]int{}, met: map[int]bool{}}
		p.spells[r.Fed] = append(spells, s)
	}
	if f.Constrained() {
		s.promise, s.granted = f.Promise, f.evidence.promise
	}
	if r.Op == Retract && r.Error == "" && t.origin(r.ID).term != f.evidence.term {
		p.unheld[r.ID] = true
	}
	if r.Op != Receive {
		return
	}
	o := t.origin(r.ID)
	if o.tick == 0 {
		return
	}
	p.hops = append(p.hops, hop{o.from, r.Fed, o.tick, t.tick})
	if !f.Constrained() || o.term == 0 || o.from == r.Fed {
		return
	}
	s.met[o.term] = true
	if first, ok := s.reached[o.from]; r.ReceiveOrder {
		s.demoted = append(s.demoted, *r)
	} else if !ok || o.tick < first {
		s.reached[o.from] = o.tick
	}
}

// spread takes the ticks after which some federates' records follow an event,
// and adds the federates that a chain of messages has told by the tick until.
func (p *proofs) spread(since map[Fed]int, until int) map[Fed]int {
	earliest := until
	for _, tick := range since {
		earliest = min(earliest, tick)
	}
	for _, h := range p.hops[sort.Search(len(p.hops), func(i int) bool { return p.hops[i].arrived > earliest }):] {
		if h.arrived > until {
			break
		}
		if told := since[h.to]; 0 < since[h.from] && since[h.from] <= h.sent && (told == 0 || h.arrived < told) {
			since[h.to] = h.arrived
		}
	}
	return since
}

func (o origin) follows(since map[Fed]int) bool { return 0 < since[o.from] && since[o.from] < o.tick }

// prove judges per-federate records at their end.
func (m *Monitor) prove() {
	for i := range m.Members {
		f, fed := &m.Members[i], Fed(i)
		for _, s := range m.trail.proofs.spells[fed] {
			m.proveOrderTypes(fed, s)
			m.proveLosses(f, fed, s)
		}
		m.recallsPassed(f, fed)
	}
}

// proveOrderTypes finds the messages that arrived in receive order although
// their sender had heard, through any chain of messages, of the spell.
func (m *Monitor) proveOrderTypes(fed Fed, s *spell) {
	last := 0
	for i := range s.demoted {
		last = max(last, m.trail.origin(s.demoted[i].ID).tick)
	}
	heard := m.trail.proofs.spread(map[Fed]int{fed: s.began}, last)
	for i := range s.demoted {
		if r := &s.demoted[i]; m.trail.origin(r.ID).follows(heard) {
			cite(m.demoted(r), m.trail.origin(r.ID).at, "%s is sent, after news that %s is constrained", m.Names.ID(r.ID), m.Names.Fed(fed))
		}
	}
}

// proveLosses finds the messages that a spell's grants passed and that never
// arrived. The send must follow the spell's start, or another send that arrived
// in timestamp order in it. If it may have ended, something must have arrived in it
// from the same term of regulation, which could otherwise have begun afterwards.
func (m *Monitor) proveLosses(f *Member, fed Fed, s *spell) {
	var missing []*message
	last := 0
	for i, end := f.coming.first(either, s.from), f.coming.first(either, s.promise); i < end; i++ {
		x := &f.coming[i]
		if o := m.trail.origin(x.id); !x.retracted && o.term != 0 && o.from != fed && (!s.over && !m.Cut || s.met[o.term]) {
			missing, last = append(missing, x), max(last, o.tick)
		}
	}
	since := maps.Clone(s.reached)
	since[fed] = s.began
	since = m.trail.proofs.spread(since, last)
	for _, x := range missing {
		if m.trail.origin(x.id).follows(since) && !m.retractedUnseen(x) {
			m.lose(fed, x, s.granted, " was granted %v and never received %s, stamped %v", s.promise.Time, m.Names.ID(x.id), x.stamp)
		}
	}
}

// retractedUnseen reports whether the missing end of its sender's records may have retracted a message.
func (m *Monitor) retractedUnseen(x *message) bool {
	from := &m.Members[x.from]
	return m.Cut && x.stamp > from.Floor.Time && m.sent(from, x.id) >= 0
}

// recallsPassed judges a federate whose records end: it must have heard of the
// retractions that its time has passed, unless their sender's regulation was
// interrupted and so did not hold it back.
func (m *Monitor) recallsPassed(f *Member, fed Fed) {
	for _, x := range f.recalls {
		if f.Constrained() && x.stamp < f.Time && !m.trail.proofs.unheld[x.id] {
			m.unrecalled(fed, x, f.evidence.time)
		}
	}
}
