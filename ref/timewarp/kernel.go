// Package timewarp is the reference Time Warp kernel, after Jefferson's
// "Virtual Time" and Miao, Ding and Kong's account of it.
//
// A [Kernel] is a state and its enabled steps. Which step comes next is the
// caller's choice: a seed, a fuzzer, or a model checker trying them all.
//
// Read process.go for local control (the three queues, stragglers, rollback,
// annihilation) and global.go for global control (GVT and its duties). Then
// coasting.go, lazy.go and fossil.go each add one refinement, network.go is
// the links, and algorithm.go is the door for a distributed GVT algorithm.
package timewarp

import (
	"iter"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// Options choose among the variants of Time Warp. The zero value is the
// paper's: no end time, state saved after every event, aggressive
// cancellation, first-in first-out links, no flow control, and the true GVT.
type Options struct {
	End        spec.Time        // if not 0, events stamped End or later are not executed
	Checkpoint int              // state is saved after every so many events
	Lazy       bool             // lazy cancellation
	Reorder    bool             // a packet may overtake others on its link
	Window     spec.Time        // if not 0, how far beyond its GVT a process may execute
	GVT        func() Algorithm // makes one process's part of a distributed GVT algorithm
}

// A Kernel is a whole Time Warp system. Its fields are there to be read.
type Kernel[S comparable] struct {
	Model   model.Model[S] `explore:"-"`
	Options *Options       `explore:"-"`

	Processes []Process[S]
	Network   []Inbox // the packets in transit, by receiver
	Finished  int     // how many processes have seen GVT reach the end
}

// A Step is one atomic move of one process.
type Step struct {
	Kind   StepKind
	LP     tw.LP
	Packet int32 // of a Deliver: its index in Network[LP]
}

// A StepKind is what a Step does.
type StepKind uint8

// The kinds of step.
const (
	Execute    StepKind = iota // execute the next message of the input queue
	Deliver                    // take a packet from the network
	ComputeGVT                 // start the GVT algorithm; with none, process 0 gives all the true GVT
)

// An Action is one thing that a step did. Op is what a log would call it.
type Action struct {
	Op       tw.Op
	LP, To   tw.LP     // To is of a Post
	Packet             // of a Post; of the rest, only its Message
	State    tw.Digest // of an Execute or Coast: the state before the event
	Outcome            // of a Commit
	GVT, Was spec.Time // of a GVT: the new, and the process's last
}

// Actions that no log records.
const (
	Post        tw.Op = 128 + iota // a packet entered the network
	Collect                        // fossil collection dropped a message from an input queue
	CollectAnti                    // or an anti-message from an output queue
)

// New starts a model. Its first messages go straight to their input queues.
func New[S comparable](m model.Model[S], o Options, observe func(Action)) *Kernel[S] {
	if o.End == 0 {
		o.End = spec.Inf
	}
	n := m.Processes()
	k := &Kernel[S]{Model: m, Options: &o, Processes: make([]Process[S], n), Network: make([]Inbox, n)}
	for lp := range tw.LP(n) {
		p := k.turn(lp, observe)
		var first []model.Message
		p.State, first = model.Start(m, lp)
		p.States = []Saved[S]{{State: p.State}}
		if o.GVT != nil {
			p.Algorithm = o.GVT()
		}
		for _, msg := range first {
			p.did(tw.Send, msg)
			p.Output = append(p.Output, Anti{msg, model.Startup})
			k.turn(msg.To, observe).receive(msg)
		}
	}
	return k
}

// Done reports whether the run has ended. No step is enabled then.
func (k *Kernel[S]) Done() bool { return k.Finished == len(k.Processes) }

// Steps yields the enabled steps.
func (k *Kernel[S]) Steps() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		offer := func(s Step) bool { return !k.Enabled(s) || yield(s) }
		for lp := range tw.LP(len(k.Processes)) {
			if !offer(Step{Kind: Execute, LP: lp}) || !offer(Step{Kind: ComputeGVT, LP: lp}) {
				return
			}
			for i := range int32(len(k.Network[lp])) {
				if !offer(Step{Deliver, lp, i}) {
					return
				}
			}
		}
	}
}

// Enabled reports whether a step can be taken.
func (k *Kernel[S]) Enabled(s Step) bool {
	p := k.turn(s.LP, nil)
	switch {
	case k.Done():
		return false
	case s.Kind == Deliver:
		return k.Network[s.LP].deliverable(int(s.Packet), k.Options.Reorder)
	case p.finished():
		return false
	case s.Kind == Execute:
		return !p.Paused && p.LVT() < k.Options.End && p.inWindow()
	case p.Algorithm != nil:
		return p.Algorithm.Ready(p)
	}
	return s.LP == 0 && k.TrueGVT() > p.GVT
}

// Do takes an enabled step, and tells observe what it does.
func (k *Kernel[S]) Do(s Step, observe func(Action)) {
	p := k.turn(s.LP, observe)
	switch {
	case s.Kind == Execute:
		p.execute()
	case s.Kind == Deliver:
		p.deliver(k.Network[s.LP].take(int(s.Packet)))
	case p.Algorithm != nil:
		p.Algorithm.Start(p)
	default:
		gvt := k.TrueGVT()
		for lp := range tw.LP(len(k.Processes)) {
			k.turn(lp, observe).Adopt(gvt)
		}
	}
}

// A turn is a process while it takes a step.
type turn[S comparable] struct {
	*Process[S]
	lp      tw.LP
	kernel  *Kernel[S]
	observe func(Action)
}

func (k *Kernel[S]) turn(lp tw.LP, observe func(Action)) turn[S] {
	return turn[S]{&k.Processes[lp], lp, k, observe}
}

func (p turn[S]) did(op tw.Op, m model.Message) {
	a := Action{Op: op, LP: p.lp, Packet: Packet{Message: m}}
	if op == tw.Execute || op == tw.Coast {
		a.State = p.State.Digest()
	}
	p.observe(a)
}
