package planted_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/fuzz/planted"
	"github.com/warpcheck/warpcheck/spec"
)

func TestEveryFaultIsFound(t *testing.T) {
	if testing.Short() {
		t.Skip("it hunts dozens of faults, and compiles the mutants")
	}
	for _, f := range planted.All() {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			h, err := f.Hunt(t.Context(), t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			if h.ShrunkSteps > 60 {
				t.Errorf("the fuzzer's run was only shrunk to %d steps; the shortest has %d", h.ShrunkSteps, h.Shortest)
			}
			var options check.Options
			if f.Law == spec.TWSequential {
				options.Against = strings.TrimSuffix(h.Log, "jsonl") + "sequential.jsonl"
			}
			r, err := check.Paths([]string{h.Log}, options)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.ContainsFunc(r.Findings, func(b report.Finding) bool { return b.Law == f.Law }) {
				t.Errorf("check does not reject the counterexample for %v:\n%v", f.Law, r)
			}
		})
	}
}

func TestEveryLawHasAFault(t *testing.T) {
	for _, law := range spec.Laws("") {
		if !slices.ContainsFunc(planted.All(), func(f planted.Fault) bool { return f.Law == law }) {
			t.Errorf("no planted fault breaks %v", law)
		}
	}
}
