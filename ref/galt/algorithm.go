package galt

import (
	"fmt"
	"strings"

	"github.com/warpcheck/warpcheck/spec"
)

// An Algorithm works out output times. One that is too high lets a message
// into somebody's past; one that is too low makes federates wait, perhaps for ever.
type Algorithm interface {
	// Output is the output time of a regulating federate. It depends on j alone
	// and changes nothing, for the model checker calls it from several goroutines.
	Output(j *Federate) spec.Bound
	// StoresGALT reports whether Output reads j.GALT. If so, the manager stores it
	// when j begins to listen, and brings it up to date in [Update] steps.
	StoresGALT() bool
}

// Conventional holds a listening federate's output time down to its own GALT,
// since a message may arrive that early. Two that listen hold each other for ever.
type Conventional struct{}

// Output implements Algorithm.
func (Conventional) Output(j *Federate) spec.Bound {
	if j.Listening() {
		return j.ELT().Min(j.GALT)
	}
	return j.ELT()
}

// StoresGALT implements Algorithm.
func (Conventional) StoresGALT() bool { return true }

// NullMessage adds the lookahead to that GALT, as Chandy, Misra and Bryant do.
// Output times creep up by one lookahead a round, and not at all on a cycle of
// zero lookaheads.
type NullMessage struct{}

// Output implements Algorithm.
func (NullMessage) Output(j *Federate) spec.Bound {
	if j.Listening() {
		return j.ELTGiven(j.GALT)
	}
	return j.ELT()
}

// StoresGALT implements Algorithm.
func (NullMessage) StoresGALT() bool { return true }

// SlidingWindow ignores messages that have not been sent: whoever may send one
// already bounds everybody's GALT. So it never deadlocks.
type SlidingWindow struct{}

// Output implements Algorithm.
func (SlidingWindow) Output(j *Federate) spec.Bound { return j.ELT() }

// StoresGALT implements Algorithm.
func (SlidingWindow) StoresGALT() bool { return false }

// Names lists the built-in algorithms, the default first.
func Names() []string { return []string{"window", "conventional", "null-message"} }

// Named finds a built-in algorithm. The empty name gives the default.
func Named(name string) (Algorithm, error) {
	switch strings.ToLower(name) {
	case "window", "":
		return SlidingWindow{}, nil
	case "conventional":
		return Conventional{}, nil
	case "null-message":
		return NullMessage{}, nil
	}
	return nil, fmt.Errorf("no GALT algorithm is called %q; choose from %s", name, strings.Join(Names(), ", "))
}
