package tw

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// This file keeps the books for send, execute and undo, and calls the laws that bear on each.

func (m *Monitor) send(r *Record) error {
	msg := m.open(r)
	if msg.is(sent) {
		return m.reused(msg, r)
	}
	m.aboveFloor(sentBelow, r, r.Time, "sends")
	m.sentFirst(msg, r)
	msg.sentAt = r.At
	m.address(msg, r)
	msg.from, msg.key = r.LP, r.Key
	msg.mark(sent)
	m.attribute(msg, r)
	return nil
}

// attribute makes a message the work of the event that its sender executed last.
func (m *Monitor) attribute(msg *message, r *Record) {
	p := &m.processes[r.LP]
	switch {
	case p.homed && p.rank != r.Rank: // at start-up, on behalf of a process in another rank
		msg.mark(certain)
	case p.phase >= rollingBack:
		m.silent(p, r)
		msg.mark(orphan)
		msg.undoneAt = p.undoneAt
	case len(p.events) == 0: // at start-up, or by an event that is final
		m.notIntoPast(&event{time: p.past}, msg, r)
		msg.mark(certain)
	default:
		e := &p.events[len(p.events)-1]
		m.notIntoPast(e, msg, r)
		e.sends++
		p.sent = append(p.sent, r.ID)
	}
}

// reused explains a second send under one id.
func (m *Monitor) reused(msg *message, r *Record) error {
	if msg.sentAt.File() != r.At.File() {
		return fmt.Errorf("id %s is sent in another file too, at line %d: is the same rank given twice? "+
			"If not, make ids unique across ranks by putting the rank in them", r.Message(), msg.sentAt.Line())
	}
	return fmt.Errorf("id %s was already used by the send at line %d. An id names one send, so a re-execution must send under new ids: "+
		"draw them from a counter outside the process's state, which does not roll back, and log the counter that does as \"key\"",
		r.Message(), msg.sentAt.Line())
}

func (m *Monitor) execute(r *Record) {
	p := &m.processes[r.LP]
	m.aboveFloor(executedBelow, r, r.Time, "executes")
	m.inOrder(p, r)
	m.restores(p, r)
	m.deliver(r)
	p.events = append(p.events, event{id: r.ID, time: r.Time, state: r.State, at: r.At})
	p.phase = running
}

func (m *Monitor) undo(r *Record) {
	p := &m.processes[r.LP]
	i := m.locate(p, r.ID, len(p.events)-1)
	if i < 0 {
		m.undoUnknown(p, r)
		return
	}
	e := p.events[i]
	m.newestFirst(p, i, r)
	if m.aboveFloor(undoneBelow, r, e.time, "undoes") {
		m.notCommitted(p, i, r)
	}

	start := p.firstSent(i)
	end := start + int(e.sends)
	for _, id := range p.sent[start:end] {
		if msg := m.messages.find(id); msg != nil {
			msg.mark(orphan)
			msg.undoneAt = r.At
			m.forgetPair(msg)
		}
	}
	if msg := m.messages.find(r.ID); msg != nil && msg.standing > 0 {
		msg.standing--
		msg.rolledBackAt = r.At
		m.forgetPair(msg)
	}
	p.sent = without(p.sent, start, end)
	p.events = without(p.events, i, i+1)
	if i < int(p.final) {
		p.final--
	}
	if i < int(p.committed) {
		p.committed--
	}
	p.phase, p.undoneAt = rollingBack, r.At
	p.restored, p.restoredAt = e.state, e.at
}

// locate gives the index of a standing event, or -1. In a lawful run it is the likely one.
func (m *Monitor) locate(p *process, id ID, likely int) int {
	if uint(likely) < uint(len(p.events)) && p.events[likely].id == id {
		return likely
	}
	i := len(p.events) - 1
	if msg := m.messages.find(id); msg == nil || msg.standing == 0 {
		i = int(p.final) - 1 // only a final event can outlive its message
	}
	// From both ends, or an engine that goes through its queue backwards would take quadratic time.
	for oldest := 0; oldest <= i; oldest, i = oldest+1, i-1 {
		if p.events[i].id == id {
			return i
		} else if p.events[oldest].id == id {
			return oldest
		}
	}
	return -1
}

// firstSent gives the index in sent of what the ith event sent.
func (p *process) firstSent(i int) int {
	if 2*i < len(p.events) {
		return sentBy(p.events[:i])
	}
	return len(p.sent) - sentBy(p.events[i:])
}

// without is slices.Delete, except that it does not move a long tail to close a gap at the front.
func without[T any](s []T, i, j int) []T {
	if i == 0 && len(s) > 8*(j+8) {
		return s[j:]
	}
	return slices.Delete(s, i, j)
}

// sentBy counts what events sent.
func sentBy(events []event) (count int) {
	for i := range events {
		count += int(events[i].sends)
	}
	return count
}

// undoUnknown judges the undoing of an event that is not on the books: it has
// been settled and forgotten, or it does not stand.
func (m *Monitor) undoUnknown(p *process, r *Record) {
	rank := &m.ranks[r.Rank]
	switch {
	case p.past == -spec.Inf || m.Knows(r.ID):
		m.breach(undoneNotStanding, r.At, nil, "%s undoes %s, which it has not executed or has already undone", m.name(r.LP), r.Message())
	case rank.gvt == -spec.Inf:
		m.breach(committedUndone, r.At, nil, "%s undoes %s, which is not among its uncommitted events", m.name(r.LP), r.Message())
	default:
		m.breach(undoneBelow, r.At, rank.adoption(), "%s undoes %s, which is not among its events at or above GVT %v", m.name(r.LP), r.Message(), rank.gvt)
	}
}

// A message is what the ranks have told of one ID, in whatever order.
type message struct {
	id       ID
	time     spec.Time // Inf until a record gives it
	key      Digest
	from, to LP
	standing int32 // executions that have not been undone
	facts    fact

	trail `explore:"-"`
}

// A trail is where the facts of a message were logged.
type trail struct {
	sweeps                                              int // that it has outlived
	spelt                                               string
	sentAt, undoneAt, cancelledAt                       spec.Place
	receivedAt, executedAt, rolledBackAt, annihilatedAt spec.Place
}

type fact uint16

const (
	addressed   fact = 1 << iota // to is known
	stamped                      // time is known
	sent                         // from and key are known
	received                     // it entered an input queue
	orphan                       // the event that sent it was undone
	cancelled                    // its anti-message was released
	annihilated                  // and met it
	certain                      // the event that sent it cannot be undone
	settled                      // it is to be forgotten
)

func (msg *message) is(f fact) bool { return msg.facts&f == f }
func (msg *message) mark(f fact)    { msg.facts |= f }
func (msg *message) name() string   { return name(msg.id, msg.spelt) }

func newMessage(r *Record) message {
	return message{id: r.ID, time: spec.Inf, trail: trail{spelt: r.Name}}
}

// story gives the lines of a message's life as evidence.
func (m *Monitor) story(msg *message) []spec.Evidence {
	if msg == nil {
		return nil
	}
	var lines []spec.Evidence
	add := func(at spec.Place, format string, args ...any) {
		if at != 0 {
			lines = append(lines, see(at, format, args...)...)
		}
	}
	add(msg.sentAt, "%s sends %s to %s, stamped %v", m.name(msg.from), msg.name(), m.name(msg.to), msg.time)
	add(msg.undoneAt, "%s undoes the event that sent it", m.name(msg.from))
	add(msg.cancelledAt, "%s cancels it", m.name(msg.from))
	if msg.executedAt == 0 {
		add(msg.receivedAt, "%s receives it", m.name(msg.to))
	}
	add(msg.executedAt, "%s executes it", m.name(msg.to))
	if msg.standing == 0 {
		add(msg.rolledBackAt, "%s rolls that back", m.name(msg.to))
	}
	add(msg.annihilatedAt, "it is annihilated")
	return lines
}
