package timewarp

import (
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A Saved state is an entry of the state queue.
type Saved[S comparable] struct {
	State model.State[S]
	After int // how many events led to it, counted from the start of the run
}

// save adds the state to the state queue, if Checkpoint events have passed.
func (p turn[S]) save() {
	if now := p.Collected + p.Executed; now-p.lastSaved().After >= p.kernel.Options.Checkpoint {
		p.States = append(p.States, Saved[S]{p.State, now})
	}
}

// restore discards the states of undone events and returns to the last that
// is left. It then coasts forward: the events since that state are executed
// again in silence, for what they sent still stands.
func (p turn[S]) restore() {
	for p.lastSaved().After > p.Collected+p.Executed {
		p.States = p.States[:len(p.States)-1]
	}
	p.State = p.lastSaved().State
	for _, e := range p.Input[p.lastSaved().After-p.Collected : p.Executed] {
		p.did(tw.Coast, e.Message)
		p.State, _ = model.Execute(p.kernel.Model, p.State, e.Message)
	}
}

func (p *Process[S]) lastSaved() *Saved[S] { return &p.States[len(p.States)-1] }
