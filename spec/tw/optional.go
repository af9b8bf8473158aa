package tw

import (
	"cmp"
	"slices"
	"strings"
)

// ops is a set of optional ops. Such a line is missed only in a rank that has
// others, wherever in its log they come.
type ops uint16

func (s ops) has(op Op) bool { return s&(1<<op) != 0 }

// logs notes that a record's rank shows its op.
func (m *Monitor) logs(r *Record) {
	m.logged |= 1 << r.Op
	m.ranks[r.Rank].logged |= 1 << r.Op
}

// home gives the rank that runs a process, or -1 if that is not known yet.
func (m *Monitor) home(lp LP) int32 {
	if int(lp) < len(m.processes) && m.processes[lp].homed {
		return m.processes[lp].rank
	}
	return -1
}

// loggedAt gives the optional ops of a process's rank, or of all ranks if that is unknown.
func (m *Monitor) loggedAt(lp LP) ops {
	if home := m.home(lp); home >= 0 {
		return m.ranks[home].logged
	}
	return m.logged
}

// excuse lets a message lack a Cancel or an Annihilate in a rank that has shown
// none so far. The earliest such message is kept, in case the rank shows one later.
func (m *Monitor) excuse(msg *message, lacks Op, at LP) {
	if m.excused == nil {
		m.excused = make([]message, 2*(len(m.ranks)+1))
	}
	if earliest := &m.excused[2*(m.home(at)+1)+int32(lacks-Cancel)]; !earliest.is(sent) || msg.time < earliest.time {
		*earliest = *msg
		earliest.spelt = strings.Clone(msg.spelt)
	}
}

// reconsider judges the excused messages once all records are known.
func (m *Monitor) reconsider() {
	excused := slices.DeleteFunc(m.excused, func(msg message) bool { return !msg.is(sent) })
	m.excused = nil
	slices.SortFunc(excused, func(a, b message) int { return cmp.Compare(a.id, b.id) })
	for _, msg := range slices.Compact(excused) {
		m.pairLogged(&msg)
	}
}
