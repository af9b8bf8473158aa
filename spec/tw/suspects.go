package tw

import (
	"cmp"
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// A suspect is a finding that counts only if its time proves to be below the
// end time, which a log gives last. Beyond it engines drop sends and leave
// cancellations unmatched.
type suspect struct {
	time    spec.Time
	kind    spec.Kind
	to      LP
	finding spec.Finding `explore:"-"`
}

func (m *Monitor) accuse(msg *message, k spec.Kind, at spec.Place, format string, args ...any) {
	evidence := m.story(msg)
	if rank := &m.ranks[max(0, m.home(msg.to))]; k == lost && rank.gvt > msg.time {
		evidence = append(evidence, rank.adoption()...)
	}
	m.suspects = append(m.suspects, suspect{msg.time, k, msg.to, finding(k, at, evidence, format, args...)})
}

// sortSuspects puts the earliest first, since it is the likeliest cause of the
// others, and differences from the sequential run last.
func (m *Monitor) sortSuspects() {
	rank := func(s suspect) int {
		if s.kind.Law == spec.TWSequential {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(m.suspects, func(a, b suspect) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.time, b.time)) })
}

// Beyond maxSuspects, so that memory is bounded, only a few of each kind are kept whole.
const (
	maxSuspects = 10_000
	fewSuspects = 32
)

// condense keeps the earliest suspects of each kind, which decide the verdict
// wherever the end time falls, and counts the others under the latest. Those
// that no final event has passed are likely beyond the end, and are left alone.
func (m *Monitor) condense() {
	type class struct {
		spec.Kind
		stranger bool
	}
	m.sortSuspects()
	kept, indices := m.suspects[:0], map[class][]int{}
	for _, s := range m.suspects {
		c := class{s.kind, m.toStranger(s)}
		if at := indices[c]; len(at) < fewSuspects {
			indices[c], kept = append(at, len(kept)), append(kept, s)
		} else if last := &kept[at[len(at)-1]]; s.time < m.latest {
			s.finding.Repeats += 1 + last.finding.Repeats
			*last = s
		} else {
			kept = append(kept, s)
		}
	}
	m.suspects = kept
}

// convict reports the suspects below a time.
func (m *Monitor) convict(below spec.Time) {
	if len(m.suspects) == 0 {
		return
	}
	m.sortSuspects()
	m.lookForStrangers(below)
	m.suspects = slices.DeleteFunc(m.suspects, func(s suspect) bool {
		if s.time >= below || s.kind.Law == spec.TWSequential && s.time >= m.Against.limit() {
			return false
		}
		if !m.strangers || s.kind != unsent && !m.toStranger(s) && s.kind.Law != spec.TWSequential {
			s.finding.Kind = s.kind // a model checker drops the rest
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
			to, from = to || m.toStranger(s), from || s.kind == unsent
		}
	}
	m.strangers = m.strangers || to && from
}

func (m *Monitor) toStranger(s suspect) bool {
	return s.kind.Law != spec.TWSequential && (int(s.to) >= len(m.processes) || m.processes[s.to].phase == absent)
}
