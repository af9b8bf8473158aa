package federation_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/report"
)

func judge(t *testing.T, log string) *report.Report {
	t.Helper()
	r, err := check.Paths([]string{"-"}, check.Options{Stdin: strings.NewReader(log)})
	if err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	return r
}

func TestThePapersFederationDeadlocksOnlyUnderTheConventionalAlgorithm(t *testing.T) {
	for seed := range uint64(10) {
		if r := judge(t, run(t, on("", "conventional", twoFederates), seed)); len(r.Findings) != 1 || r.Findings[0].Law.String() != "hla.progress" {
			t.Errorf("seed %d: %v", seed, r)
		}
		for _, s := range []scenario{twoFederates, on("", "null-message", twoFederates), on("remote", "", twoFederates), on("peers", "", twoFederates)} {
			if log := run(t, s, seed); judge(t, log).Verdict != report.Holds || strings.Count(log, "resign") != 2 {
				t.Errorf("seed %d does not finish:\n%s", seed, log)
			}
		}
	}
}

func ring(n, repeat int) scenario {
	f := fed(1, "send next +2", "NMR +3")
	f.Count, f.Repeat = n, repeat
	return scenario{Federates: feds{f}}
}

func TestRunsHoldAndRepeat(t *testing.T) {
	for _, s := range []scenario{ring(40, 3), open(5, "all", 0, 1, 2), on("remote", "", open(5, "all", 0, 1))} {
		for seed := range uint64(10) {
			log := run(t, s, seed)
			if r := judge(t, log); r.Verdict != report.Holds || log != run(t, s, seed) {
				t.Fatalf("seed %d: %v\n%s", seed, r, log)
			}
		}
	}
}

func TestStayLateAndNames(t *testing.T) {
	s := scenario{Federates: feds{fed(1, "TAR 1", "stay"), fed(1, "send radar2 +9", "send radar1 +8", "retract 1")}}
	s.Federates[0].Name, s.Federates[0].Count, s.Federates[0].Constrained = "radar", 2, new(false)
	s.Federates[1].Late = true
	log := run(t, s, 1)
	if strings.Contains(run(t, scenario{Federates: s.Federates[:1]}, 1), "quiet\"}\n{\"op\":\"quiet") {
		t.Error("a stage of the start with no calls has a quiet line of its own")
	}
	for text, n := range map[string]int{`"resign"`: 1, `"join"`: 3, `"timeConstrainedEnabled"`: 1, `"requestRetraction","fed":"radar2","id":"m1"`: 1} {
		if strings.Count(log, text) != n {
			t.Errorf("want %s %d times in\n%s", text, n, log)
		}
	}
}

func TestACreepIsNotLoggedAsRest(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a million steps")
	}
	s := scenario{Algorithm: "null-message", Federates: feds{fed(1, "NMR 1e12"), fed(1, "NMR 1e12")}}
	var log strings.Builder
	if err := s.Run(&log, choice.Seed(1)); !errors.Is(err, federation.ErrCreeping) {
		t.Errorf("the run gave %v", err)
	}
	if r := judge(t, log.String()); r.Verdict != report.Inconclusive {
		t.Errorf("its log: %v", r)
	}
	if err := s.Walk(choice.Seed(1), report.Policy{}, nil); !errors.Is(err, federation.ErrCreeping) {
		t.Errorf("the walk gave %v", err)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestARunStopsWhenItsLogCannotBeWritten(t *testing.T) {
	if err := ring(2, federation.MaxRepeat).Run(fullDisk{}, choice.Seed(1)); !errors.Is(err, io.ErrShortWrite) {
		t.Error(err)
	}
}

func TestWalkTellsWhereTheCallersCheckFailed(t *testing.T) {
	granted := errors.New("granted")
	err := twoFederates.Walk(choice.Bytes(nil), report.Policy{}, func(w *federation.World, _ federation.Action) error {
		if w.Manager.Federates[0].Time > 0 {
			return granted
		}
		return nil
	})
	var c *federation.Counterexample
	if !errors.Is(err, granted) || !errors.As(err, &c) || !slices.Equal(c.Story[1:], []string{"A asks NMR(5)", "B asks NMR(7)", "A is granted 5"}) {
		t.Error(err)
	}
}

func BenchmarkMillionCalls(b *testing.B) {
	for b.Loop() {
		if err := ring(1000, 500).Run(io.Discard, choice.Seed(1)); err != nil {
			b.Fatal(err)
		}
	}
}
