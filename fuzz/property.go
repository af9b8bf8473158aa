package fuzz

import (
	"fmt"
	"math/bits"

	"pgregory.net/rapid"

	"github.com/warpcheck/warpcheck/checker/choice"
)

// A Property draws a case from a source, and says what is wrong with it.
type Property func(choice.Source) error

// A Failure is a case that fails, and that no longer does if any choice is
// dropped or lowered.
type Failure struct {
	Seed    uint64 // the first that failed
	Choices []int  // a [choice.Tape] of these replays the case
	Err     error
}

func (f *Failure) Error() string {
	return fmt.Sprintf("%v\nseed %d, shrunk to the choices %v", f.Err, f.Seed, f.Choices)
}

func (f *Failure) Unwrap() error { return f.Err }

// Find tries the seeds from 0 to runs-1, and shrinks the first case that fails
// into a *[Failure].
func (p Property) Find(runs int) error {
	for seed := range uint64(max(runs, 0)) {
		if tape := (choice.Tape{More: choice.Seed(seed)}); p(&tape) != nil {
			least := choice.Shrink(tape.Choices, func(src choice.Source) bool { return p(src) != nil })
			return &Failure{seed, least, p(&choice.Tape{Choices: least})}
		}
	}
	return nil
}

// Rapid is the property as rapid.Check takes it.
func (p Property) Rapid(t *rapid.T) {
	// Drawn as one value, so that a failure prints its story and not every choice.
	run := rapid.Custom(func(t *rapid.T) outcome { return outcome{p(rapidSource{t})} })
	if got := run.Draw(t, "run"); got.err != nil {
		t.Fatal(got.err)
	}
}

type outcome struct{ err error }

func (outcome) GoString() string { return "below" }

type rapidSource struct{ t *rapid.T }

var bit = rapid.Bool()

// IntN draws bits, because rapid's integers lean towards 0 and would keep every run short.
func (s rapidSource) IntN(n int) int {
	v := 0
	for range max(bits.Len(uint(n-1)), 1) {
		if v <<= 1; bit.Draw(s.t, "") {
			v++
		}
	}
	return v % n
}
