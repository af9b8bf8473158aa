package galt

import (
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A Message is one message in a queue.
type Message struct {
	Time    spec.Time
	ID      hla.ID
	Untimed bool
	To      []hla.Fed // its receivers, in its sender's copy only; never changed in place
}

func (a *Message) before(b *Message) bool { return a.Time < b.Time || a.Time == b.Time && a.ID < b.ID }

// A Queue is a binary heap of messages, the least stamp first.
type Queue []Message

// Next is the least stamp, and spec.Inf if the queue is empty.
func (q Queue) Next() spec.Time {
	if len(q) == 0 {
		return spec.Inf
	}
	return q[0].Time
}

// Push adds a message.
func (q *Queue) Push(msg Message) {
	*q = append(*q, msg)
	q.up(len(*q) - 1)
}

// Pop removes the message with the least stamp.
func (q *Queue) Pop() Message { return q.remove(0) }

func (q *Queue) remove(k int) Message {
	h, last := *q, len(*q)-1
	msg := h[k]
	h[k], *q = h[last], h[:last]
	h[last] = Message{}
	if k < last {
		q.down(k)
		q.up(k)
	}
	return msg
}

func (q Queue) up(k int) {
	for parent := (k - 1) / 2; k > 0 && q[k].before(&q[parent]); k, parent = parent, (parent-1)/2 {
		q[k], q[parent] = q[parent], q[k]
	}
}

func (q Queue) down(k int) {
	for child := 2*k + 1; child < len(q); k, child = child, 2*child+1 {
		if child+1 < len(q) && q[child+1].before(&q[child]) {
			child++
		}
		if !q[child].before(&q[k]) {
			return
		}
		q[k], q[child] = q[child], q[k]
	}
}
