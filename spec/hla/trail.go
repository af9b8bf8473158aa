package hla

import "github.com/warpcheck/warpcheck/spec"

// A trail remembers every message. The laws need it only to say why a message
// was unexpected, and for the proofs about per-federate records. Its methods
// do nothing on nil.
type trail struct {
	tick     int // counts the records
	sends    map[ID]origin
	arrivals map[arrival]spec.Place // zero if the message was reported lost
	// unaddressed says that any queue may hold messages that the records do not place there.
	unaddressed bool
	proofs      *proofs // nil unless the records are per federate
}

// An origin is a send. Its zero value is none.
type origin struct {
	at    spec.Place
	tick  int
	stamp spec.Time
	from  Fed
	term  int // the tick at which its sender began to regulate, if that makes it timestamp order
}

type arrival struct {
	id ID
	to Fed
}

// KeepTrail makes the monitor remember every message, so that it can tell a
// duplicate from a message never sent. Call it before the first record. A
// monitor with a trail must not be copied. Monitors of LockStep and PerFederate
// records always keep one.
func (m *Monitor) KeepTrail() {
	m.trail = &trail{sends: map[ID]origin{}, arrivals: map[arrival]spec.Place{}}
	if m.order == PerFederate {
		m.trail.proofs = &proofs{spells: map[Fed][]*spell{}, unheld: map[ID]bool{}}
	}
}

func (t *trail) now() int {
	if t == nil {
		return 0
	}
	return t.tick
}

func (t *trail) send(from *Member, r *Record, stamp spec.Time) {
	if t == nil || r.ID == 0 {
		return
	}
	o := origin{at: r.At, tick: t.tick, stamp: stamp, from: r.Fed}
	if from.Regulating() && !r.Untimed {
		o.term = from.evidence.term
	}
	t.sends[r.ID] = o
	t.unaddressed = t.unaddressed || r.Unaddressed
}

func (t *trail) origin(id ID) origin {
	if t == nil {
		return origin{}
	}
	return t.sends[id]
}

// close notes that a message has arrived at a place, or with none that it has been reported lost.
func (t *trail) close(id ID, to Fed, at spec.Place) {
	if t != nil && id != 0 {
		t.arrivals[arrival{id, to}] = at
	}
}

func (t *trail) closed(id ID, to Fed) (at spec.Place, closed bool) {
	if t != nil {
		at, closed = t.arrivals[arrival{id, to}]
	}
	return at, closed
}
