package fuzz

import (
	"fmt"
	"math/bits"
	"runtime/debug"

	"pgregory.net/rapid"

	"github.com/warpcheck/warpcheck/checker/choice"
)

// A Property draws a case from a source, and says what is wrong with it.
type Property func(choice.Source) error

// A Failure is a case that fails, and that no longer does if any choice is
// dropped or lowered.
type Failure struct {
	Seed    uint64 // the first that failed, if seeds were tried
	Choices []int  // a [choice.Tape] of these replays the case
	Err     error
}

func (f *Failure) Error() string {
	return fmt.Sprintf("%v\nshrunk to the choices %v", f.Err, f.Choices)
}

func (f *Failure) Unwrap() error { return f.Err }

// Try draws one case, and if it fails shrinks it into a *[Failure].
func (p Property) Try(src choice.Source) error {
	if f := p.try(src); f != nil {
		return f
	}
	return nil
}

// Find tries the seeds from 0 to runs-1, until one fails.
func (p Property) Find(runs int) error {
	for seed := range uint64(max(runs, 0)) {
		if f := p.try(choice.Seed(seed)); f != nil {
			f.Seed = seed
			return f
		}
	}
	return nil
}

func (p Property) try(src choice.Source) *Failure {
	tape := choice.Tape{More: src}
	first := p.run(&tape)
	if first == nil {
		return nil
	}
	least := choice.Shrink(tape.Choices, func(src choice.Source) bool { return p.run(src) != nil })
	err := p.run(&choice.Tape{Choices: least})
	if err == nil {
		err = fmt.Errorf("not deterministic: the same choices fail only at times (is there a map's order, a clock or a global variable?)\n%w", first)
	}
	return &Failure{Choices: least, Err: err}
}

// run makes a panic a failure, so that it is shrunk and can be replayed like any other.
func (p Property) run(src choice.Source) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return p(src)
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
