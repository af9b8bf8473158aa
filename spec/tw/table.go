package tw

import (
	"cmp"
	"slices"
)

// A table holds the messages that are not yet settled. While it is small it is
// sorted by ID, so that the same messages make the same value and a model
// checker knows a state again. Once it has grown it has an index.
type table struct {
	rows  []message
	index map[ID]int32
}

const smallTable = 32

func (t *table) search(id ID) (int, bool) {
	return slices.BinarySearchFunc(t.rows, id, func(msg message, id ID) int { return cmp.Compare(msg.id, id) })
}

// find gives nil for an unknown ID. The result is good until the table changes.
func (t *table) find(id ID) *message {
	if t.index != nil {
		if i, ok := t.index[id]; ok {
			return &t.rows[i]
		}
	} else if i, ok := t.search(id); ok {
		return &t.rows[i]
	}
	return nil
}

// open finds the record's message, or adds it.
func (t *table) open(r *Record) *message {
	if msg := t.find(r.ID); msg != nil {
		return msg
	}
	if t.index == nil && len(t.rows) == smallTable {
		t.index = map[ID]int32{}
		t.reindex()
	}
	i := len(t.rows)
	if t.index == nil {
		i, _ = t.search(r.ID)
	} else {
		t.index[r.ID] = int32(i)
	}
	t.rows = slices.Insert(t.rows, i, newMessage(r))
	return &t.rows[i]
}

// sweep removes the messages that are marked settled.
func (t *table) sweep() {
	t.rows = slices.DeleteFunc(t.rows, func(msg message) bool { return msg.is(settled) })
	if t.index != nil {
		clear(t.index)
		t.reindex()
	}
}

func (t *table) reindex() {
	for i := range t.rows {
		t.index[t.rows[i].id] = int32(i)
	}
}
