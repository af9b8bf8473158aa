package hla_test

import (
	"fmt"

	"github.com/warpcheck/warpcheck/spec/hla"
)

// A flush is granted 10 while another federate may still send a message stamped 1.
func ExampleMonitor() {
	const a, b = 0, 1
	m := hla.NewMonitor(hla.Serial)
	for _, r := range []hla.Record{
		{Op: hla.Join, Fed: a}, {Op: hla.EnableRegulation, Fed: a, Lookahead: 1}, {Op: hla.RegulationEnabled, Fed: a},
		{Op: hla.Join, Fed: b}, {Op: hla.EnableConstraint, Fed: b}, {Op: hla.ConstraintEnabled, Fed: b},
		{Op: hla.FQR, Fed: b, Time: 10}, {Op: hla.Grant, Fed: b, Time: 10},
	} {
		for _, finding := range m.Observe(&r) {
			fmt.Println(finding)
		}
	}
	// Output:
	// hla.grant-safety/grant: A can still send 1 or later, but B may only receive 10 or later
}
