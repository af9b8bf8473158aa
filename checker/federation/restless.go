package federation

import (
	"slices"

	"github.com/warpcheck/warpcheck/checker/explore/state"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A time manager can be busy for ever and answer nobody. No callback is then
// due, so the log says quiet, and the law of progress judges those who wait.

// probe is how many steps of a creep towards infinity stand for all of them.
const probe = 1 << 10

// wantsInfinity reports whether some federate listens, and no regulating one has
// a finite time to reach.
func (w *World) wantsInfinity() (listening bool) {
	for i := range w.Manager.Federates {
		f := &w.Manager.Federates[i]
		if f.Regulating() && f.Want() < spec.Inf {
			return false
		}
		listening = listening || f.Listening()
	}
	return listening
}

// restless reports whether the time manager, left alone and serving the federates
// in turn, would never rest and never call back: it comes round to a state that it
// has been in, or creeps towards infinity.
func (w *World) restless() bool {
	c := state.Clone(w)
	c.harness = new(harness)
	c.connect()
	type visit struct {
		state string
		last  hla.Fed
	}
	seen, last := map[visit]bool{}, hla.Fed(-1)
	for range probe {
		v := visit{state.Key(c), last}
		if c.AtRest() || slices.ContainsFunc(c.steps, func(s galt.Step) bool { return s.Kind != galt.Update && s.Kind != galt.Arrive }) {
			return false // some other step leads on
		}
		if seen[v] {
			return true
		}
		next := c.steps[max(0, slices.IndexFunc(c.steps, func(s galt.Step) bool { return s.Fed > last }))]
		if seen[v], last = true, next.Fed; len(c.rti.Take(next, nil)) > 0 {
			return false
		}
	}
	return w.wantsInfinity()
}
