package linear_test

import (
	"fmt"
	"time"

	"github.com/warpcheck/warpcheck/checker/linear"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// B's grant is safe only once A has resigned. It may overlap that call, and may not precede it.
func ExampleCheck() {
	const a, b = 0, 1
	for _, resigns := range []int64{8, 10} {
		records := []hla.Record{
			{Fed: a, Op: hla.Join, Began: 1, Ended: 1},
			{Fed: a, Op: hla.EnableRegulation, Lookahead: 1, Began: 2, Ended: 2},
			{Fed: a, Op: hla.RegulationEnabled, Began: 3, Ended: 3},
			{Fed: a, Op: hla.Resign, Began: resigns, Ended: 11},
			{Fed: b, Op: hla.Join, Began: 4, Ended: 4},
			{Fed: b, Op: hla.EnableConstraint, Began: 5, Ended: 5},
			{Fed: b, Op: hla.ConstraintEnabled, Began: 6, Ended: 6},
			{Fed: b, Op: hla.TAR, Time: 5, Began: 7, Ended: 7},
			{Fed: b, Op: hla.Grant, Time: 5, Began: 9, Ended: 9},
		}
		excuseNothing := func(*hla.Record, spec.Finding) bool { return false }
		switch result := linear.Check(records, hla.Names{}, time.Minute, excuseNothing); {
		case result.TimedOut:
			fmt.Println("inconclusive")
		case result.Rejection != nil:
			fmt.Println("no order satisfies", result.Rejection.Law)
		default:
			fmt.Println("linearizable")
		}
	}
	// Output:
	// linearizable
	// no order satisfies hla.grant-safety
}
