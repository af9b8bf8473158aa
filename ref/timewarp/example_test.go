package timewarp_test

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// The paper's example, by a caller who executes whenever it can, and so is
// caught out by the message stamped 6.
func Example() {
	observe := func(a timewarp.Action) {
		if a.Op == tw.Undo || a.Op == tw.Cancel {
			fmt.Println(a.LP, a.Op, a.Message.Time)
		}
	}
	k := timewarp.New(model.Paper(), timewarp.Options{}, observe)
	for !k.Done() {
		k.Do(slices.MinFunc(slices.Collect(k.Steps()), func(s, t timewarp.Step) int { return int(s.Kind) - int(t.Kind) }), observe)
	}
	fmt.Println("GVT", k.Processes[0].GVT)
	// Output:
	// B undo 9
	// B undo 7
	// B cancel 8
	// C undo 8
	// GVT inf
}
