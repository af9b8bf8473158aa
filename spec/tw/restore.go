package tw

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// restores is tw.restore: the first event after a rollback, whichever it is,
// starts from the state that the oldest event undone started from.
func (m *Monitor) restores(p *process, r *Record) {
	if p.restored != 0 && r.State != 0 {
		m.Exercised.Add(spec.TWRestore)
		if r.State != p.restored {
			m.breach(wrongState, r.At,
				slices.Concat(see(p.restoredAt, "the state before the oldest event undone"), see(p.undoneAt, "%s undoes that event", m.name(r.LP))),
				"after a rollback, %s executes %s from another state than the one it rolled back to", m.name(r.LP), r.Message())
		}
	}
	p.restored = 0
}

// Confirm tells the monitor the state of a process whose rollback is over. If
// it is the right one there is nothing left to remember, which spares a model
// checker states that differ only in their past. If it is wrong, the process's
// next event shows it.
func (m *Monitor) Confirm(lp LP, state Digest) {
	if int(lp) >= len(m.processes) {
		return
	}
	if p := &m.processes[lp]; p.phase >= rollingBack && p.restored == state {
		m.Exercised.Add(spec.TWRestore)
		p.phase, p.restored = running, 0
	}
}

// coast checks that silent re-execution retraces standing events. It may run
// below GVT, through events that are forgotten.
func (m *Monitor) coast(r *Record) {
	p := &m.processes[r.LP]
	if p.phase > starting {
		p.phase = coasting
	}
	i := m.locate(p, r.ID, p.coasted)
	if p.coasted = i + 1; i >= 0 {
		if e := &p.events[i]; e.state != 0 && r.State != 0 && e.state != r.State {
			m.breach(wrongCoast, r.At, see(e.at, "%s first executes it", m.name(r.LP)),
				"%s coasts through %s from another state than it first executed it from", m.name(r.LP), r.Message())
		}
		return
	}
	// A forgotten event has no message on the books.
	if msg := m.messages.find(r.ID); p.past == -spec.Inf || msg != nil {
		m.breach(wrongCoast, r.At, m.story(msg), "%s coasts through %s, which is not one of its standing events", m.name(r.LP), r.Message())
	}
}

// silent checks that coasting sends nothing: its messages have been sent already.
func (m *Monitor) silent(p *process, r *Record) {
	if p.phase == coasting {
		m.breach(loudCoast, r.At, see(p.undoneAt, "%s rolls back", m.name(r.LP)), "%s sends %s while it is coasting", m.name(r.LP), r.Message())
	}
}
