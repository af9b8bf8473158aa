// Package explore is an explicit-state model checker for any system written in
// Go. It visits every reachable state, breadth first and in parallel, and
// gives either a pass or the shortest run that fails. The result is the same
// on every run and for any number of workers.
//
// A state is an ordinary Go value. Package
// [github.com/warpcheck/warpcheck/checker/explore/state] says which of its
// fields count.
package explore

import (
	"errors"
	"fmt"
	"time"
)

// A Model is a system with states S and steps A. Start, Steps and Do are
// required. Its functions are called from several goroutines, each on a state
// of its own, and only Do, End and Symmetry.Swap may change the state.
type Model[S, A any] struct {
	// Start builds the initial state, afresh on every call.
	Start func() *S
	// Steps appends the enabled steps, in an order that the state determines.
	Steps func(s *S, into []A) []A
	// Do takes a step. An error is a fault of that step.
	Do func(s *S, step A) error

	// Invariant judges every state.
	Invariant func(s *S) error
	// End judges a state with no steps, and returns nil for a proper end.
	// Without it every such state is a deadlock.
	End func(s *S) error
	// Sometimes must each hold in some state, or the pass would be empty.
	Sometimes []Property[S]
	// Covers is called after every Do and End, and Result.Covered is the union
	// of its bits. It may read fields that are not state.
	Covers func(s *S) uint64

	// Eventually must each hold again and again in every fair run, and in the
	// last state of one that stops. "A request is answered" is "none waits".
	Eventually []Property[S]
	// Fair gives the step's class, from 0 to 63, or Unfair. The fairness is
	// weak: a class that stays enabled is taken in the end. Without Fair all
	// steps are of one class, so that a run only has to keep going.
	Fair func(s *S, step A) int

	// Within bounds the search. A state outside it is judged but not expanded.
	Within func(s *S) bool
	// Symmetry declares processes interchangeable. It goes unused if there is
	// an Eventually, since a cycle through renamed states says nothing of which
	// process was starved.
	Symmetry *Symmetry[S]
}

// Unfair is the class of a step that no run is obliged to take.
const Unfair = -1

// A Property is a named condition on states.
type Property[S any] struct {
	Name  string
	Holds func(s *S) bool
}

// Options limit a search and watch it. The zero Options are right for most.
type Options struct {
	Workers int           // by default one for each processor
	Time    time.Duration // by default no limit
	Memory  int64         // bytes; by default a third of the machine's or the container's
	// Exact keeps whole states, where the default keeps 64-bit fingerprints.
	Exact bool
	// Progress is called a few times a second, on the goroutine of Check.
	Progress func(Stats)
}

// Stats say how much a search has covered.
type Stats struct {
	States      int64 // distinct states found
	Waiting     int64 // those of them not yet judged
	Transitions int64
	Depth       int   // steps to the last state judged; all nearer ones have been
	Cut         int64 // states outside Model.Within
	Memory      int64 // bytes
	Elapsed     time.Duration
}

// A Result is the outcome of a search. It is a pass if Err is nil.
type Result[A any] struct {
	Stats
	// Counterexample is a failing run, or nil.
	Counterexample *Counterexample[A]
	// Stopped is ErrTime, ErrMemory or the context's error if the search gave
	// up. With no counterexample it is then inconclusive.
	Stopped error
	// Unmet names the Sometimes properties that held in no state judged.
	Unmet []string
	// Covered is the union of what Model.Covers returned.
	Covered uint64
	// Collision estimates the chance that two states shared a fingerprint, so
	// that one went unexplored. It is 0 for an exact search.
	Collision float64
	// Symmetric says whether States counts classes of symmetric states.
	Symmetric bool
}

// The limits that stop a search.
var (
	ErrTime   = errors.New("the time limit was reached")
	ErrMemory = errors.New("the memory limit was reached")
)

// Err is nil for a pass, and otherwise says why this is none.
func (r *Result[A]) Err() error {
	switch {
	case r.Counterexample != nil:
		return r.Counterexample
	case r.Stopped != nil:
		return fmt.Errorf("inconclusive after %d states, at depth %d: %w", r.States, r.Depth, r.Stopped)
	case len(r.Unmet) > 0:
		return fmt.Errorf("in none of %d states: %q", r.States, r.Unmet)
	}
	return nil
}

// A Failure is a way in which a run fails.
type Failure string

// The failures, each with the part of the Model that reports it.
const (
	Fault    Failure = "fault"            // Do, in the last step
	Broken   Failure = "broken invariant" // Invariant, in the last state
	Deadlock Failure = "deadlock"         // End, in the last state
	Livelock Failure = "livelock"         // Eventually
	Panic    Failure = "panic"            // any function, in the last step or state
)

// A Counterexample is a run from Start that fails. No run fails in fewer
// steps; of a livelock, no fair loop is reached in fewer.
type Counterexample[A any] struct {
	Failure Failure
	Steps   []A
	// Loop follows Steps in a livelock, and repeats for ever. If it is empty,
	// the run may fairly stop after Steps.
	Loop []A
	// Property names the Eventually property of a livelock.
	Property string
	// Err is what the model returned, or the panic with its stack.
	Err error
}

func (c *Counterexample[A]) Error() string {
	text := fmt.Sprintf("%s: %v%s", c.Failure, c.Err, list(c.Steps, 1))
	if len(c.Loop) > 0 {
		text += "\nand then for ever:" + list(c.Loop, len(c.Steps)+1)
	}
	return text
}

func (c *Counterexample[A]) Unwrap() error { return c.Err }

func list[A any](steps []A, first int) string {
	var text []byte
	for i, step := range steps {
		text = fmt.Appendf(text, "\n%3d. %v", first+i, step)
	}
	return string(text)
}
