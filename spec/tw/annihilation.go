package tw

import (
	"cmp"
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// paired is tw.annihilation, for a message below the horizon: it was
// cancelled and annihilated exactly if the event that sent it was undone.
func (m *Monitor) paired(msg *message) {
	if !msg.is(sent) || msg.facts&(orphan|cancelled|annihilated) == 0 {
		return
	}
	m.Exercised.Add(spec.TWAnnihilation)
	switch {
	case !msg.is(orphan):
		m.accuse(msg, wronglyCancelled, cmp.Or(msg.cancelledAt, msg.annihilatedAt), "%s is cancelled, although the event of %s that sent it stands",
			msg.name(), m.name(msg.from))
	case msg.standing > 0:
		m.accuse(msg, orphanCommitted, msg.executedAt, "%s executes %s at %v for good, although %s undid the event that sent it",
			m.name(msg.to), msg.name(), msg.time, m.name(msg.from))
	default:
		m.pairLogged(msg)
	}
}

// pairLogged looks for the cancel and annihilate lines of a message that has come to nothing.
func (m *Monitor) pairLogged(msg *message) {
	switch sender, receiver := m.loggedAt(msg.from), m.loggedAt(msg.to); {
	case sender.has(Cancel) && !msg.is(cancelled) && msg.is(annihilated):
		m.accuse(msg, unmatched, msg.annihilatedAt, "%s is annihilated, although %s never released its anti-message", msg.name(), m.name(msg.from))
	case sender.has(Cancel) && !msg.is(cancelled):
		m.accuse(msg, uncancelled, msg.undoneAt, "%s undoes the event that sent %s and never releases its anti-message", m.name(msg.from), msg.name())
	case receiver.has(Annihilate) && !msg.is(annihilated):
		m.accuse(msg, unmatched, cmp.Or(msg.cancelledAt, msg.undoneAt), "the anti-message of %s, stamped %v, never meets it at %s",
			msg.name(), msg.time, m.name(msg.to))
	case !m.Finite:
		if !msg.is(cancelled) {
			m.excuse(msg, Cancel, msg.from)
		}
		if !msg.is(annihilated) {
			m.excuse(msg, Annihilate, msg.to)
		}
	}
}

func (m *Monitor) cancel(r *Record) {
	m.logs(r)
	// A send is in the same rank as its cancellation, so it has been seen.
	switch msg, rank := m.messages.find(r.ID), &m.ranks[r.Rank]; {
	case msg == nil && m.horizon > -spec.Inf:
		m.breach(cancelledBelow, r.At, rank.adoption(), "%s cancels %s, which is not among its sends at or above GVT %v", m.name(r.LP), r.Message(), rank.gvt)
	case msg == nil || !msg.is(sent) || msg.from != r.LP:
		m.breach(unmatched, r.At, nil, "%s cancels %s, which it has not sent", m.name(r.LP), r.Message())
	case msg.is(cancelled):
		m.breach(twiceCancelled, r.At, m.story(msg), "%s cancels %s a second time", m.name(r.LP), r.Message())
	default:
		m.aboveFloor(cancelledBelow, r, msg.time, "cancels")
		msg.mark(cancelled)
		msg.cancelledAt = r.At
		m.forgetPair(msg)
	}
}

func (m *Monitor) annihilate(r *Record) {
	m.logs(r)
	msg := m.open(r)
	m.address(msg, r)
	m.aboveFloor(cancelledBelow, r, msg.time, "annihilates")
	if msg.is(annihilated) {
		m.breach(twiceCancelled, r.At, m.story(msg), "%s is annihilated a second time", r.Message())
	}
	msg.mark(annihilated)
	msg.annihilatedAt = r.At
	m.forgetPair(msg)
}

// notAnnihilated checks that a message being executed still exists.
func (m *Monitor) notAnnihilated(msg *message, r *Record) {
	if msg.is(annihilated) {
		m.breach(revived, r.At, m.story(msg), "%s executes %s after it was annihilated", m.name(r.LP), r.Message())
	}
}

// keep lets an event adopt what an undone event of its process sent.
func (m *Monitor) keep(r *Record) {
	m.Exercised.Add(spec.TWAnnihilation)
	switch msg := m.messages.find(r.ID); {
	case msg == nil || !msg.is(sent) || msg.from != r.LP:
		m.breach(wronglyKept, r.At, nil, "%s keeps %s, which is not among its sends that can still be cancelled", m.name(r.LP), r.Message())
	case !msg.is(orphan):
		m.breach(wronglyKept, r.At, m.story(msg), "%s keeps %s, although the event that sent it stands", m.name(r.LP), r.Message())
	case msg.is(cancelled):
		m.breach(wronglyKept, r.At, m.story(msg), "%s keeps %s after cancelling it", m.name(r.LP), r.Message())
	default:
		m.aboveFloor(sentBelow, r, msg.time, "keeps")
		msg.facts &^= orphan
		msg.undoneAt = 0
		m.attribute(msg, r)
	}
}

// forgetPair drops a message that has come to nothing, if the monitor is Finite.
func (m *Monitor) forgetPair(msg *message) {
	if m.Finite && msg.is(orphan|cancelled|annihilated) && msg.standing == 0 {
		m.Exercised.Add(spec.TWAnnihilation)
		msg.mark(settled)
		m.messages.sweep()
	}
}

// A Half is a message or its anti-message, known by its content.
type Half struct {
	From, To LP
	Time     spec.Time
	Content  Digest // tells apart the messages with the same ends and stamp
	Anti     bool
}

func (h Half) compare(g Half) int {
	if h.Content != g.Content {
		return cmp.Compare(h.Content, g.Content)
	}
	return cmp.Or(cmp.Compare(h.Time, g.Time), cmp.Compare(h.From, g.From), cmp.Compare(h.To, g.To))
}

// A Ledger holds the halves that fossil collection has dropped while the other
// half still exists: the two go at different places and moments.
type Ledger []Half

// Collect enters a half that was dropped.
func (l *Ledger) Collect(h Half) {
	if i, found := slices.BinarySearchFunc(*l, h, Half.compare); found && (*l)[i].Anti != h.Anti {
		*l = slices.Delete(*l, i, i+1)
	} else {
		*l = slices.Insert(*l, i, h)
	}
}

// Census is the paper's invariant. It takes every half in the input queues,
// the output queues and the network, adds the ledger, and sums them message by
// message. The record, for a Monitor, names the first whose sum is not zero.
// Census uses held as scratch space.
func (l Ledger) Census(held []Half) Record {
	held = append(held, l...)
	slices.SortFunc(held, Half.compare)
	var sum int16
	for i, h := range held {
		if sum++; h.Anti {
			sum -= 2
		}
		if sum != 0 && (i+1 == len(held) || h.compare(held[i+1]) != 0) {
			return Record{Op: Census, LP: h.From, To: h.To, Time: h.Time, Sum: sum}
		}
	}
	return Record{Op: Census}
}

func (m *Monitor) balance(r *Record) {
	m.Exercised.Add(spec.TWAnnihilation)
	if r.Sum != 0 {
		m.breach(unbalanced, r.At, nil, "over all queues and the network, the message from %s to %s stamped %v and its anti-message sum to %+d, not zero",
			m.name(r.LP), m.name(r.To), r.Time, r.Sum)
	}
}
