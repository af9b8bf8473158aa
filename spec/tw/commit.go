package tw

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// commit is tw.commit: a process commits its standing events oldest first,
// each once. A commit need not be logged: whatever is final counts as committed.
func (m *Monitor) commit(r *Record) {
	m.Exercised.Add(spec.TWCommit)
	m.logs(r)
	p, rank := &m.processes[r.LP], &m.ranks[r.Rank]
	i := m.locate(p, r.ID, int(p.committed))
	if i < 0 {
		m.commitUnknown(p, r)
		return
	}
	e := &p.events[i]
	if i < int(p.committed) {
		m.breach(committedOutOfOrder, r.At, see(e.at, "%s executes it", m.name(r.LP)),
			"%s commits %s at %v, but has already committed it or a newer event", m.name(r.LP), r.Message(), e.time)
		return
	}
	m.passedBy += i - int(p.committed)
	if a := &p.arrears; a.paid == 0 {
		m.passedBy, a.owed = m.passedBy+a.owed, 0
	}
	p.committed = int32(i + 1)
	if e.time > rank.gvt && e.time > rank.early && !rank.overdue {
		rank.early, rank.earlyAt, rank.earlyLP = e.time, r.At, r.LP
	}
}

// Arrears stand for the final events that were forgotten because their rank
// seemed to log no commits. Should those come after all, they must fold to the same hash.
type arrears struct {
	events, commits ID
	owed, paid      int
}

func fold(hash, id ID) ID { return (hash^hash>>29)*0x2545f4914f6cdd1d + id }

// writeOff forgets a process's final events.
func (p *process) writeOff() {
	for _, e := range p.events[:p.final] {
		p.arrears.events = fold(p.arrears.events, e.id)
	}
	p.arrears.owed += int(p.final)
	p.drop(p.final)
}

// commitUnknown judges the commit of an event that is not on the books.
func (m *Monitor) commitUnknown(p *process, r *Record) {
	msg := m.messages.find(r.ID)
	if a := &p.arrears; msg == nil && a.paid < a.owed {
		if a.commits, a.paid = fold(a.commits, r.ID), a.paid+1; a.paid == a.owed && a.commits != a.events {
			m.breach(committedOutOfOrder, r.At, nil, "the first %d commits of %s, which end here, are not its first %[1]d events in order", a.paid, m.name(r.LP))
		}
		return
	}
	m.breach(committedNotStanding, r.At, m.story(msg),
		"%s commits %s, which it has not executed, has undone, or has already committed or passed over", m.name(r.LP), r.Message())
}

// PassedOver counts the events that have no commit although a newer event of their process has.
func (m *Monitor) PassedOver() int { return m.passedBy }

// LateCommits reports whether some commits could not be judged: they began so
// far behind GVT that their events had been forgotten, and did not cover them all.
func (m *Monitor) LateCommits() bool {
	return slices.ContainsFunc(m.processes, func(p process) bool { return 0 < p.arrears.paid && p.arrears.paid < p.arrears.owed })
}

// justifyCommits looks at the record after commits that went beyond GVT. Seen
// from its event handlers, ROSS commits just before it shows the GVT that
// allows it, so that record may be such a GVT. A rank that never shows one, as
// in a sequential run, cannot be judged.
func (m *Monitor) justifyCommits(rank *rank, r *Record) {
	switch {
	case r.Op == GVT && r.Time >= rank.early && !rank.overdue:
	case r.Op == GVT && !rank.overdue:
		m.breach(committedEarly, rank.earlyAt, see(r.At, "the rank adopts GVT %v", r.Time),
			"%s commits an event at %v, beyond GVT %v", m.name(rank.earlyLP), rank.early, r.Time)
	case rank.gvt > -spec.Inf:
		m.breach(committedEarly, rank.earlyAt, rank.adoption(), "%s commits an event at %v, beyond GVT %v", m.name(rank.earlyLP), rank.early, rank.gvt)
	case r.Op == GVT:
		m.breach(committedEarly, rank.earlyAt, see(r.At, "the rank adopts its first GVT"),
			"%s commits an event at %v before there is any GVT", m.name(rank.earlyLP), rank.early)
	default:
		rank.overdue = true
		return
	}
	rank.early, rank.overdue = -spec.Inf, false
}

// notCommitted checks that the event being undone, the ith, is not committed.
func (m *Monitor) notCommitted(p *process, i int, r *Record) {
	if i < int(p.committed) {
		m.breach(committedUndone, r.At, see(p.events[i].at, "%s executes it", m.name(r.LP)),
			"%s undoes %s at %v after committing it", m.name(r.LP), r.Message(), p.events[i].time)
	}
}
