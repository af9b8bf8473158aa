// Package tw executes the laws of Time Warp. A [Monitor] observes what an
// engine did, a [Record] at a time, and returns what breaks a law. Each law
// has a file of its own name.
//
// Order counts within a rank, never across ranks, so a message may be seen
// executed before it is seen sent. What is done wrongly is found at once. What
// is missing can be judged only below the horizon, the time that every rank's
// GVT has passed; there the monitor settles its accounts and forgets.
package tw

import (
	"fmt"

	"github.com/warpcheck/warpcheck/spec"
)

// A Monitor judges one run. It is a plain value that a model checker may copy
// and compare: settings, evidence and counts are tagged to be left out.
type Monitor struct {
	// Against is the sequential run to compare with, if there is one.
	Against *History `explore:"-"`
	// Name names processes in findings. The default is LP.String.
	Name func(LP) string `explore:"-"`
	// EndTime, if it is known beforehand, lets what is missing below it be
	// reported as soon as GVT passes, instead of by End.
	EndTime spec.Time `explore:"-"`
	// Finite is for a model checker, which must know a state when it meets it
	// again: the monitor's value then depends on what it knows and not on the
	// order in which it learnt it, and it forgets a message as soon as that is
	// annihilated, so that the ID may be used again. Set it before any record.
	Finite bool `explore:"-"`
	// Exercised holds the laws that the records have put to the test.
	Exercised spec.LawSet `explore:"-"`

	ranks     []rank
	processes []process
	messages  table
	// horizon is the time below which all is settled.
	horizon  spec.Time
	suspects []suspect
	// logged holds the optional ops that any rank has shown.
	logged ops

	tally `explore:"-"`
}

// A tally is what decides no verdict in a run that a model checker can hold.
type tally struct {
	found     []spec.Finding
	respite   int       // records until settling is worth its cost again
	latest    spec.Time // of the final events
	strangers bool      // a rank's log seems to be missing
	waiting   int       // final events with no commit yet
	passedBy  int       // events that a newer one's commit passed over
	excused   []message // two a rank, and two for processes with no known rank
}

type rank struct {
	gvt    spec.Time // -Inf until one is adopted
	end    spec.Time
	ended  bool
	logged ops
	// early is the latest commit that waits for a GVT to justify it; overdue
	// says that something other than a commit came first.
	early   spec.Time
	overdue bool

	finite         spec.Time  `explore:"-"` // the last GVT short of infinity
	gvtAt, earlyAt spec.Place `explore:"-"`
	earlyLP        LP         `explore:"-"`
}

// A process holds its standing events, oldest first, and what they sent.
type process struct {
	events []event
	sent   []ID
	// The events before final are below the horizon, and those before committed
	// are committed or were passed over. An event before both is dropped.
	final, committed int32
	// past is the time of the newest event dropped.
	past  spec.Time
	phase phase
	// restored is the state that the next event must start from, if not zero.
	restored Digest
	// compared counts the events found equal to the sequential run's.
	compared int
	diverged bool
	homed    bool // its rank is known
	rank     int32

	undoneAt, restoredAt spec.Place `explore:"-"`
	arrears              arrears    `explore:"-"`
	coasted              int        `explore:"-"` // where the next event coasted through is likely to be
}

type phase uint8

const (
	absent phase = iota
	starting
	running
	rollingBack
	coasting
)

type event struct {
	id    ID
	time  spec.Time
	state Digest
	sends int32
	at    spec.Place `explore:"-"`
}

// NewMonitor starts on a run whose records come from the given number of ranks.
func NewMonitor(ranks int) *Monitor {
	m := &Monitor{ranks: make([]rank, ranks), horizon: -spec.Inf}
	for i := range m.ranks {
		m.ranks[i] = rank{gvt: -spec.Inf, early: -spec.Inf, finite: -spec.Inf}
	}
	return m
}

// Observe takes a rank's next record and returns what it shows to be broken.
// An error says that the records cannot be the log of any run, right or wrong.
func (m *Monitor) Observe(r *Record) ([]spec.Finding, error) {
	if err := m.admit(r); err != nil {
		return nil, err
	}
	m.found = nil
	m.respite--
	rank := &m.ranks[r.Rank]
	if rank.early > rank.gvt && r.Op != Commit {
		m.justifyCommits(rank, r)
	}
	var err error
	switch r.Op {
	case Send:
		err = m.send(r)
	case Execute:
		m.execute(r)
	case Undo:
		m.undo(r)
	case GVT:
		m.adopt(r)
		m.settleSoon()
	case Commit:
		m.commit(r)
		if !m.logged.has(GVT) {
			m.settleSoon()
		}
	case End:
		rank.ended, rank.end = true, r.Time
	case Receive:
		m.receive(r)
	case Cancel:
		m.cancel(r)
	case Annihilate:
		m.annihilate(r)
	case Keep:
		m.keep(r)
	case Coast:
		m.coast(r)
	case Census:
		m.balance(r)
	case Stuck:
		m.stuck(r)
	}
	return m.found, err
}

// Knows reports whether the monitor still remembers a message with this ID.
func (m *Monitor) Knows(id ID) bool { return m.messages.find(id) != nil }

// admit refuses a record that no log can hold, and makes room for its process.
func (m *Monitor) admit(r *Record) error {
	switch {
	case r.Op < Send || r.Op > Stuck:
		return fmt.Errorf("there is no op %d", r.Op)
	case r.Rank < 0 || int(r.Rank) >= len(m.ranks):
		return fmt.Errorf("rank %d is not one of the %d ranks", r.Rank, len(m.ranks))
	case uint32(r.LP) >= MaxProcesses || uint32(r.To) >= MaxProcesses:
		return fmt.Errorf("processes are numbered from 0 to %d", MaxProcesses-1)
	case r.Time != r.Time:
		return fmt.Errorf("the time of this %s is NaN", r.Op)
	case m.ranks[r.Rank].ended && r.Op != End && r.Op != Commit && r.Op != GVT && r.Op != Census && r.Op != Stuck:
		return fmt.Errorf("%s comes after end; give each rank as a file of its own, and one run at a time", r.Op)
	case r.Op == GVT || r.Op == End || r.Op == Census || r.Op == Stuck:
		return nil
	}
	for int(r.LP) >= len(m.processes) {
		m.processes = append(m.processes, process{past: -spec.Inf})
	}
	p := &m.processes[r.LP]
	p.phase = max(p.phase, starting)
	// Any rank may send on a process's behalf at start-up, or show what reaches it. The rest happens at its home.
	if r.Op != Send && r.Op != Receive && r.Op != Annihilate {
		if p.homed && p.rank != r.Rank {
			return fmt.Errorf("%s runs in another file too: is the same rank given twice, or are two runs mixed?", m.name(r.LP))
		}
		p.rank, p.homed = r.Rank, true
	}
	return nil
}

// MaxProcesses limits the numbers of processes.
const MaxProcesses = 1 << 24

func (m *Monitor) name(p LP) string {
	if m.Name == nil {
		return p.String()
	}
	return m.Name(p)
}

// breach records a finding.
func (m *Monitor) breach(k spec.Kind, at spec.Place, evidence []spec.Evidence, format string, args ...any) {
	m.found = append(m.found, finding(k, at, evidence, format, args...))
}

func finding(k spec.Kind, at spec.Place, evidence []spec.Evidence, format string, args ...any) spec.Finding {
	return spec.Finding{Kind: k, At: at, Evidence: evidence, Message: fmt.Sprintf(format, args...)}
}

// see gives one line of evidence.
func see(at spec.Place, format string, args ...any) []spec.Evidence {
	return []spec.Evidence{{At: at, Shows: fmt.Sprintf(format, args...)}}
}
