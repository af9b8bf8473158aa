package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
)

// An Assumption is something that a GVT algorithm relies on.
type Assumption int

// FIFO assumes that nothing overtakes on a link. Without it packets may.
const FIFO Assumption = 1

const gvtRuns = 5000

var (
	errNoAlgorithm = errors.New("no GVT algorithm is given")
	errEndless     = errors.New("the algorithm's states seem to be without end, so no search can pass it: " +
		"number rounds modulo something, and keep no running totals. If they are only many, call simulation.System.Verify")
)

// GVT fuzzes a GVT algorithm: it runs thousands of random simulations of up to
// five processes under every law, and shrinks the first that fails into a
// *[Failure]. The argument makes one process's part of the algorithm.
func GVT(algorithm func() timewarp.Algorithm, assumed ...Assumption) error {
	if algorithm == nil || algorithm() == nil {
		return errNoAlgorithm
	}
	return Property(func(src choice.Source) error {
		s := simulation.Random(src)
		s.GVT = ""
		return simulate(src, assume(s, assumed), algorithm)
	}).Find(gvtRuns)
}

// trialMemory is many times what the known algorithms need for any trial.
var trialMemory int64 = 64 << 20

// VerifyGVT explores every run of five small simulations under a GVT
// algorithm, with every law and liveness. It stops at the first that does not
// hold, with an error that wraps a *report.Failure and tells the shortest run
// that fails. An algorithm whose states are without end is inconclusive within
// seconds, unless a law breaks first. For other simulations, or more memory,
// call [simulation.System.Verify].
func VerifyGVT(ctx context.Context, algorithm func() timewarp.Algorithm, assumed ...Assumption) error {
	if algorithm == nil || algorithm() == nil {
		return errNoAlgorithm
	}
	var endless error
	for _, s := range gvtTrials() {
		s = assume(s, assumed)
		system, err := s.System()
		if err != nil {
			return err
		}
		system.GVT = algorithm
		r, err := system.Verify(ctx, "", verify.Options{Options: explore.Options{Memory: trialMemory}})
		if err == nil {
			err = r.Err()
		}
		if err == nil {
			continue
		}
		if err = fmt.Errorf("%w\n%s", err, spell(s)); !outOfMemory(r) {
			return err
		}
		endless = cmp.Or(endless, fmt.Errorf("%w\n%w", errEndless, err))
	}
	return endless
}

func outOfMemory(r *report.Report) bool {
	return r != nil && r.Verdict == report.Inconclusive &&
		slices.ContainsFunc(r.Doubts, func(doubt string) bool { return strings.Contains(doubt, explore.ErrMemory.Error()) })
}

func assume(s simulation.Scenario, assumed []Assumption) simulation.Scenario {
	if slices.Contains(assumed, FIFO) {
		s.Links = ""
	}
	return s
}

// gvtTrials set the traps that GVT algorithms are known to fall into, the smallest first.
func gvtTrials() []simulation.Scenario {
	type events = []simulation.Event
	on := func(event string, send ...string) simulation.Event { return simulation.Event{On: event, Send: send} }
	return []simulation.Scenario{
		// A message goes there and back, in transit at any moment of a round.
		{Processes: 2, Links: "reorder", Start: []string{"A@1"}, Events: events{on("A@1", "B@2"), on("B@2", "A@3")}},
		// Stragglers cross, in either direction, and anti-messages follow.
		{Processes: 2, Links: "reorder", Start: []string{"A@1", "B@3"}, Events: events{on("A@1", "B@2"), on("B@3", "A@4")}},
		{Processes: 2, Links: "reorder", Start: []string{"B@1", "A@3"}, Events: events{on("B@1", "A@2"), on("A@3", "B@4")}},
		// Stamps tie at GVT, a window waits for it, and an end time stops the run.
		{Processes: 2, Links: "reorder", Cancellation: "lazy", Checkpoint: 2, Window: new(spec.Time(1)), End: new(spec.Time(3)),
			Start: []string{"B@1", "A@2"}, Events: events{on("B@1", "A@1", "B@2"), on("A@2", "B@3")}},
		// Two processes talk behind the back of a third, and one of them twice.
		{Processes: 3, Links: "reorder", Start: []string{"C@1"}, Events: events{on("C@1", "B@2", "B@4"), on("B@2", "C@3")}},
	}
}
