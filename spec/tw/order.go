package tw

import "github.com/warpcheck/warpcheck/spec"

// inOrder is tw.order: before a straggler is executed, every later event is
// undone. Ties may come in any order, since a log lacks what decides them.
func (m *Monitor) inOrder(p *process, r *Record) {
	m.Exercised.Add(spec.TWOrder)
	last := event{time: p.past}
	if n := len(p.events); n > 0 {
		last = p.events[n-1]
	}
	if r.Time < last.time {
		m.breach(stragglerIgnored, r.At, see(last.at, "%s executes an event at %v, and does not undo it", m.name(r.LP), last.time),
			"%s executes the straggler %s at %v without rolling back its event at %v", m.name(r.LP), r.Message(), r.Time, last.time)
	}
}

// newestFirst checks that the event being undone, the ith, is the last that stands.
func (m *Monitor) newestFirst(p *process, i int, r *Record) {
	if i < len(p.events)-1 {
		newer := p.events[len(p.events)-1]
		m.breach(undoneOutOfOrder, r.At, see(newer.at, "%s executes the newer event", m.name(r.LP)),
			"%s undoes %s at %v while a newer event, at %v, stands", m.name(r.LP), r.Message(), p.events[i].time, newer.time)
	}
}

// notIntoPast checks a send against the event that makes it. A delay may be zero.
func (m *Monitor) notIntoPast(e *event, msg *message, r *Record) {
	if msg.time < e.time {
		m.breach(sentIntoPast, r.At, see(e.at, "%s executes the event", m.name(r.LP)),
			"%s's event at %v sends %s into the past, stamped %v", m.name(r.LP), e.time, r.Message(), msg.time)
	}
}
