package simulation

import (
	"slices"

	"github.com/warpcheck/warpcheck/checker/explore/state"
	"github.com/warpcheck/warpcheck/ref/timewarp"
)

// A shadow is a real world that takes a row's steps for as long as they are one
// run from the start, as in the model checker's audit. That compares rows with
// rows, which share their moves, and by itself would never see the user's code.
type shadow[S comparable] struct {
	world   *world[S]
	numbers []uint32 // the row that it stands for
}

const errAstray = state.Error("a real run differs from the one explored (does its GVT algorithm or model use " +
	"a field tagged `explore:\"-\"`, two ways to the same data, a map's order or a global variable?)")

func (r *row[S]) doShadowed(step timewarp.Step) error {
	w := r.shadow.world
	r.shadow.world = nil
	if !slices.Equal(r.numbers, r.shadow.numbers) {
		return r.do(step)
	}
	err := r.do(step)
	if failed := r.search.do(w, step) != nil; failed != (err != nil) {
		panic(errAstray)
	} else if failed {
		return err
	}
	if !state.Equal(w, r.unfold()) || !slices.Equal(slices.Collect(w.Steps()), r.steps(nil)) {
		panic(errAstray)
	}
	r.shadow = shadow[S]{w, append(r.shadow.numbers[:0], r.numbers...)}
	return nil
}
