package timewarp

import (
	"slices"
	"sort"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A Process is a logical process: a state and three queues.
type Process[S comparable] struct {
	State model.State[S]

	Input  []Event    // the input queue: messages in order, executed or not
	Output []Anti     // the output queue: the anti-message of each send, oldest first
	States []Saved[S] // the state queue, oldest first

	Executed  int // how many of Input are executed
	Committed int // how many of Input are committed
	Collected int // how many events fossil collection has dropped from before Input

	Early    []model.Message // anti-messages that came before their messages, in order
	Doubtful []Anti          // anti-messages that lazy cancellation holds back

	GVT       spec.Time // the last that this process adopted
	Algorithm Algorithm // its part of the GVT algorithm, or nil for the true GVT
	Paused    bool      // by that algorithm
}

// An Event is a message in an input queue, with its outcome once executed.
type Event struct {
	model.Message
	Outcome
}

// An Outcome is what an event holds back from the outside until it commits.
type Outcome struct{ Output, Failure string }

// An Anti is the anti-message of a send, and the event that made the send.
type Anti struct{ Message, Cause model.Message }

// LVT is local virtual time: the stamp of the next message, or infinity.
func (p *Process[S]) LVT() spec.Time {
	if p.Executed == len(p.Input) {
		return spec.Inf
	}
	return p.Input[p.Executed].Time
}

// execute handles the next message, without waiting to learn if that is safe.
func (p turn[S]) execute() {
	event := p.Input[p.Executed].Message
	p.did(tw.Execute, event)
	var effects model.Effects
	p.State, effects = model.Execute(p.kernel.Model, p.State, event)
	p.Input[p.Executed].Outcome = Outcome{effects.Output, effects.Failure}
	p.Executed++
	p.save()
	for _, m := range effects.Sends {
		p.Output = append(p.Output, Anti{m, event})
		if !p.keep(m) {
			p.did(tw.Send, m)
			p.transmit(Positive, m)
		}
	}
	p.cancelPassed()
}

// receive puts a message in the input queue. If it belongs before an executed
// event it is a straggler, and the process rolls back.
func (p turn[S]) receive(m model.Message) {
	p.did(tw.Receive, m)
	if i, found := slices.BinarySearchFunc(p.Early, m, model.Message.Compare); found {
		p.Early = slices.Delete(p.Early, i, i+1)
		p.did(tw.Annihilate, m)
		return
	}
	i := sort.Search(len(p.Input), func(i int) bool { return p.Input[i].Compare(m) > 0 })
	p.rollBack(i)
	p.Input = slices.Insert(p.Input, i, Event{Message: m})
}

// receiveAnti annihilates a message, after rolling it back if it was executed.
// If the message has yet to come, the anti-message waits for it.
func (p turn[S]) receiveAnti(m model.Message) {
	i, found := slices.BinarySearchFunc(p.Input, m, Event.Compare)
	if !found {
		i, _ = slices.BinarySearchFunc(p.Early, m, model.Message.Compare)
		p.Early = slices.Insert(p.Early, i, m)
		return
	}
	p.rollBack(i)
	p.Input = slices.Delete(p.Input, i, i+1)
	p.did(tw.Annihilate, m)
}

// rollBack undoes the events from Input[to] on, newest first, cancels what
// they sent, and restores the state before them. The anti-messages may roll
// their receivers back in turn.
func (p turn[S]) rollBack(to int) {
	if to >= p.Executed {
		return
	}
	for p.Executed > to {
		p.Executed--
		event := &p.Input[p.Executed]
		event.Outcome = Outcome{}
		p.did(tw.Undo, event.Message)
	}
	p.Committed = min(p.Committed, to) // only a wrong GVT makes this matter
	first := sort.Search(len(p.Output), func(i int) bool { return p.Output[i].Cause.Compare(p.Input[to].Message) >= 0 })
	if undone := p.Output[first:]; p.kernel.Options.Lazy {
		p.doubt(undone)
	} else {
		p.cancel(undone)
	}
	p.Output = p.Output[:first]
	p.restore()
}

// cancel releases anti-messages.
func (p turn[S]) cancel(antis []Anti) {
	for _, a := range antis {
		p.did(tw.Cancel, a.Message)
		p.transmit(Negative, a.Message)
	}
}
