// Package sequential is the plain simulator: one queue, the least event first.
// What it does is what "right" means for Time Warp.
package sequential

import (
	"container/heap"
	"iter"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// An Event is a message executed.
type Event[S comparable] struct {
	model.Message
	Before model.State[S]
	model.Effects
}

// Run yields, in order, the events of a model that are stamped before end.
func Run[S comparable](m model.Model[S], end spec.Time) iter.Seq[Event[S]] {
	return func(yield func(Event[S]) bool) {
		var pending queue
		states := make([]model.State[S], m.Processes())
		for lp := range states {
			var first []model.Message
			states[lp], first = model.Start(m, tw.LP(lp))
			pending.add(first)
		}
		for len(pending) > 0 && pending[0].Time < end {
			next := heap.Pop(&pending).(model.Message)
			e := Event[S]{Message: next, Before: states[next.To]}
			states[next.To], e.Effects = model.Execute(m, e.Before, next)
			pending.add(e.Sends)
			if !yield(e) {
				return
			}
		}
	}
}

type queue []model.Message

func (q *queue) add(messages []model.Message) {
	for _, m := range messages {
		heap.Push(q, m)
	}
}

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].Compare(q[j]) < 0 }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(m any)        { *q = append(*q, m.(model.Message)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
