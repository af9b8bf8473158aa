package federation

import (
	"context"
	"fmt"
	"strings"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
)

// Verify judges every interleaving of the federates' calls and the time
// manager's steps. The name begins that of a counterexample's file.
func (s Scenario) Verify(ctx context.Context, name string, o verify.Options) (*report.Report, error) {
	p, err := s.explorable()
	if err != nil {
		return nil, err
	}
	// Only a step that gives no callback and moves nothing along a link can be taken for ever.
	m := mode{judged: true, policy: o.Policy, liveness: p.algorithm.StoresGALT() || p.wrap != nil}
	w := verify.World[World, Action]{
		Name: name, Model: p.model(m), Laws: spec.Laws("hla."), Bounds: p.bounds(),
		Replay: func(c *explore.Counterexample[Action]) (verify.Replay, error) {
			if c.Failure == explore.Livelock {
				return p.replay(c.Steps, c.Loop, m, errRestless).Replay, nil
			}
			return p.replay(c.Steps, nil, m, c.Err).Replay, nil
		},
	}
	w.Fairness = "the time manager takes its steps and links deliver; no federate has to call"
	if m.liveness {
		w.Fairness = "each federate's steps, and each link's, are taken if they stay enabled; no federate has to call"
	}
	return verify.Run(ctx, w, o)
}

// Search looks for the shortest run to a state of the time manager in which
// invariant fails, and gives nil if there is none. No law is judged. The
// invariant is called from several goroutines; it must not change the manager,
// and must treat federates that are alike in the same way. A search that stops
// early is an error.
func (s Scenario) Search(ctx context.Context, invariant func(*galt.Manager) error, o explore.Options) (*Counterexample, explore.Stats, error) {
	p, err := s.explorable()
	if err != nil {
		return nil, explore.Stats{}, err
	}
	model := p.model(mode{})
	model.Invariant = func(w *World) error { return invariant(&w.Manager) }
	result, err := explore.Check(ctx, model, o)
	if err != nil {
		return nil, explore.Stats{}, err
	}
	if c := result.Counterexample; c != nil && c.Failure == explore.Broken {
		found := p.replay(c.Steps, nil, mode{}, c.Err)
		found.Err = invariant(found.Manager) // in the names of this run
		return found, result.Stats, nil
	}
	return nil, result.Stats, result.Err()
}

func (s Scenario) explorable() (*plan, error) {
	p, err := s.plan()
	if err == nil && len(p.roles) > MaxExplored {
		return nil, fmt.Errorf("%d federates have too many interleavings to explore; the limit is %d", len(p.roles), MaxExplored)
	}
	return p, err
}

func (p *plan) model(m mode) explore.Model[World, Action] {
	model := explore.Model[World, Action]{
		Start:     func() *World { return p.start(m) },
		Steps:     (*World).actions,
		Do:        (*World).explore,
		Invariant: func(w *World) error { return w.broken }, // what the start broke
		End:       func(*World) error { return nil },        // the law of progress has judged those who wait
		Covers:    func(w *World) uint64 { return uint64(w.Monitor.Exercised) },
		Symmetry:  p.symmetry(),
	}
	if m.liveness {
		model.Eventually = []explore.Property[World]{{
			Name:  "the time manager rests unless it is called",
			Holds: func(w *World) bool { return w.called || w.AtRest() },
		}}
		model.Fair = p.class
	}
	return model
}

// explore takes an action, and forgets the order in which each queue was filled
// if nothing can depend on it.
func (w *World) explore(a Action) error {
	err := w.do(a)
	for i := 0; i < len(w.Manager.Federates) && !w.foreign; i++ {
		w.Manager.Federates[i].Queue.Sort()
	}
	return err
}

// class gives each federate's steps, and each link's, a class of fairness.
func (p *plan) class(_ *World, a Action) int {
	link := 0
	switch {
	case a.Op != 0:
		return explore.Unfair
	case a.Kind == galt.Forward:
		link = 1
	case a.Kind == galt.Return:
		link = 2
	case a.Kind == galt.Arrive:
		link = 1 + int(a.other)
	}
	return (link*len(p.roles) + int(a.Fed)) % 64
}

func (p *plan) bounds() string {
	text := report.Count(len(p.roles), "federate")
	o := p.open
	if o == nil {
		return text + ", following their scripts"
	}
	var calls []string
	for _, op := range o.ops {
		calls = append(calls, op.Short())
	}
	if len(calls) == len(Calls(p.network)) {
		calls = []string{"anything"}
	}
	text += fmt.Sprintf(" calling %s; times from 0 to %v in steps of %v; at most %s on the way to each",
		strings.Join(calls, ", "), o.Horizon, o.Step, report.Count(o.Messages, "message"))
	if p.retracts {
		text += ", and from each in all"
	} else if p.foreign && p.sendsOpenly() {
		text += ", with no id and so not kept for retraction"
	}
	if p.network == Remote {
		text += fmt.Sprintf("; at most %s in flight from each", report.Count(o.InFlight, "call"))
	}
	return text
}
