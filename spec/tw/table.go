package tw

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

// A table holds the messages that are not yet settled. For a model checker it
// is sorted by ID, so that the same messages make the same value. Otherwise it
// is hashed. Rows leave in sweeps, which suits a plain index better than a map.
type table struct {
	rows []message
	// index finds rows by open addressing: it holds a row's number plus one.
	index []int32 `explore:"-"`
}

// search gives a message's row, or else the place for it in rows or in the index.
func (t *table) search(id ID) (int, bool) {
	if len(t.index) == 0 {
		return slices.BinarySearchFunc(t.rows, id, func(msg message, id ID) int { return cmp.Compare(msg.id, id) })
	}
	mask := len(t.index) - 1
	for slot := int(uint64(id)*0x9e3779b97f4a7c15>>33) & mask; ; slot = (slot + 1) & mask {
		switch row := int(t.index[slot]) - 1; {
		case row < 0:
			return slot, false
		case t.rows[row].id == id:
			return row, true
		}
	}
}

// find gives nil for an unknown ID. The result is good until the table changes.
func (t *table) find(id ID) *message {
	if i, ok := t.search(id); ok {
		return &t.rows[i]
	}
	return nil
}

// open finds the record's message, or adds it.
func (m *Monitor) open(r *Record) *message {
	t := &m.messages
	if !m.Finite && 2*len(t.rows) >= len(t.index) {
		t.index = make([]int32, 8<<bits.Len(uint(len(t.rows))))
		t.reindex()
	}
	i, ok := t.search(r.ID)
	switch {
	case ok:
	case m.Finite:
		t.rows = slices.Insert(t.rows, i, newMessage(r))
	default:
		t.rows = append(t.rows, newMessage(r))
		t.index[i], i = int32(len(t.rows)), len(t.rows)-1
	}
	return &t.rows[i]
}

// sweep removes the messages that are marked settled.
func (t *table) sweep() {
	kept := 0
	for i := range t.rows {
		msg := &t.rows[i]
		if msg.is(settled) {
			continue
		}
		if msg.sweeps++; msg.sweeps == 3 {
			msg.spelt = strings.Clone(msg.spelt) // or it would hold on to the buffer that it was read into
		}
		t.rows[kept] = *msg
		kept++
	}
	if len(t.index) > 0 {
		// Shrinking keeps the cost of clearing in step with the table.
		t.index = t.index[:min(len(t.index), 4<<bits.Len(uint(len(t.rows))))]
		clear(t.index)
	}
	t.rows = t.rows[:kept]
	t.reindex()
}

func (t *table) reindex() {
	for i := 0; i < len(t.rows) && len(t.index) > 0; i++ {
		slot, _ := t.search(t.rows[i].id)
		t.index[slot] = int32(i + 1)
	}
}
