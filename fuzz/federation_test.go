package fuzz_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/fuzz"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// mayWait excuses the two algorithms that can deadlock.
var mayWait, _ = report.NewPolicy([]string{"hla.progress"}, nil)

// randomFederation draws a federation on any network, with an algorithm that is
// safe there, and the policy under which it must hold.
func randomFederation(src choice.Source) (federation.Scenario, report.Policy) {
	network := choice.Of(src, federation.Central, federation.Central, federation.Remote, federation.Peers)
	algorithm := choice.Of(src, "window", "window", "null-message", "conventional")
	if network == federation.Peers && algorithm == "window" {
		algorithm = "null-message"
	}
	s := federation.Random(src, federation.Calls(network))
	if s.Network, s.Algorithm = network, algorithm; algorithm == "window" {
		return s, report.Policy{}
	}
	return s, mayWait
}

// lawsHold judges every step of a random run. Under the window, every script must finish.
func lawsHold(src choice.Source) error {
	s, policy := randomFederation(src)
	return finishes(s, src, policy)
}

func finishes(s federation.Scenario, src choice.Source, policy report.Policy) error {
	finished := false
	err := s.Walk(src, policy, func(w *federation.World, _ federation.Action) error {
		finished = w.Finished()
		return nil
	})
	if err == nil && s.Algorithm == "window" && !finished {
		return fmt.Errorf("these scripts do not finish under the window: %+v", s.Federates)
	}
	return err
}

// logsHold judges a run as check does, from its lock-step log.
func logsHold(src choice.Source) error {
	s, policy := randomFederation(src)
	var log bytes.Buffer
	if err := s.Run(&log, src); err != nil {
		return err
	}
	r, err := check.Paths([]string{"-"}, check.Options{Stdin: bytes.NewReader(log.Bytes()), Policy: policy})
	if err == nil && r.Verdict != report.Holds {
		return fmt.Errorf("%w\n%s", r.Err(), &log)
	}
	return err
}

func TestFederationLaws(t *testing.T) { checkRapidly(t, lawsHold) }
func TestFederationLogs(t *testing.T) { checkRapidly(t, logsHold) }

func FuzzFederation(f *testing.F) {
	fuzzBytes(f, func(src choice.Source) error {
		if choice.OneIn(src, 4) {
			return logsHold(src)
		}
		return lawsHold(src)
	})
}

// hardStates are states of one federate that a fuzzer must reach to be worth running.
var hardStates = map[string]func(m *galt.Manager, i hla.Fed, f *galt.Federate) bool{
	"a request waits exactly at GALT": func(m *galt.Manager, i hla.Fed, f *galt.Federate) bool {
		return f.Request.IsStrict() && f.Constrained() && m.GALT(i) == spec.From(f.Want())
	},
	"a cycle of zero lookaheads in NMR": func(m *galt.Manager, i hla.Fed, f *galt.Federate) bool {
		zero := func(f galt.Federate) bool { return f.Listening() && f.Lookahead == 0 }
		return zero(*f) && slices.ContainsFunc(m.Federates[i+1:], zero)
	},
	"a message cuts an NMR short": func(_ *galt.Manager, _ hla.Fed, f *galt.Federate) bool {
		return f.Listening() && f.Want() < f.Requested
	},
	"equal stamps in a queue": func(_ *galt.Manager, _ hla.Fed, f *galt.Federate) bool {
		return len(f.Queue) > 1 && f.Queue[0].Time == f.Queue[1].Time
	},
	"a flush with a message beyond GALT": func(m *galt.Manager, i hla.Fed, f *galt.Federate) bool {
		return f.Request == hla.FQR && len(f.Queue) > 0 && m.GALT(i).Time < f.Queue.Next()
	},
	"a delivered message is retracted": func(_ *galt.Manager, _ hla.Fed, f *galt.Federate) bool { return len(f.Retracted) > 0 },
	"a lookahead is falling": func(_ *galt.Manager, _ hla.Fed, f *galt.Federate) bool {
		return f.Regulating() && f.ActualLookahead() > f.Lookahead
	},
	"a constrained federate must move to regulate": func(m *galt.Manager, i hla.Fed, f *galt.Federate) bool {
		return f.Regulation == hla.Pending && m.Need(i).Time > f.Time
	},
	"constraint waits for GALT": func(m *galt.Manager, i hla.Fed, f *galt.Federate) bool {
		return f.Constraint == hla.Pending && m.GALT(i).Less(m.Need(i))
	},
}

func TestFederationsReachTheHardCases(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes thousands of runs")
	}
	const runs, often = 3000, 10
	reached := map[string]int{}
	for seed := range uint64(runs) {
		src, met := choice.Seed(seed), map[string]bool{}
		s, policy := randomFederation(src)
		var exercised spec.LawSet
		if err := s.Walk(src, policy, func(w *federation.World, _ federation.Action) error {
			for name, is := range hardStates {
				for i := range w.Manager.Federates {
					if is(&w.Manager, hla.Fed(i), &w.Manager.Federates[i]) {
						met[name] = true
					}
				}
			}
			exercised = w.Monitor.Exercised
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		for _, law := range spec.Laws("hla.") {
			met[law.String()] = exercised.Has(law)
		}
		for name, did := range met {
			if did {
				reached[name]++
			}
		}
	}
	names := slices.Collect(maps.Keys(hardStates))
	for _, law := range spec.Laws("hla.") {
		names = append(names, law.String())
	}
	for _, name := range names {
		if reached[name] < often {
			t.Errorf("%s: in %d of %d runs", name, reached[name], runs)
		}
	}
}

func TestAFailureIsShrunkToTheLeast(t *testing.T) {
	var c *federation.Counterexample
	if err := fuzz.GALT(galt.Conventional{}); !errors.As(err, &c) || c.Steps != 2 || c.Findings[0].Law != spec.HLAProgress {
		t.Errorf("want the deadlock in two calls, got %v", err)
	}
}
