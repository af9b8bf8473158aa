package fuzz_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/fuzz"
	"github.com/warpcheck/warpcheck/ref/gvt"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// Counting sends a token round the ring, which gathers the least LVT and counts
// the messages sent and received. If they balance, surely none is in transit?
type Counting struct {
	gvt.Rounds
	Balance int
}

func (c *Counting) Start(p timewarp.Port) {
	c.Running = true
	p.Signal(gvt.Next(p), timewarp.Signal{Kind: "token", Time: spec.Inf})
}

func (c *Counting) Send(timewarp.Port, tw.LP, spec.Time) timewarp.Signal {
	c.Balance++
	return timewarp.Signal{}
}

func (c *Counting) Receive(timewarp.Port, tw.LP, spec.Time, timewarp.Signal) { c.Balance-- }

func (c *Counting) Control(p timewarp.Port, _ tw.LP, s timewarp.Signal) {
	if s.Kind == gvt.Result {
		c.Relay(p, s)
		return
	}
	s.Count += c.Balance
	s.Time = min(s.Time, p.LVT())
	switch {
	case p.Self() != 0:
		p.Signal(gvt.Next(p), s)
	case s.Count == 0:
		c.Announce(p, s.Time)
	default:
		c.Running = false // try again
	}
}

// Careful is Counting, but a process that has received anything since the
// token last came by holds GVT where it is.
type Careful struct {
	Counting
	Received bool
}

func (c *Careful) Receive(p timewarp.Port, from tw.LP, stamp spec.Time, s timewarp.Signal) {
	c.Received = true
	c.Counting.Receive(p, from, stamp, s)
}

func (c *Careful) Control(p timewarp.Port, from tw.LP, s timewarp.Signal) {
	if s.Kind == "token" && c.Received {
		s.Time, c.Received = p.Adopted(), false
	}
	c.Counting.Control(p, from, s)
}

// A plausible GVT algorithm, its counterexample, the fix and the pass.
func ExampleVerifyGVT() {
	ctx := context.Background()

	counting := func() timewarp.Algorithm { return new(Counting) }
	if failure, ok := errors.AsType[*report.Failure](fuzz.VerifyGVT(ctx, counting)); ok {
		first := failure.Findings[0]
		for i, step := range first.Story {
			fmt.Printf("%d. %s\n", i+1, step)
		}
		fmt.Printf("%v: %s\n", first.Law, first.Message)
	}

	careful := func() timewarp.Algorithm { return new(Careful) }
	fmt.Println("fuzzed:", fuzz.GVT(careful))
	fmt.Println("verified:", fuzz.VerifyGVT(ctx, careful))
	// Output:
	// 1. A executes 1, sends B@2.
	// 2. A starts on GVT, signals token(time inf) to B.
	// 3. B receives token(time inf) from A, signals token(time 3) to A.
	// 4. B executes 3, sends A@4.
	// 5. A receives 4 from B.
	// 6. A receives token(time 3) from B, adopts GVT 3, commits 1, signals gvt(time 3) to B.
	// tw.delivery: m3, from A to B and stamped 2, is lost: the run has passed its time and it does not stand executed
	// fuzzed: <nil>
	// verified: <nil>
}
