package simulation_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/spec"
)

func straggler() simulation.Scenario {
	return simulation.Scenario{
		Processes: 3,
		Start:     []string{"A@4", "B@5", "C@2"},
		Events:    []simulation.Event{{On: "A@4", Send: []string{"B@7", "B@9", "B@6"}}, {On: "B@7", Send: []string{"C@8"}}},
		Script: []string{"C executes", "B executes", "A executes", "B receives 7", "B executes", "B receives 9", "B executes",
			"C receives 8", "C executes", "clocks", "B receives 6", "C receives -8", "clocks"},
	}
}

func phold(processes int, end spec.Time, gvt string) simulation.Scenario {
	return simulation.Scenario{Processes: processes, End: &end, GVT: gvt,
		PHOLD: &simulation.PHOLD{Messages: 1, Lookahead: new(spec.Time(1)), Spread: new(8)}}
}

var algorithms = []string{"true", "mattern", "samadi", "barrier"}

// many gives the size of a test, which -short cuts to a tenth.
func many(n uint64) uint64 {
	if testing.Short() {
		return n / 10
	}
	return n
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes long")
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func run(t *testing.T, s simulation.Scenario, src choice.Source) string {
	t.Helper()
	var log strings.Builder
	if err := s.Run(&log, src); err != nil {
		t.Fatal(err)
	}
	return log.String()
}

// checked is `warpcheck run | warpcheck check - --against`.
func checked(t *testing.T, dir string, s simulation.Scenario, src choice.Source) *report.Report {
	t.Helper()
	var sequential bytes.Buffer
	against := filepath.Join(dir, "sequential.jsonl")
	if err := errors.Join(s.RunSequential(&sequential), os.WriteFile(against, sequential.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	r, err := check.Paths([]string{"-"}, check.Options{Against: against, Stdin: strings.NewReader(run(t, s, src))})
	if err == nil {
		err = r.Err()
	}
	if err != nil {
		t.Fatalf("%+v: %v", s, err)
	}
	return r
}

func TestStragglerShowsThePapersClocks(t *testing.T) {
	note := regexp.MustCompile(`clocks: ([^"]*)`)
	for seed := range many(100) {
		s := straggler()
		s.GVT = algorithms[seed%4]
		var clocks []string
		for _, match := range note.FindAllStringSubmatch(run(t, s, choice.Seed(seed)), -1) {
			clocks = append(clocks, match[1])
		}
		if !slices.Equal(clocks, []string{"4, 9, 8", "4, 5, 2", "4, 9, 8"}) {
			t.Fatalf("seed %d: %q", seed, clocks)
		}
	}
}

func TestEveryLogHolds(t *testing.T) {
	dir, laws := t.TempDir(), map[spec.Law]bool{}
	for seed := range many(600) {
		src := choice.Seed(seed)
		for _, law := range checked(t, dir, simulation.Random(src), src).Checked {
			laws[law] = true
		}
	}
	if len(laws) != len(spec.Laws("tw.")) {
		t.Errorf("only %v were checked", laws)
	}
}

func TestLargerLogsHold(t *testing.T) {
	for i, gvt := range algorithms {
		s := phold(60, 60, gvt)
		if i%2 == 1 {
			s.Cancellation, s.Links, s.Checkpoint, s.Window = "lazy", "reorder", 3, new(spec.Time(20))
		}
		if r := checked(t, t.TempDir(), s, choice.Seed(1)); len(r.Unchecked) > 0 {
			t.Errorf("%s: %v", gvt, r)
		}
	}
}

func TestTheWorkForAnEventDoesNotGrow(t *testing.T) {
	skipIfShort(t)
	for _, gvt := range algorithms {
		perEvent := func(processes int, end spec.Time) float64 {
			trial := must(must(phold(processes, end, gvt).System()).Check(choice.Seed(1)))
			return float64(len(trial.Steps)) / float64(len(slices.Concat(trial.Committed...)))
		}
		if base, wide, long := perEvent(50, 50), perEvent(500, 50), perEvent(50, 500); wide > 2*base || long > 2*base {
			t.Errorf("%s: %.1f steps an event; %.1f with ten times the processes, %.1f with ten times the length", gvt, base, wide, long)
		}
	}
}

func TestASeedGivesOneRun(t *testing.T) {
	s := phold(3, 20, "samadi")
	if first := run(t, s, choice.Seed(1)); first != run(t, s, choice.Seed(1)) || first == run(t, s, choice.Seed(2)) {
		t.Error("the log does not follow from the seed")
	}
}

func TestOnlyCommittedOutcomesAreLogged(t *testing.T) {
	s := straggler()
	s.Events = append(s.Events, simulation.Event{On: "B@9", Nth: 3, Fail: "too soon"},
		simulation.Event{On: "C@8", Print: "once"}, simulation.Event{On: "C@2", Fail: "for good"})
	log := run(t, s, choice.Seed(1))
	if strings.Contains(log, "too soon") || strings.Count(log, "C prints at 8: once") != 1 || !strings.Contains(log, "C fails at 2: error: for good") {
		t.Error(log)
	}
}

func TestARunStopsWhenNobodyReads(t *testing.T) {
	r, w := io.Pipe()
	_ = r.Close()
	s := phold(10, 1e7, "")
	for _, err := range []error{s.Run(w, choice.Seed(1)), s.RunSequential(w)} {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v", err)
		}
	}
}

// BenchmarkRun logs a million events on a thousand processes.
func BenchmarkRun(b *testing.B) {
	for _, gvt := range algorithms {
		b.Run(gvt, func(b *testing.B) {
			for b.Loop() {
				if err := phold(1000, 5000, gvt).Run(io.Discard, choice.Seed(1)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
