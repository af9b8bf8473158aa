package galt_test

import (
	"fmt"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec/hla"
)

func Example() {
	const a, b hla.Fed = 0, 1
	m := galt.New(galt.SlidingWindow{})
	for _, fed := range []hla.Fed{a, b} {
		m.Call(&hla.Record{Op: hla.Join, Fed: fed})
		m.Call(&hla.Record{Op: hla.EnableRegulation, Fed: fed, Lookahead: 0.5})
		m.Call(&hla.Record{Op: hla.EnableConstraint, Fed: fed})
	}
	m.Rest(nil)

	m.Call(&hla.Record{Op: hla.NMR, Fed: a, Time: 5})
	m.Call(&hla.Record{Op: hla.NMR, Fed: b, Time: 7})
	w := m.Window()
	fmt.Println("the window runs from", w.From, "to", w.Edge.Time)

	callbacks, _ := m.Rest(nil)
	for _, c := range callbacks {
		fmt.Println(hla.Names{}.Fed(c.Fed), c.Op, c.Time)
	}
	// Output:
	// the window runs from 5 to 5.5
	// A timeAdvanceGrant 5
}
