package verify_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/spec"
)

var falls = spec.Kind{Law: spec.TWGVTFloor, Name: "falls"}

// clock is a GVT that rises to 3, and then goes to last.
func clock(last int) verify.World[int, int] {
	return verify.World[int, int]{
		Name: "../clock",
		Model: explore.Model[int, int]{
			Start: func() *int { return new(int) },
			Steps: func(gvt *int, into []int) []int {
				if *gvt == 3 {
					return append(into, last)
				}
				return append(into, min(*gvt+1, 3))
			},
			Do: func(gvt *int, next int) error {
				if next < *gvt {
					return errors.New("GVT falls")
				}
				*gvt = next
				return nil
			},
			Covers: func(*int) uint64 { return 1 << spec.TWGVTFloor },
		},
		Laws:   []spec.Law{spec.TWGVTFloor, spec.TWOrder, spec.TWRestore},
		Skip:   map[spec.Law]string{spec.TWRestore: "a clock has no state"},
		Bounds: "GVT up to 3",
		Replay: func(c *explore.Counterexample[int]) (r verify.Replay, _ error) {
			for _, gvt := range c.Steps {
				r.Log = fmt.Appendf(r.Log, `{"op":"gvt","time":%d}`+"\n", gvt)
				r.Story = append(r.Story, fmt.Sprint("GVT becomes ", gvt))
			}
			r.Findings = []spec.Finding{{Kind: falls, At: spec.Line(0, len(c.Steps)), Message: c.Err.Error()}}
			return r, nil
		},
	}
}

func ExampleRun() {
	r, err := verify.Run(context.Background(), clock(3), verify.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Print(r)
	// Output:
	// states: 4
	// transitions: 4
	// depth: 3
	// chance that a fingerprint hid a state: 3e-19
	// note: bounds: GVT up to 3
	// checked: tw.gvt-floor
	// unchecked: tw.order (nothing in the run exercised it)
	// unchecked: tw.restore (a clock has no state)
	// holds (spec 1.0)
}

func TestACounterexampleIsALogInTheFolder(t *testing.T) {
	out := filepath.Join(t.TempDir(), "new")
	r, err := verify.Run(t.Context(), clock(2), verify.Options{Out: out})
	if err != nil || r.Verdict != report.Violated {
		t.Fatalf("got %v, %v", r, err)
	}
	f := r.Findings[0]
	log, err := os.ReadFile(f.File)
	if err != nil || f.File != filepath.Join(out, "clock-tw.gvt-floor-falls.jsonl") || f.Line.Line != 4 || len(f.Story) != 4 || !strings.HasSuffix(string(log), `"time":2}`+"\n") {
		t.Errorf("got %v\n%s%v", r, log, err)
	}
	r, err = verify.Run(t.Context(), clock(2), verify.Options{Out: f.File})
	if err != nil || r.Verdict != report.Violated || r.Findings[0].File != "" || !strings.Contains(r.String(), "could not be written") {
		t.Errorf("with a file for a folder got %v, %v", r, err)
	}
}

func TestWhatIsNoPass(t *testing.T) {
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	ignoring, _ := report.NewPolicy([]string{"tw.gvt-floor"}, nil)
	requiring, _ := report.NewPolicy(nil, []string{"tw.order"})
	empty, panicking := clock(3), clock(3)
	empty.Model.Sometimes = []explore.Property[int]{{Name: "four", Holds: func(gvt *int) bool { return *gvt == 4 }}}
	panicking.Model.Within = func(gvt *int) bool { return 1/(*gvt-2) < 9 }
	for want, c := range map[string]struct {
		ctx   context.Context
		world verify.World[int, int]
		verify.Options
	}{
		"interrupted":            {interrupted, clock(3), verify.Options{}},
		"memory limit":           {t.Context(), clock(3), verify.Options{Options: explore.Options{Memory: 1}}},
		`no run reaches "four"`:  {t.Context(), empty, verify.Options{}},
		"panic after 2 steps":    {t.Context(), panicking, verify.Options{}},
		"breaks no law in force": {t.Context(), clock(2), verify.Options{Policy: ignoring}},
		"tw.order is required":   {t.Context(), clock(3), verify.Options{Policy: requiring}},
	} {
		r, err := verify.Run(c.ctx, c.world, c.Options)
		if err != nil || r.Verdict != report.Inconclusive || !slices.ContainsFunc(r.Doubts, func(d string) bool { return strings.Contains(d, want) }) {
			t.Errorf("got %v, %v; want %q", r, err, want)
		}
	}
}
