package tw

import (
	"cmp"
	"math"
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// largest is how ROSS writes an infinite GVT.
const largest = spec.Time(math.MaxFloat64)

// maxUncommitted bounds the final events that wait for their commits.
const maxUncommitted = 100_000

// passed is the least GVT of the ranks. A rank that ended without one sets no limit.
func (m *Monitor) passed() spec.Time {
	least := spec.Inf
	for i := range m.ranks {
		if r := &m.ranks[i]; r.gvt > -spec.Inf || !r.ended {
			least = min(least, r.gvt)
		}
	}
	return least
}

// smallRun is the size of the books up to which they are settled at every chance.
const smallRun = 64

// settleSoon settles at once in a small run, and in a large one when enough
// records have come to pay for going through the books.
func (m *Monitor) settleSoon() {
	if m.respite > 0 {
		return
	}
	if !m.logged.has(GVT) {
		m.settle(-spec.Inf)
		return
	}
	passed := m.passed()
	if passed >= largest && !m.Finite {
		return // the run is over, and End knows better where the horizon is
	}
	m.settle(passed)
	if m.EndTime != 0 && passed < largest {
		m.convict(m.EndTime)
	}
	if len(m.suspects) > maxSuspects {
		m.condense()
	}
}

// settle judges and forgets what lies strictly below the horizon.
func (m *Monitor) settle(horizon spec.Time) {
	m.horizon = max(m.horizon, horizon)
	if !m.logged.has(GVT) {
		m.certify()
	}
	// Only what an earlier GVT made final is written off: commits follow their GVT.
	writeOff := m.waiting > maxUncommitted
	m.waiting = 0
	for i := range m.processes {
		if p := &m.processes[i]; writeOff && !m.ranks[p.rank].logged.has(Commit) {
			p.writeOff()
		}
		m.waiting += m.finalize(LP(i))
	}
	for i := range m.messages.rows {
		if msg := &m.messages.rows[i]; msg.time < m.horizon || msg.is(settled) {
			m.paired(msg)
			m.delivered(msg)
			msg.mark(settled)
		}
	}
	m.messages.sweep()
	if size := len(m.messages.rows) + len(m.processes) + len(m.ranks) + len(m.suspects); !m.Finite && size > smallRun {
		m.respite = 2 * size
	}
}

// finalize compares a process's newly final events with the sequential run and
// drops those that are also committed. It returns how many wait for a commit.
func (m *Monitor) finalize(lp LP) int {
	p := &m.processes[lp]
	for ; int(p.final) < len(p.events); p.final++ {
		e := &p.events[p.final]
		if e.time >= m.horizon && (m.logged.has(GVT) || p.final >= p.committed || !m.retire(e)) {
			break
		}
		m.latest = max(m.latest, e.time)
		m.compare(lp, e)
	}
	p.drop(min(p.final, p.committed))
	return int(p.final)
}

// retire settles the message of a committed event in a log with no GVT, such as
// a sequential run's, if its sender too is past undoing.
func (m *Monitor) retire(e *event) bool {
	msg := m.messages.find(e.id)
	if msg != nil && msg.is(sent|certain) {
		msg.mark(settled)
	}
	return msg == nil || msg.is(settled)
}

// certify marks what committed events sent.
func (m *Monitor) certify() {
	for i := range m.processes {
		p := &m.processes[i]
		for _, id := range p.sent[:sentBy(p.events[:p.committed])] {
			if msg := m.messages.find(id); msg != nil {
				msg.mark(certain)
			}
		}
	}
}

// drop forgets the n oldest events.
func (p *process) drop(n int32) {
	if n == 0 {
		return
	}
	p.past = p.events[n-1].time
	p.sent = without(p.sent, 0, sentBy(p.events[:n]))
	p.events = without(p.events, 0, int(n))
	p.final, p.committed = p.final-n, max(0, p.committed-n)
}

// End judges what was left open, and returns the findings. The horizon of a
// finished run is the least of its final GVT and its end time; that of a run
// cut off is the least GVT that every rank has logged.
func (m *Monitor) End() []spec.Finding {
	m.found = nil
	horizon := m.Horizon()
	m.reconsider()
	m.settle(horizon)
	if m.Against != nil {
		m.compareRest(horizon)
	}
	m.convict(horizon)
	for i := range m.ranks {
		if rank := &m.ranks[i]; rank.ended && rank.early > rank.gvt {
			m.justifyCommits(rank, &Record{Op: End})
		}
	}
	if m.finished() && !m.strangers {
		for i := range m.messages.rows {
			m.stray(&m.messages.rows[i])
		}
	}
	return m.found
}

// finalGVT is the highest GVT of a finished run, since a floor that one rank
// adopts is a floor for all. Ranks that were cut off may not have caught up.
func (m *Monitor) finalGVT() spec.Time {
	if !m.logged.has(GVT) || slices.ContainsFunc(m.ranks, func(r rank) bool { return !r.ended }) {
		return m.passed()
	}
	return slices.MaxFunc(m.ranks, func(a, b rank) int { return cmp.Compare(a.gvt, b.gvt) }).gvt
}

// Horizon is the time strictly below which End judges what is missing.
func (m *Monitor) Horizon() spec.Time {
	horizon, ended := m.finalGVT(), false
	for _, r := range m.ranks {
		if r.ended {
			horizon, ended = min(horizon, r.end), true
		}
	}
	if !ended && horizon >= largest {
		// The end time is unknown, and the run has gone beyond it.
		for _, r := range m.ranks {
			horizon = min(horizon, r.finite)
		}
	}
	return horizon
}
