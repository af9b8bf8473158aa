package gvt_test

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/ref/gvt"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// The paper's example under each algorithm, taking the enabled steps in turn.
// The algorithms are verified in package simulation.
func Example() {
	for _, algorithm := range []func() timewarp.Algorithm{gvt.NewMattern, gvt.NewSamadi, gvt.NewBarrier} {
		fmt.Printf("%T:", algorithm())
		observe := func(a timewarp.Action) {
			if a.Op == tw.GVT && a.LP == 0 {
				fmt.Print(" ", a.GVT)
			}
		}
		k := timewarp.New(model.Paper(), timewarp.Options{GVT: algorithm}, observe)
		for turn := 0; !k.Done(); turn++ {
			steps := slices.Collect(k.Steps())
			k.Do(steps[turn%len(steps)], observe)
		}
		fmt.Println()
	}
	// Output:
	// *gvt.Mattern: 6 8 inf
	// *gvt.Samadi: 6 8 inf
	// *gvt.Barrier: 7 8 inf
}
