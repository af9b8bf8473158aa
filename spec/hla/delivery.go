package hla

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// send notes what each subscriber must now receive.
func (m *Monitor) send(r *Record) {
	for _, to := range r.To {
		m.member(to)
	}
	from := &m.Members[r.Fed]
	x := message{stamp: -spec.Inf, id: r.ID, sent: r.At}
	if !r.Untimed && from.Regulation != Off {
		x.stamp, x.class = r.Time, either
	}
	if r.ID != 0 {
		x.from = r.Fed
		if x.class == either && from.Regulating() {
			from.keep(r)
		}
	}
	m.trail.send(r)
	for i, to := range r.To {
		f, x := &m.Members[to], x
		if i > 0 && to <= r.To[i-1] && slices.Contains(r.To[:i], to) {
			continue
		}
		// An RTI does not hand a federate its own messages, but may be asked to.
		x.optional = r.Unaddressed || to == r.Fed || !f.Joined || f.recent&joined != 0
		if x.class == either && from.Regulating() && to != r.Fed && m.surelyConstrained(r.Fed, to) {
			x.class = ordered
		}
		if m.order != Serial {
			f.coming.add(x)
		} else if f.Joined {
			f.queued.add(x)
		}
	}
}

// surelyConstrained reports whether to was constrained when from sent.
func (m *Monitor) surelyConstrained(from, to Fed) bool {
	f := &m.Members[to]
	return f.Constrained() && f.recent&beganConstraint == 0 && (m.order != PerFederate || m.trail.heard(from, to))
}

func (m *Monitor) receive(f *Member, r *Record) {
	m.Exercised.Add(spec.HLADelivery)
	x, expected := f.take(r)
	if expected {
		m.asSent(f, r, &x)
		m.hold(f, r, &x)
	} else {
		m.unexpected(r)
	}
	m.trail.receive(r, m.order == PerFederate)
	m.advancing(f, r)
	if r.ReceiveOrder {
		return
	}
	switch {
	case f.Constrained():
		m.inOrder(f, r, x.sent)
		m.withinReach(f, r)
	case !f.lingers || m.order == LockStep:
		m.breach(orderType, r.At, r.Fed, " received %s in timestamp order, but is not constrained", m.Names.ID(r.ID))
		if f.lingers {
			m.suspend(1, 0)
		}
	}
	if f.receiving() {
		if !f.advance.delivered {
			f.advance = advance{true, r.Time, r.Time}
		}
		f.advance.first, f.advance.last = min(f.advance.first, r.Time), max(f.advance.last, r.Time)
		f.evidence.delivery = r.At
		m.note(f, received)
	}
}

// asSent judges a message's order type and stamp against its send.
func (m *Monitor) asSent(f *Member, r *Record, x *message) {
	var found *spec.Finding
	switch {
	case r.ReceiveOrder && x.class == ordered:
		found = m.breach(orderType, r.At, r.Fed, " is constrained and received %s, from a regulating federate, in receive order", m.Names.ID(r.ID))
		cite(found, f.evidence.constraint, "%s asks to be constrained", m.Names.Fed(r.Fed))
	case !r.ReceiveOrder && x.class == unordered:
		found = m.breach(orderType, r.At, r.Fed, " received %s in timestamp order, but it was sent without a stamp or without regulation", m.Names.ID(r.ID))
	case !r.ReceiveOrder && x.stamp != r.Time:
		found = m.breach(wrongStamp, r.At, r.Fed, " received %s stamped %v, but it was sent stamped %v", m.Names.ID(r.ID), r.Time, x.stamp)
	default:
		return
	}
	cite(found, x.sent, "%s is sent", m.Names.ID(r.ID))
}

// unexpected judges a message that nobody was waiting for. Only the trail can
// tell why.
func (m *Monitor) unexpected(r *Record) {
	id := m.Names.ID(r.ID)
	switch sent, earlier, closed := m.trail.of(r.ID, r.Fed); {
	case earlier != 0:
		cite(m.breach(duplicate, r.At, r.Fed, " received %s twice", id), earlier, "it arrives for the first time")
	case closed:
		// It is late, and has been reported as lost.
	default:
		cite(m.breach(Unsent, r.At, r.Fed, " received %s, which was not on its way to it", id), sent, "%s is sent, to others or before %s joined", id, m.Names.Fed(r.Fed))
	}
}

// withinReach judges that a message lies within the grant to come. Only a flush may go further.
func (m *Monitor) withinReach(f *Member, r *Record) {
	if !f.Advancing() || f.Request == FQR {
		return
	}
	if limit := f.limit(); r.Time > limit {
		found := m.breach(beyondGrant, r.At, r.Fed, " received %s stamped %v, but its %s ends at %v", m.Names.ID(r.ID), r.Time, f.asked(), limit)
		m.citeRequest(found, r.Fed)
		if limit < f.Requested {
			cite(found, f.evidence.delivery, "it has received its next message")
		}
	}
}

// covered judges that what a grant at r.Time covers has arrived: all that its
// promise shuts out, and of what is surely queued, all at that time or, in a
// flush, all.
func (m *Monitor) covered(f *Member, r *Record) {
	if !f.Constrained() || m.order == PerFederate {
		return
	}
	missed := func(x *message) bool {
		if x.class == ordered && x.due() {
			m.lose(r.Fed, x, r.At, " was granted %v without %s, stamped %v", r.Time, m.Names.ID(x.id), x.stamp)
			m.citeRequest(&m.found[len(m.found)-1], r.Fed)
			m.suspend(anyCalls, x.id)
		}
		return x.class == ordered && !x.optional
	}
	queued := spec.After(r.Time)
	if f.Request == FQR {
		queued = spec.Never
	}
	f.queued.drop(f.queued.below(queued), missed)
	f.coming.drop(f.coming.below(f.PromiseAt(r.Time)), missed)
}

// dueAtRest judges that nothing is held back from a federate that can take it at any time.
func (m *Monitor) dueAtRest(f *Member, fed Fed, at spec.Place) {
	n, why := len(f.queued), "it is not constrained"
	if f.Constraint != Off {
		if !f.Constrained() || !f.Asynchronous {
			return
		}
		n, why = f.queued.below(spec.After(-spec.Inf)), "asynchronous delivery is on"
	}
	f.queued.drop(n, func(x *message) bool {
		if x.due() {
			m.lose(fed, x, at, " has not received %s, although %s and the federation is at rest", m.Names.ID(x.id), why)
		}
		return true
	})
}

func (m *Monitor) lose(fed Fed, x *message, at spec.Place, format string, args ...any) {
	cite(m.breach(lost, at, fed, format, args...), x.sent, "%s is sent to %s", m.Names.ID(x.id), m.Names.Fed(fed))
	m.trail.writeOff(x.id, fed)
}
