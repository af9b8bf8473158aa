package claims

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A reading is a way to take the first paper's main loop:
//
//	while the simulation has not ended
//		queue the messages that have arrived
//		if the input queue has a message
//			take out the first, stamped t
//			if t < T: roll back
//			else: process it; T := t; save the state
//		else T := inf
//
// Rollback and annihilation are as in the paper's prose. Links are first-in first-out.
type reading uint8

const (
	printedLoop reading = iota + 1
	keptLoop            // a message that causes a rollback stays in the queue
	mendedLoop          // and it causes one unless it comes after the last event executed
)

// A looper is a process that runs the loop.
type looper struct {
	clock  spec.Time // T
	state  model.State[model.Trail]
	queue  []letter // not yet executed, in order
	events []event  // executed, in order
	sends  int      // undone or not, to name the next
}

type letter struct {
	model.Message
	id   tw.ID
	anti bool
}

type event struct {
	letter
	before model.State[model.Trail]
	sent   []letter
}

func (l letter) String() string {
	if l.anti {
		return fmt.Sprint("the anti-message stamped ", l.Time)
	}
	return fmt.Sprint("the message stamped ", l.Time)
}

// iterate goes once round a process's loop.
func (w *loopWorld) iterate(lp tw.LP) {
	p := &w.processes[lp]
	if len(p.queue) == 0 {
		p.clock = spec.Inf
		w.tell("%v has no message, and sets T to inf", lp)
		return
	}
	first := p.queue[0]
	stays := func(e event) bool { return e.Time < first.Time }
	late := first.Time < p.clock
	if w.reading == mendedLoop {
		stays = func(e event) bool { return e.Compare(first.Message) < 0 }
		late = len(p.events) > 0 && !stays(p.events[len(p.events)-1])
	}
	if !late || w.reading == printedLoop {
		p.queue = p.queue[1:]
	}
	switch {
	case late:
		w.tell("%v takes %v while T is %v, and rolls back", lp, first, p.clock)
		w.rollBack(lp, stays)
	case first.anti:
		w.tell("%v takes %v while T is %v, and does not roll back", lp, first, p.clock)
		w.observe(tw.Record{Op: tw.Annihilate, LP: lp, ID: first.id})
	default:
		w.tell("%v processes %v", lp, first)
		w.observe(tw.Record{Op: tw.Execute, LP: lp, ID: first.id, Time: first.Time, State: p.state.Digest()})
		after, effects := model.Execute(w.model, p.state, first.Message)
		e := event{letter: first, before: p.state, sent: w.name(effects.Sends)}
		p.state, p.events = after, append(p.events, e)
		for _, l := range e.sent {
			w.post(l)
		}
	}
	p.clock = first.Time
}

// rollBack undoes events, newest first, up to one that stays.
func (w *loopWorld) rollBack(lp tw.LP, stays func(event) bool) {
	p := &w.processes[lp]
	for last := len(p.events) - 1; last >= 0 && !stays(p.events[last]); last-- {
		e := p.events[last]
		p.state, p.events = e.before, p.events[:last]
		w.observe(tw.Record{Op: tw.Undo, LP: lp, ID: e.id})
		for _, l := range e.sent {
			l.anti = true
			w.observe(tw.Record{Op: tw.Cancel, LP: lp, ID: l.id})
			w.post(l)
		}
		w.enqueue(e.letter)
	}
}

// enqueue puts a letter in its receiver's queue, where it annihilates its opposite.
func (w *loopWorld) enqueue(l letter) {
	p := &w.processes[l.To]
	if k := slices.IndexFunc(p.queue, func(m letter) bool { return m.id == l.id }); k >= 0 {
		p.queue = slices.Delete(p.queue, k, k+1)
		w.observe(tw.Record{Op: tw.Annihilate, LP: l.To, ID: l.id})
		return
	}
	p.queue = append(p.queue, l)
	slices.SortFunc(p.queue, func(a, b letter) int { return cmp.Or(a.Compare(b.Message), cmp.Compare(a.id, b.id)) })
}
