package tw

import (
	"errors"
	"fmt"

	"github.com/warpcheck/warpcheck/spec"
)

// A History is what each process executed in a sequential run. Its zero value
// is empty. Once complete, and if More is nil, many monitors may share it.
type History struct {
	// More, if set, is called when a monitor needs more of the run. It adds
	// records and reports whether there may be others. Events are then
	// forgotten once they have been compared.
	More func() bool

	processes []past
	keys      map[ID]Digest // of the messages not yet executed
	horizon   spec.Time
	begun     bool
	ended     bool
}

// A past is a process's events from the one numbered first.
type past struct {
	first  int
	events []step
	unused bool // the comparison is over, so events need not be kept
}

// A step is what two runs can have in common of an event.
type step struct {
	time       spec.Time
	key, state Digest
	at         spec.Place
}

// Add takes the next record of the sequential run.
func (h *History) Add(r *Record) error {
	switch r.Op {
	case Send:
		if h.keys == nil {
			h.keys = map[ID]Digest{}
		}
		if r.Key != 0 {
			h.keys[r.ID] = r.Key
		}
	case Execute:
		if uint32(r.LP) >= MaxProcesses {
			return fmt.Errorf("processes are numbered from 0 to %d", MaxProcesses-1)
		}
		if h.begun && r.Time < h.horizon || h.ended {
			return errors.New("this is not one sequential run: its events are not in timestamp order")
		}
		if p := h.of(r.LP); !p.unused {
			p.events = append(p.events, step{r.Time, h.keys[r.ID], r.State, r.At})
		}
		delete(h.keys, r.ID)
		h.horizon, h.begun = r.Time, true
	case End:
		h.horizon, h.begun, h.ended = r.Time, true, true
	case Undo:
		return errors.New("this is not a sequential run: it rolls back")
	}
	return nil
}

// Ended reports whether the run has its End record.
func (h *History) Ended() bool { return h.ended }

func (h *History) of(lp LP) *past {
	for int(lp) >= len(h.processes) {
		h.processes = append(h.processes, past{})
	}
	return &h.processes[lp]
}

// event gives a process's nth event. It reads on only as far as the time by,
// so that one process that strays does not bring the whole run into memory.
func (h *History) event(lp LP, n int, by spec.Time) (step, bool) {
	for {
		if int(lp) < len(h.processes) {
			if p := &h.processes[lp]; n-p.first < len(p.events) {
				if h.More != nil {
					p.events, p.first = p.events[n-p.first:], n
				}
				return p.events[n-p.first], true
			}
		}
		if h.More == nil || h.begun && h.horizon > by || !h.More() {
			return step{}, false
		}
	}
}

// limit is the time below which the history is complete, as far as it has been read.
func (h *History) limit() spec.Time {
	if !h.begun {
		return -spec.Inf
	}
	return h.horizon
}

// compare is tw.sequential: a process's final events are, one by one, those of
// the sequential run. After the first difference the rest say nothing more.
func (m *Monitor) compare(lp LP, e *event) {
	p := &m.processes[lp]
	if m.Against == nil || p.diverged {
		return
	}
	msg := m.messages.find(e.id)
	if msg == nil {
		msg = &message{trail: trail{spelt: "a message"}}
	}
	want, ok := m.Against.event(lp, p.compared, e.time)
	if ok && want.time == e.time && agree(want.key, msg.key) && agree(want.state, e.state) {
		m.Exercised.Add(spec.TWSequential)
		p.compared++
		return
	}
	there := see(want.at, "in the sequential run %s executes an event at %v", m.name(lp), want.time)
	switch {
	case !ok || want.time > e.time:
		m.diverge(lp, e.time, finding(extraEvent, e.at, nil, "%s commits %s at %v, an event that it does not have in the sequential run", m.name(lp), msg.name(), e.time))
	case want.time < e.time:
		m.diverge(lp, want.time, finding(missingEvent, e.at, there, "%s goes on to %s at %v without the event at %v that it has in the sequential run",
			m.name(lp), msg.name(), e.time, want.time))
	case !agree(want.key, msg.key):
		m.diverge(lp, e.time, finding(differentEvent, e.at, append(there, see(msg.sentAt, "%s is sent, with its key", msg.name())...),
			"%s commits %s at %v, where in the sequential run it takes another message with that stamp", m.name(lp), msg.name(), e.time))
	default:
		m.diverge(lp, e.time, finding(differentState, e.at, there, "%s commits %s at %v from another state than in the sequential run", m.name(lp), msg.name(), e.time))
	}
}

// compareRest looks, at the end, for events that only the sequential run has.
func (m *Monitor) compareRest(horizon spec.Time) {
	h := m.Against
	for more := h.More != nil; more && h.limit() < horizon; {
		more = h.More()
	}
	for i := range h.processes {
		lp, p := LP(i), process{}
		if i < len(m.processes) {
			p = m.processes[i]
		}
		if p.diverged {
			continue
		}
		if want, ok := h.event(lp, p.compared, -spec.Inf); ok {
			m.suspects = append(m.suspects, suspect{time: want.time, kind: missingEvent,
				finding: finding(missingEvent, want.at, nil, "%s executes an event at %v in the sequential run, and never commits it", m.name(lp), want.time)})
		}
	}
}

func (m *Monitor) diverge(lp LP, t spec.Time, f spec.Finding) {
	m.processes[lp].diverged = true
	m.suspects = append(m.suspects, suspect{time: t, kind: f.Kind, finding: f})
	if h := m.Against; h.More != nil {
		*h.of(lp) = past{unused: true}
	}
}

// agree compares digests, either of which may not have been logged.
func agree(a, b Digest) bool { return a == b || a == 0 || b == 0 }
