package tw

import "github.com/warpcheck/warpcheck/spec"

// address is the "as it was sent" of tw.delivery: all the records of a message
// agree on its receiver and its stamp, whichever of them is seen first.
func (m *Monitor) address(msg *message, r *Record) {
	to, t := r.LP, msg.time
	if r.Op == Send {
		to = r.To
	}
	timed := r.Op == Send || r.Op == Execute
	if timed {
		t = r.Time
	}
	if msg.is(addressed) && to != msg.to || msg.is(stamped) && t != msg.time {
		m.misdelivered(msg, r, to, t)
	}
	if !msg.is(sent) { // the send has the last word
		msg.to, msg.time = to, t
		msg.mark(addressed)
		if timed {
			msg.mark(stamped)
		}
	}
}

func (m *Monitor) misdelivered(msg *message, r *Record, to LP, t spec.Time) {
	at, forLP, forTime := r.At, msg.to, msg.time
	if r.Op == Send { // the arrival was seen first
		forLP, forTime, to, t = to, t, forLP, forTime
		if msg.executedAt != 0 {
			at = msg.executedAt
		}
	}
	send := see(msg.sentAt, "it is sent")
	if to != forLP {
		m.breach(altered, at, send, "%s was for %s and arrives at %s", r.Message(), m.name(forLP), m.name(to))
	} else {
		m.breach(altered, at, send, "%s was stamped %v and %s executes it at %v", r.Message(), forTime, m.name(to), t)
	}
}

// receive checks a message into an input queue. An engine may put it back there after a rollback.
func (m *Monitor) receive(r *Record) {
	msg := m.open(r)
	m.address(msg, r)
	m.aboveFloor(sentBelow, r, msg.time, "receives")
	if msg.is(received) && msg.rolledBackAt == 0 {
		m.breach(duplicate, r.At, m.story(msg), "%s receives %s a second time", m.name(r.LP), r.Message())
	}
	msg.mark(received)
	msg.receivedAt = r.At
}

// sentFirst checks a send against what its own rank has shown before it.
func (m *Monitor) sentFirst(msg *message, r *Record) {
	if msg.is(stamped) && m.home(msg.to) == r.Rank {
		m.breach(unsent, msg.executedAt, see(r.At, "%s sends it", m.name(r.LP)), "%s executes %s before it is sent", m.name(msg.to), r.Message())
	}
}

// stray judges a message whose stamp is in none of the finished ranks.
func (m *Monitor) stray(msg *message) {
	switch {
	case msg.is(stamped):
	case msg.is(annihilated):
		m.breach(unmatched, msg.annihilatedAt, nil, "%s is annihilated at %s, but nobody sent it, or it was already final", msg.name(), m.name(msg.to))
	default:
		m.breach(unsent, msg.receivedAt, nil, "%s receives %s, but nobody sent it, or it was already final", m.name(msg.to), msg.name())
	}
}

// deliver is the "at most once" of tw.delivery.
func (m *Monitor) deliver(r *Record) {
	msg := m.open(r)
	m.address(msg, r)
	if msg.standing > 0 {
		m.breach(duplicate, r.At, m.story(msg), "%s executes %s again without having undone it", m.name(r.LP), r.Message())
	}
	m.notAnnihilated(msg, r)
	msg.standing++
	msg.executedAt = r.At
}

// delivered is the "at least once" of tw.delivery, for a message below the horizon.
func (m *Monitor) delivered(msg *message) {
	switch {
	case !msg.is(sent):
		m.accuse(msg, unsent, msg.executedAt, "%s executes %s at %v, but nobody sent it, or it had been executed and was final",
			m.name(msg.to), msg.name(), msg.time)
	case !msg.is(orphan) && msg.standing == 0:
		m.accuse(msg, lost, msg.sentAt, "%s, from %s to %s and stamped %v, is lost: the run has passed its time and it does not stand executed",
			msg.name(), m.name(msg.from), m.name(msg.to), msg.time)
	default:
		m.Exercised.Add(spec.TWDelivery)
	}
}
