package galt

import "slices"

// Clone returns a manager in the same state, which goes its own way.
func (m *Manager) Clone() *Manager {
	c := &Manager{Algorithm: m.Algorithm, Federates: slices.Clone(m.Federates)}
	for i := range c.Federates {
		f := &c.Federates[i]
		f.Queue, f.Inbox = slices.Clone(f.Queue), slices.Clone(f.Inbox)
		f.Sent, f.Retracted = slices.Clone(f.Sent), slices.Clone(f.Retracted)
	}
	return c
}

// Sort puts the queue in order, which is still a heap. Queues that hold the same
// messages are then equal, as a model checker would have them.
func (q Queue) Sort() {
	for k := 1; k < len(q); k++ {
		for j := k; j > 0 && q[j].before(&q[j-1]); j-- {
			q[j], q[j-1] = q[j-1], q[j]
		}
	}
}
