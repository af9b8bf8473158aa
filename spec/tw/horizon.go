package tw

import (
	"cmp"
	"math"
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// largest is how ROSS writes an infinite GVT.
const largest = spec.Time(math.MaxFloat64)

// A suspect is a finding that counts only if its time proves to be below the
// end time, which a log gives last. Beyond it engines drop sends and leave
// cancellations unmatched.
type suspect struct {
	time    spec.Time
	law     spec.Law
	finding spec.Finding `explore:"-"`
	unsent  bool         `explore:"-"`
	to      LP           `explore:"-"`
}

// These bound the memory that a log can make the monitor hold below the horizon.
const (
	maxSuspects    = 10_000
	maxUncommitted = 100_000
)

func (m *Monitor) accuse(msg *message, k spec.Kind, at spec.Place, format string, args ...any) {
	m.suspects = append(m.suspects, suspect{msg.time, k.Law, finding(k, at, m.story(msg), format, args...), k == unsent, msg.to})
}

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
	if len(m.suspects) > maxSuspects {
		// An engine that has committed an event has not dropped what is earlier.
		m.convict(m.latest)
	} else if m.EndTime != 0 && passed < largest {
		m.convict(m.EndTime)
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

// convict reports the suspects below a time: the earliest first, since it is
// the likeliest cause of the others, and differences from the sequential run last.
func (m *Monitor) convict(below spec.Time) {
	if len(m.suspects) == 0 {
		return
	}
	rank := func(s suspect) int {
		if s.law == spec.TWSequential {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(m.suspects, func(a, b suspect) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.time, b.time)) })
	m.lookForStrangers(below)
	m.suspects = slices.DeleteFunc(m.suspects, func(s suspect) bool {
		if s.time >= below || s.law == spec.TWSequential && s.time >= m.Against.limit() {
			return false
		}
		if !m.strangers || !s.unsent && !m.toStranger(s) && s.law != spec.TWSequential {
			m.found = append(m.found, s.finding)
		}
		return true
	})
}

// Partial reports whether a rank's records seem to be missing: messages go to
// processes that never appear, and others come from nowhere. Neither is then
// held against the engine.
func (m *Monitor) Partial() bool { return m.strangers }

func (m *Monitor) lookForStrangers(below spec.Time) {
	var to, from bool
	for _, s := range m.suspects {
		if s.time < below {
			to, from = to || m.toStranger(s), from || s.unsent
		}
	}
	m.strangers = m.strangers || to && from
}

func (m *Monitor) toStranger(s suspect) bool {
	return s.law != spec.TWSequential && (int(s.to) >= len(m.processes) || m.processes[s.to].phase == absent)
}
