package hla

import "github.com/warpcheck/warpcheck/spec"

// A trail remembers every message, which no law needs in order to decide unless
// the records are per federate. Then it holds the proofs that a receiver was
// constrained when a message was sent. Its methods do nothing on nil.
type trail struct {
	sends    map[ID]origin
	arrivals map[arrival]spec.Place // zero if the message was reported lost
	// spells are each federate's periods of constraint, and regulated counts
	// its periods of regulation.
	spells    map[Fed][]spell
	regulated map[Fed]int
	// knows is the latest spell of link.to from which link.from has had a message.
	knows map[link]int
	// reached is the first send of a period of regulation that arrived in
	// timestamp order, with the spell in which it did.
	reached map[route]landing
	// unaddressed says that any queue may hold messages that the records do not place there.
	unaddressed bool
}

type origin struct {
	at        spec.Place
	from      Fed
	spell     int // the sender's, counted from 1; 0 if it was not constrained
	regulated int
}

type arrival struct {
	id ID
	to Fed
}

type spell struct {
	over    bool
	promise spec.Bound // once it is over
	granted spec.Place
}

type link struct{ from, to Fed }

type route struct {
	link
	regulated int
}

type landing struct {
	sent  spec.Place
	spell int
}

// KeepTrail makes the monitor remember every message, so that it can tell a
// duplicate from a message never sent. A monitor with a trail must not be
// copied. Monitors of LockStep and PerFederate records always keep one.
func (m *Monitor) KeepTrail() {
	m.trail = &trail{
		sends: map[ID]origin{}, arrivals: map[arrival]spec.Place{}, spells: map[Fed][]spell{},
		regulated: map[Fed]int{}, knows: map[link]int{}, reached: map[route]landing{},
	}
}

func (t *trail) spell(f Fed) int {
	if s := t.spells[f]; len(s) > 0 && !s[len(s)-1].over {
		return len(s)
	}
	return 0
}

func (t *trail) regulate(r *Record) {
	if t != nil {
		t.regulated[r.Fed]++
	}
}

func (t *trail) constrain(r *Record) {
	if t != nil {
		t.spells[r.Fed] = append(t.spells[r.Fed], spell{})
	}
}

func (t *trail) unconstrain(f *Member, fed Fed) {
	if t != nil && t.spell(fed) > 0 {
		t.spells[fed][t.spell(fed)-1] = spell{true, f.Promise, f.evidence.promise}
	}
}

func (t *trail) send(r *Record) {
	if t != nil && r.ID != 0 {
		t.sends[r.ID] = origin{r.At, r.Fed, t.spell(r.Fed), t.regulated[r.Fed]}
		t.unaddressed = t.unaddressed || r.Unaddressed
	}
}

func (t *trail) receive(r *Record, prove bool) {
	if t == nil || r.ID == 0 {
		return
	}
	t.arrivals[arrival{r.ID, r.Fed}] = r.At
	o, known := t.sends[r.ID]
	if !known || !prove {
		return
	}
	back := link{r.Fed, o.from}
	t.knows[back] = max(t.knows[back], o.spell)
	way, now := route{link{o.from, r.Fed}, o.regulated}, t.spell(r.Fed)
	if first, ok := t.reached[way]; !r.ReceiveOrder && now > 0 && (!ok || first.spell != now || o.at < first.sent) {
		t.reached[way] = landing{o.at, now}
	}
}

func (t *trail) writeOff(id ID, to Fed) {
	if t != nil && id != 0 {
		t.arrivals[arrival{id, to}] = 0
	}
}

// of tells where a message was sent, and whether it has arrived or been reported lost.
func (t *trail) of(id ID, to Fed) (sent, arrived spec.Place, closed bool) {
	if t == nil {
		return 0, 0, false
	}
	arrived, closed = t.arrivals[arrival{id, to}]
	return t.sends[id].at, arrived, closed
}

// heard reports whether from has had a message that to sent in its present spell.
func (t *trail) heard(from, to Fed) bool {
	return t.spell(to) > 0 && t.knows[link{from, to}] == t.spell(to)
}

// provenLosses judges per-federate records at their end. A message is lost if
// its receiver was granted past it, and had surely joined when it was sent:
// its sender had heard from it, or an earlier message reached it the same way.
func (m *Monitor) provenLosses() {
	t := m.trail
	for i := range m.Members {
		f, fed := &m.Members[i], Fed(i)
		open := spell{promise: f.Promise, granted: f.evidence.promise}
		for j := range f.coming {
			x := &f.coming[j]
			o, s := t.sends[x.id], open
			if x.class != ordered {
				first, ok := t.reached[route{link{o.from, fed}, o.regulated}]
				if !ok || x.class == unordered || o.at < first.sent || x.from == fed {
					continue
				}
				if over := t.spells[fed][first.spell-1]; over.over {
					s = over
				}
			}
			if !x.retracted && !s.promise.Admits(x.stamp) {
				m.lose(fed, x, s.granted, " was granted %v and never received %s, stamped %v", s.promise.Time, m.Names.ID(x.id), x.stamp)
			}
		}
		for _, x := range f.recalls {
			if f.Constrained() && x.stamp < f.Time {
				m.unrecalled(fed, x, f.evidence.time)
			}
		}
	}
}
