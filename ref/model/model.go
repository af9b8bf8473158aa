// Package model says what a simulation model is: processes that have a state
// and answer stamped messages with more of them. The sequential simulator and
// the Time Warp kernel run the same models through the same two functions,
// [Start] and [Execute], so they can differ only in when they call them.
package model

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A Model is the behaviour of processes whose state has type S. A state is
// saved by assignment, so S is a plain value without pointers, and it holds
// everything that changes, random generators included.
type Model[S comparable] interface {
	// Processes is the number of processes.
	Processes() int
	// Start gives a process's first state, and sends its first messages. It is
	// no event: what it prints is dropped, and a panic in it is not recovered.
	Start(lp tw.LP, out *Effects) S
	// Execute handles a message and gives the next state. An event that
	// returns an error, or panics, has no effect but its failure.
	Execute(state S, m Message, out *Effects) (S, error)
}

// A Message is identified by its content, so a re-execution that sends the
// same again sends an equal Message.
type Message struct {
	Time spec.Time
	Age  int32 // how many zero delays in a row led to it
	From tw.LP
	Seq  int32 // how many messages From had sent before, not counting those undone
	To   tw.LP
	Data int64
}

// Startup stands for the cause of the first messages. It precedes them all.
var Startup = Message{Age: -1}

// Compare is the one order of events, which both simulators share. Age puts a
// zero-delay child after its parent. From and Seq settle every other tie in a
// sequential run; the rest tells apart messages of different speculations.
func (m Message) Compare(n Message) int {
	if m.Time != n.Time {
		return cmp.Compare(m.Time, n.Time)
	}
	return cmp.Or(cmp.Compare(m.Age, n.Age), cmp.Compare(m.From, n.From), cmp.Compare(m.Seq, n.Seq),
		cmp.Compare(m.To, n.To), cmp.Compare(m.Data, n.Data))
}

// Key names the message alike in every run of its model.
func (m Message) Key() tw.Digest { return tw.Digest(m.From+1)<<32 | tw.Digest(m.Seq) }

// A State is all that a rollback restores.
type State[S comparable] struct {
	Model S
	Clock spec.Time // the stamp of the last event
	Sent  int32     // the Seq of the next message
}

// Digest stands for the state in a log, alike on every machine.
func (s State[S]) Digest() tw.Digest {
	var sum uint64
	if t, builtIn := any(s.Model).(Trail); builtIn {
		sum = t.Hash
	} else {
		h := fnv.New64a()
		_, _ = fmt.Fprintf(h, "%#v", s.Model)
		sum = h.Sum64()
	}
	return tw.Digest(Mix(sum, math.Float64bits(float64(s.Clock)), uint64(s.Sent)) | 1)
}

// Effects collect what an event does to the world outside its process.
type Effects struct {
	Sends   []Message
	Output  string
	Failure string // the text of the event's error, if it failed

	next      Message // what a send with zero delay would be
	processes int
}

// Send sends data to a process, stamped now or later.
func (e *Effects) Send(to tw.LP, time spec.Time, data int64) {
	if to < 0 || int(to) >= e.processes {
		panic(fmt.Sprintf("it sends to process %d of %d", to, e.processes))
	}
	if !(time >= e.next.Time && time < spec.Inf) {
		panic(fmt.Sprintf("at %v it sends a message stamped %v", e.next.Time, time))
	}
	m := e.next
	if time > m.Time {
		m.Time, m.Age = time, 0
	}
	m.To, m.Data = to, data
	e.Sends = append(e.Sends, m)
	e.next.Seq++
}

// Print writes output, which appears only if the event commits.
func (e *Effects) Print(text string) { e.Output += text }

// Start gives a process's first state and messages.
func Start[S comparable](m Model[S], lp tw.LP) (State[S], []Message) {
	out := Effects{next: Message{From: lp}, processes: m.Processes()}
	first := m.Start(lp, &out)
	return State[S]{Model: first, Sent: out.next.Seq}, out.Sends
}

// Execute gives the state after an event, and the event's effects. A panic is
// a failure like any other: speculation shows a handler states that its author
// knew to be impossible.
func Execute[S comparable](m Model[S], before State[S], event Message) (after State[S], out Effects) {
	after = before
	after.Clock = event.Time
	defer func() {
		if cause := recover(); cause != nil {
			out = Effects{Failure: fmt.Sprint("panic: ", cause)}
		}
	}()
	out.next = Message{Time: event.Time, Age: event.Age + 1, From: event.To, Seq: before.Sent}
	out.processes = m.Processes()
	next, err := m.Execute(before.Model, event, &out)
	if err != nil {
		return after, Effects{Failure: "error: " + err.Error()}
	}
	after.Model, after.Sent = next, out.next.Seq
	return after, out
}
