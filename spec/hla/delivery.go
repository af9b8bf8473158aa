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
	x := message{stamp: -spec.Inf, id: r.ID, sent: r.At, tick: m.trail.now()}
	if !r.Untimed && from.Regulation != Off {
		x.stamp, x.class = r.Time, either
	}
	if r.ID != 0 {
		x.from = r.Fed
		if x.class == either && from.Regulating() {
			from.keep(r, x.tick)
		}
	}
	m.trail.send(from, r, x.stamp)
	subscribers := r.To
	if !slices.IsSorted(subscribers) {
		subscribers = slices.Sorted(slices.Values(subscribers))
	}
	for i, to := range subscribers {
		if i > 0 && to == subscribers[i-1] {
			continue
		}
		f, x := &m.Members[to], x
		// An RTI does not hand a federate its own messages, but may be asked to.
		x.optional = r.Unaddressed || to == r.Fed || !f.Joined || f.recent&joined != 0
		if x.class == either && from.Regulating() && to != r.Fed && m.surelyConstrained(f) {
			x.class = ordered
		}
		if m.order != Serial {
			f.coming.add(x)
		} else if f.Joined {
			f.queued.add(x)
		}
	}
}

// surelyConstrained reports whether f was constrained when the present record took effect.
func (m *Monitor) surelyConstrained(f *Member) bool {
	return f.Constrained() && f.recent&beganConstraint == 0 && m.order != PerFederate
}

func (m *Monitor) receive(f *Member, r *Record) {
	m.Exercised.Add(spec.HLADelivery)
	x, expected := m.take(f, r)
	switch {
	case !f.Joined:
		m.breach(Unsent, r.At, r.Fed, " received %s, but is not a member of the federation", m.Names.ID(r.ID))
		return
	case expected:
		m.asSent(r, &x)
		m.hold(f, r, &x)
		if i := slices.IndexFunc(m.segment.exits, func(e exit) bool { return e.fed == r.Fed }); i >= 0 {
			m.leftWithout(m.segment.exits[i], &x)
		}
	default:
		m.unexpected(r)
	}
	m.trail.close(r.ID, r.Fed, r.At)
	m.advancing(f, r)
	if r.ReceiveOrder {
		return
	}
	switch {
	case f.Constrained():
		m.inOrder(f, r, x.sent)
		m.withinReach(f, r)
	case !f.lateOrdered || m.order == LockStep:
		cite(m.breach(orderType, r.At, r.Fed, " received %s in timestamp order, but is not constrained", m.Names.ID(r.ID)), x.sent, "%s is sent", m.Names.ID(r.ID))
		if f.lateOrdered {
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
func (m *Monitor) asSent(r *Record, x *message) {
	var found *spec.Finding
	switch {
	case r.ReceiveOrder && x.class == ordered:
		found = m.demoted(r)
		cite(found, m.Members[r.Fed].evidence.constraint, "%s asks to be constrained", m.Names.Fed(r.Fed))
	case !r.ReceiveOrder && x.class == unordered:
		found = m.breach(orderType, r.At, r.Fed, " received %s in timestamp order, but it was sent without a stamp or without regulation", m.Names.ID(r.ID))
	case !r.ReceiveOrder && x.stamp != r.Time:
		found = m.breach(wrongStamp, r.At, r.Fed, " received %s stamped %v, but it was sent stamped %v", m.Names.ID(r.ID), r.Time, x.stamp)
	default:
		return
	}
	cite(found, x.sent, "%s is sent", m.Names.ID(r.ID))
}

func (m *Monitor) demoted(r *Record) *spec.Finding {
	return m.breach(orderType, r.At, r.Fed, " is constrained and received %s, from a regulating federate, in receive order", m.Names.ID(r.ID))
}

// unexpected judges a message that nobody was waiting for. Only the trail can
// tell why.
func (m *Monitor) unexpected(r *Record) {
	id := m.Names.ID(r.ID)
	switch earlier, closed := m.trail.closed(r.ID, r.Fed); {
	case earlier != 0:
		cite(m.breach(duplicate, r.At, r.Fed, " received %s twice", id), earlier, "it arrives for the first time")
	case closed:
		// It is late, and has been reported as lost.
	default:
		cite(m.breach(Unsent, r.At, r.Fed, " received %s, which was not on its way to it", id), m.trail.origin(r.ID).at,
			"%s is sent, but to others, or before %s joined, or it is retracted", id, m.Names.Fed(r.Fed))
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
	queued := spec.After(r.Time)
	if f.Request == FQR {
		queued = spec.Never
	}
	missed := func(x *message) bool {
		if x.due() {
			m.citeRequest(m.passed(r.Fed, x, r.At, r.Time), r.Fed)
			m.unlessRetracted(x)
		}
		return !x.optional
	}
	f.queued.drop(ordered, queued, missed)
	f.coming.drop(ordered, f.PromiseAt(r.Time), func(x *message) bool {
		// A new regulator may have begun only after this federate gave up its constraint.
		return (m.order != LockStep || m.Members[x.from].recent&beganRegulating == 0) && missed(x)
	})
}

// crossed judges the messages whose sends are written below the grants that
// cover them. Where a send is all that happened, its stamp or an earlier grant
// has been blamed already.
func (m *Monitor) crossed(f *Member, fed Fed) {
	if m.order != LockStep || m.segment.calls < 2 && f.recent&granted == 0 {
		return
	}
	f.coming.drop(ordered, f.Promise, func(x *message) bool {
		if x.due() {
			m.passed(fed, x, f.evidence.promise, f.Time)
		}
		return !x.optional
	})
}

func (m *Monitor) passed(fed Fed, x *message, at spec.Place, grant spec.Time) *spec.Finding {
	return m.lose(fed, x, at, " was granted %v without %s, stamped %v", grant, m.Names.ID(x.id), x.stamp)
}

// dueAtRest judges that nothing is held back from a federate that can take it at any time.
func (m *Monitor) dueAtRest(f *Member, fed Fed, at spec.Place) {
	due := func(c class, why string) {
		f.queued.drop(c, spec.Never, func(x *message) bool {
			if x.due() {
				m.lose(fed, x, at, " has not received %s, although %s and the federation is at rest", m.Names.ID(x.id), why)
			}
			return true
		})
	}
	switch {
	case f.Constraint == Off:
		due(unordered, "it is not constrained")
		due(either, "it is not constrained")
	case f.Constrained() && f.Asynchronous:
		due(unordered, "asynchronous delivery is on")
	}
}

func (m *Monitor) lose(fed Fed, x *message, at spec.Place, format string, args ...any) *spec.Finding {
	found := m.breach(lost, at, fed, format, args...)
	cite(found, x.sent, "%s is sent to %s", m.Names.ID(x.id), m.Names.Fed(fed))
	m.trail.close(x.id, fed, 0)
	return found
}
