// Package planted holds faults that are planted in the references, to show that
// the fuzzer and the model checker find them. Each goes in through an interface
// or a wrapper, or as a mutation of the source; the references know nothing of them.
package planted

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/fuzz"
	"github.com/warpcheck/warpcheck/spec"
)

// A Fault is a faulty system, and the law that it breaks.
type Fault struct {
	Name string
	Law  spec.Law
	// Shipped names a real system's report or fix of this kind of fault, if any.
	Shipped string
	// Fuzz makes one random run of a random system with the fault, and returns
	// what it broke and its number of steps.
	Fuzz func(choice.Source) (broken []spec.Finding, steps int)
	// Verify explores a small system with the fault.
	Verify func(context.Context, verify.Options) (*report.Report, error)

	mutant bool // Fuzz and Verify have the fault only in a program built from mutated source
}

// All lists every planted fault.
func All() []Fault { return slices.Concat(timeWarpFaults(), federationFaults()) }

// A Hunt is what it took to find a fault.
type Hunt struct {
	Runs        int           // until the fuzzer found it
	Fuzzing     time.Duration // with shrinking
	ShrunkSteps int
	Verifying   time.Duration
	Shortest    int    // steps of the model checker's counterexample
	Log         string // that counterexample's file, if a folder was given
}

const maxRuns = 200_000

// Hunt finds the fault with the fuzzer and with the model checker, which writes
// its counterexample under out unless that is empty. Only the fault's own law counts.
func (f Fault) Hunt(ctx context.Context, out string) (h Hunt, err error) {
	if f.mutant && os.Getenv(chosen) != f.Name {
		return f.huntMutant(ctx, out)
	}
	began := time.Now()
	var failure *fuzz.Failure
	if !errors.As(fuzz.Property(func(src choice.Source) error {
		broken, steps := f.Fuzz(src)
		if !slices.ContainsFunc(broken, func(b spec.Finding) bool { return b.Law == f.Law }) {
			return nil
		}
		h.ShrunkSteps = steps // the last run to fail is the shrunk one
		return errors.New(f.Name)
	}).Find(maxRuns), &failure) {
		return h, fmt.Errorf("%s: the fuzzer did not break %v in %d runs", f.Name, f.Law, maxRuns)
	}
	h.Runs, h.Fuzzing, began = int(failure.Seed)+1, time.Since(began), time.Now()

	r, err := f.Verify(ctx, verify.Options{Out: out})
	if err != nil {
		return h, fmt.Errorf("%s: %w", f.Name, err)
	}
	k := slices.IndexFunc(r.Findings, func(b report.Finding) bool { return b.Law == f.Law })
	if k < 0 {
		return h, fmt.Errorf("%s: the model checker did not break %v:\n%v", f.Name, f.Law, r)
	}
	h.Verifying, h.Log = time.Since(began), r.Findings[k].File
	for _, figure := range r.Figures {
		if figure.Name == "steps" {
			h.Shortest = int(figure.Value)
		}
	}
	return h, nil
}
