package federation_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

func verified(t testing.TB, s scenario, o verify.Options) (r *report.Report, figures map[string]int) {
	t.Helper()
	r, err := s.Verify(t.Context(), "test", o)
	if err != nil {
		t.Fatal(err)
	}
	figures = map[string]int{}
	for _, f := range r.Figures {
		figures[f.Name] = int(f.Value)
	}
	return r, figures
}

func TestStateCounts(t *testing.T) {
	if testing.Short() {
		t.Skip("these searches are large")
	}
	everything := open(2, "TAR,FQR,send,retract,query GALT,query time", 1, 1)
	for _, c := range []struct {
		name   string
		s      scenario
		states int
	}{
		{"the paper's federation", twoFederates, 8},
		{"every advance", open(2, "TAR,TARA,NMR,NMRA,FQR,send", 0, 1), 21437},
		{"three alike", open(2, "TAR,NMR,send", 1, 1, 1), 18193},
		{"every law", everything, 27971},
		{"enabling", open(1, "TAR,regulate,disable regulation,constrain,disable constraint,join,resign", 0, 1), 16798},
		{"null messages at a centre", on("", "null-message", open(3, "TAR,NMR,send", 1, 1)), 15154},
		{"null messages in flight", on("peers", "", open(2, "TAR,NMR,send", 1, 1)), 39529},
		{"calls and callbacks in flight", on("remote", "", open(2, "TARA,NMR,send", 0, 1)), 129090},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, figures := verified(t, c.s, verify.Options{})
			if r.Verdict != report.Holds || figures["states"] != c.states {
				t.Errorf("want %d states that hold:\n%v", c.states, r)
			}
			if c.s.Open == everything.Open && len(r.Unchecked) > 0 {
				t.Errorf("unchecked: %v", r.Unchecked)
			}
		})
	}
}

// wrapping is a livelock: past two lookaheads, its null messages start again.
type wrapping struct{ galt.NullMessage }

func (a wrapping) Output(j *galt.Federate) spec.Bound {
	if j.Listening() && j.GALT.Time > j.Floor.Time+j.Lookahead {
		return j.Floor
	}
	return a.NullMessage.Output(j)
}

// hasty grants a request as soon as the centre hears of it.
type hasty struct{ *galt.Manager }

func (h hasty) Steps(steps []galt.Step) []galt.Step {
	for i := range h.Federates {
		if h.Federates[i].Advancing() {
			steps = append(steps, galt.Step{Kind: galt.Grant, Fed: hla.Fed(i)})
		}
	}
	return steps
}

// never keeps even the first federates from becoming constrained.
type never struct{ galt.SlidingWindow }

func (never) Output(*galt.Federate) spec.Bound { return spec.From(-1) }

func TestCounterexamplesAreLogsThatCheckRejects(t *testing.T) {
	forEver := scenario{Federates: feds{fed(1, "NMR inf"), fed(1, "NMR inf")}}
	for _, c := range []struct {
		name  string
		s     scenario
		kind  string
		story string
	}{
		{"deadlock", on("", "conventional", twoFederates), "hla.progress/grant-owed", "A waits for B, which waits for A"},
		{"creep to infinity", on("", "null-message", forEver), "hla.progress/grant-owed", "for ever"},
		{"creep in flight", on("peers", "", forEver), "hla.progress/grant-owed", "for ever"},
		{"creep at a distance", on("remote", "null-message", forEver), "hla.progress/grant-owed", "for ever"},
		{"livelock", with(twoFederates, func(s *scenario) { s.GALT = wrapping{} }), "hla.progress/grant-owed", "again and again"},
		{"at the start", with(twoFederates, func(s *scenario) { s.GALT = never{} }), "hla.progress/enable-owed", "at time 0"},
		{"the window among peers", on("peers", "window", open(2, "NMR,send", 1, 1)), "hla.grant-safety/grant", "null message, 3 or later, reaches"},
		{"a hasty centre", with(on("remote", "", twoFederates), func(s *scenario) {
			s.Wrap = func(m *galt.Manager) galt.RTI { return hasty{m} }
		}), "hla.grant-safety/grant", "A's NMR reaches the time manager"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if testing.Short() && strings.HasPrefix(c.name, "creep") {
				t.Skip("a creep is followed for thousands of steps")
			}
			r, _ := verified(t, c.s, verify.Options{Out: t.TempDir()})
			if len(r.Findings) == 0 {
				t.Fatal(r)
			}
			found := r.Findings[0]
			if found.Law.String()+"/"+found.Kind != c.kind || !strings.Contains(strings.Join(found.Story, "\n"), c.story) {
				t.Errorf("want %s and %q in\n%v", c.kind, c.story, r)
			}
			log, err := os.ReadFile(found.File)
			if err != nil {
				t.Fatal(err)
			}
			again := judge(t, string(log))
			if !slices.ContainsFunc(again.Findings, func(f report.Finding) bool { return f.Message == found.Message && f.Line.Line == found.Line.Line }) {
				t.Errorf("verify found\n%v\nand check\n%v", r, again)
			}
			var walked *federation.Counterexample
			for seed := uint64(0); !errors.As(c.s.Walk(choice.Seed(seed), report.Policy{}, nil), &walked); seed++ {
				if seed == 200 {
					t.Fatal("no walk finds it")
				}
			}
		})
	}
}

func TestAnIgnoredLawIsNoCounterexample(t *testing.T) {
	policy, _ := report.NewPolicy([]string{"hla.progress"}, nil)
	if r, _ := verified(t, on("", "conventional", open(2, "TAR,NMR,send", 1, 1)), verify.Options{Policy: policy}); r.Verdict != report.Holds {
		t.Error(r)
	}
}

// unalike gives the federates roles that differ in nothing that they do.
func unalike(s scenario) scenario {
	s.Federates = slices.Clone(s.Federates)
	for i := range s.Federates {
		s.Federates[i].Repeat = i + 1
	}
	return s
}

func TestSymmetryKeepsTheVerdict(t *testing.T) {
	if testing.Short() {
		t.Skip("these searches are large")
	}
	for _, s := range []scenario{
		open(1, "TARA,NMR,send", 0, 0, 0), on("remote", "", open(1, "NMR,send", 0, 0)), on("peers", "window", open(2, "TAR", 1, 1, 1)),
		on("peers", "window", open(2, "NMR,send", 1, 1)),
	} {
		reduced, few := verified(t, s, verify.Options{Options: explore.Options{Workers: 1}})
		full, many := verified(t, unalike(s), verify.Options{Options: explore.Options{Workers: 2}})
		if reduced.Verdict != full.Verdict || few["steps"] != many["steps"] || few["states"] >= many["states"] {
			t.Errorf("with symmetry:\n%v\nwithout:\n%v", reduced, full)
		}
	}
}

func TestTooManyToExplore(t *testing.T) {
	if _, err := ring(33, 1).Verify(t.Context(), "", verify.Options{}); err == nil {
		t.Error("no error")
	}
}

func TestASearchThatStopsEarlyIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := twoFederates.Search(ctx, func(*galt.Manager) error { return nil }, explore.Options{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func BenchmarkVerify(b *testing.B) {
	transitions := 0
	for b.Loop() {
		_, figures := verified(b, open(4, "TAR,NMR,send", 1, 1, 1), verify.Options{})
		transitions += figures["transitions"]
	}
	b.ReportMetric(float64(transitions)/b.Elapsed().Seconds(), "transitions/s")
}

func ExampleScenario_Verify() {
	s := federation.Scenario{Algorithm: "conventional", Federates: []federation.Federate{
		{Lookahead: new(spec.Time(0.5)), Script: []string{"NMR 5"}},
		{Lookahead: new(spec.Time(0.5)), Script: []string{"NMR 7"}},
	}}
	r, err := s.Verify(context.Background(), "two-federates", verify.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(r.Verdict, r.Findings[0].Law)
	fmt.Println(strings.Join(r.Findings[0].Story, "\n"))
	// Output:
	// violated hla.progress
	// at time 0, A has lookahead 0.5; B has lookahead 0.5
	// A asks NMR(5)
	// B asks NMR(7)
	// the time manager has nothing left to do
	// A waits for B, which waits for A
}

func ExampleScenario_Search() {
	s := federation.Scenario{
		Algorithm: "conventional",
		Federates: []federation.Federate{{Count: 3, Lookahead: new(spec.Time(1))}},
		Open:      &federation.Open{Calls: []string{"TAR", "NMR"}, Horizon: 2},
	}
	found, _, _ := s.Search(context.Background(), func(m *galt.Manager) error {
		set, _ := deadlock.Deadlocked(m)
		if slices.ContainsFunc(set, func(i hla.Fed) bool { return m.Federates[i].Request == hla.TAR }) {
			return errors.New("a federate in TAR is deadlocked")
		}
		return nil
	}, explore.Options{})
	fmt.Println(found)
	// Output:
	// a federate in TAR is deadlocked
	//   at time 0, A has lookahead 1; B has lookahead 1; C has lookahead 1
	//   A asks TAR(1)
	//   B asks NMR(1)
	//   C asks NMR(1)
}

// wary holds its output time down to the messages that it might yet retract.
type wary struct{ galt.SlidingWindow }

func (wary) Output(j *galt.Federate) spec.Bound { return j.ELT().Min(spec.From(j.Sent.Next())) }

// sloppy takes a queue to be sorted, and fails if its second stamp is above its third.
type sloppy struct{ galt.SlidingWindow }

func (sloppy) Output(j *galt.Federate) spec.Bound {
	if len(j.Queue) == 3 && j.Queue[1].Time > j.Queue[2].Time {
		return spec.Never
	}
	return j.ELT()
}

func TestReductionsHideNothingFromAnAlgorithmOfYourOwn(t *testing.T) {
	for _, s := range []scenario{
		{GALT: wary{}, Federates: feds{fed(1, "send B 1", "NMR 5"), fed(1, "NMR 5")}},
		{GALT: sloppy{}, Federates: feds{fed(1, "send B 1", "send B 3", "send B 2", "TAR 5"), fed(1, "stay")}},
	} {
		walked := s.Walk(choice.Seed(1), report.Policy{}, nil)
		if r, _ := verified(t, s, verify.Options{}); walked == nil || r.Verdict != report.Violated {
			t.Errorf("%T: one run gives %v, and all of them\n%v", s.GALT, walked, r)
		}
	}
}
