package fuzz_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// deadlocks runs random scripts under an algorithm that deadlocks, and then under
// the window. It tells see of every deadlock at rest.
func deadlocks(src choice.Source, see func(w *federation.World, set []hla.Fed)) error {
	s := federation.Random(src, choice.Of(src, []hla.Op{hla.NMR, hla.TAR, hla.NMRA, hla.TARA, hla.Send}, federation.Calls(federation.Central)))
	s.Algorithm = choice.Of(src, "conventional", "conventional", "null-message")
	var before, waiting []hla.Fed
	err := s.Walk(src, mayWait, func(w *federation.World, a federation.Action) error {
		set, decided := deadlock.Deadlocked(&w.Manager)
		if !decided {
			return errors.New("deadlock is undecided, with every time finite and near")
		}
		// Joining, resigning, enabling, disabling and calling while waiting may end a deadlock. Nothing else does.
		if outside := hla.Join <= a.Op && a.Op <= hla.DisableAsynchronous || a.Op != 0 && slices.Contains(waiting, a.Fed); !outside {
			if k := slices.IndexFunc(before, func(i hla.Fed) bool { return !slices.Contains(set, i) }); k >= 0 {
				return fmt.Errorf("federate %d was deadlocked and no longer is", before[k])
			}
		}
		if before, waiting = set, deadlock.Waiting(&w.Manager); len(set) == 0 {
			return nil
		}
		atRest := w.AtRest()
		for _, c := range deadlock.Conditions(&w.Manager, set) {
			// Until it rests, the manager may still raise an output time, though never far enough.
			if !c.Holds && (atRest || c.Name != "no preemption") {
				return fmt.Errorf("%v are deadlocked without %s: %s", set, c.Name, c.Why(hla.Names{}))
			}
		}
		if atRest {
			see(w, set)
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.Algorithm = "window"
	return finishes(s, src, report.Policy{})
}

func deadlocksHaveAllFour(src choice.Source) error {
	return deadlocks(src, func(*federation.World, []hla.Fed) {})
}

func TestDeadlock(t *testing.T) { checkRapidly(t, deadlocksHaveAllFour) }
func FuzzDeadlock(f *testing.F) { fuzzBytes(f, deadlocksHaveAllFour) }

func TestTheWindowNeverDeadlocks(t *testing.T) {
	checkRapidly(t, func(src choice.Source) error {
		return federation.Random(src, federation.Calls(federation.Central)).Walk(src, report.Policy{}, func(w *federation.World, _ federation.Action) error {
			if set, _ := deadlock.Deadlocked(&w.Manager); len(set) > 0 {
				return fmt.Errorf("%v are deadlocked", set)
			}
			return nil
		})
	})
}

func TestFederationsReachRealDeadlocks(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes thousands of runs")
	}
	const runs, often = 1000, 10
	reached := map[string]int{"whole": 0, "partial": 0, "of three or more": 0, "with a member in TAR": 0, "of null messages": 0}
	for seed := range uint64(runs) {
		met := map[string]bool{}
		if err := deadlocks(choice.Seed(seed), func(w *federation.World, set []hla.Fed) {
			feds := w.Manager.Federates
			running := slices.ContainsFunc(feds, func(f galt.Federate) bool { return f.Joined && !f.Waiting() })
			for name, is := range map[string]bool{
				"whole": len(set) == len(feds), "partial": running, "of three or more": len(set) > 2,
				"with a member in TAR": slices.ContainsFunc(set, func(i hla.Fed) bool { return feds[i].Request == hla.TAR }),
				"of null messages":     w.Manager.Algorithm == galt.NullMessage{},
			} {
				if is && !met[name] {
					met[name] = true
					reached[name]++
				}
			}
		}); err != nil {
			t.Fatal(err)
		}
	}
	for name, n := range reached {
		if n < often {
			t.Errorf("a deadlock %s: in %d of %d runs", name, n, runs)
		}
	}
}
