package conform_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/conform"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/fuzz/planted"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

func window() conform.Manager { return galt.New(galt.SlidingWindow{}) }

// rested makes a Manager of anything that takes steps. It always takes the first.
type rested struct{ galt.RTI }

func (r rested) Rest(out []hla.Record) ([]hla.Record, bool) {
	return federation.Rest(r.RTI, choice.Bytes(nil), out)
}

// tampered is the reference with its calls in other hands.
type tampered struct {
	*galt.Manager
	call func(m *galt.Manager, r *hla.Record)
}

func (t tampered) Call(r *hla.Record) { t.call(t.Manager, r) }

func tamper(call func(*galt.Manager, *hla.Record)) func() conform.Manager {
	return func() conform.Manager { return tampered{galt.New(galt.SlidingWindow{}), call} }
}

// failing returns the report of a test that must end with a verdict.
func failing(t *testing.T, fresh func() conform.Manager, o conform.Options, want report.Verdict) *report.Report {
	t.Helper()
	err := conform.TestManager(t.Context(), fresh, o)
	f, ok := errors.AsType[*report.Failure](err)
	if !ok || f.Verdict != want {
		t.Fatalf("got %v, want %s", err, want)
	}
	return f.Report
}

func kinds(r *report.Report) (names []string) {
	for _, f := range r.Findings {
		names = append(names, f.Law.String()+"/"+f.Kind)
	}
	return names
}

// modest knows no more of GALT than it must, and takes its steps in any order.
type modest struct {
	*galt.Manager
	src choice.Source
}

func (m modest) Call(r *hla.Record) {
	if m.Manager.Call(r); (r.Op == hla.QueryGALT || r.Op == hla.QueryLITS) && r.Error == "" && !r.Untimed {
		r.Time = min(r.Time, m.Federates[r.Fed].Time)
	}
}

func (m modest) Rest(out []hla.Record) ([]hla.Record, bool) { return federation.Rest(m, m.src, out) }

// hasty holds its callbacks back until the next call or wait.
type hasty struct {
	conform.Manager
	called bool
}

func (h *hasty) Call(r *hla.Record) {
	h.Manager.Call(r)
	h.called = true
}

func (h *hasty) Rest(out []hla.Record) ([]hla.Record, bool) {
	if h.called {
		h.called = false
		return out, true
	}
	return h.Manager.Rest(out)
}

func TestCorrectManagersAreNotAccused(t *testing.T) {
	src := rand.New(rand.NewPCG(1, 1))
	all, err := report.NewPolicy(nil, strings.Fields("hla.precondition hla.lookahead hla.order hla.delivery hla.advancing "+
		"hla.grant-time hla.grant-safety hla.enabling hla.retraction hla.query hla.progress"))
	if err != nil {
		t.Fatal(err)
	}
	for name, fresh := range map[string]func() conform.Manager{
		"window": window,
		"modest": func() conform.Manager { return modest{galt.New(galt.SlidingWindow{}), src} },
		"hasty":  func() conform.Manager { return &hasty{Manager: window()} },
	} {
		if err := conform.TestManager(t.Context(), fresh, conform.Options{Runs: 100, Policy: all}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestHastyManagerHidesNoFault(t *testing.T) {
	fresh := func() conform.Manager { return &hasty{Manager: galt.New(galt.Conventional{})} }
	if r := failing(t, fresh, conform.Options{Runs: 1}, report.Violated); len(r.Findings[0].Story) > 8 || r.Findings[0].Law != spec.HLAProgress {
		t.Error(r)
	}
}

func TestPlantedFaultsAreFoundAndShrunk(t *testing.T) {
	minima := map[string]int{
		"an advance into the past is accepted": 3, "lookahead falls at once": 4, "a flushed message is not recalled": 5,
		"a departed regulator still bounds": 6, "a waiting cycle in NMR": 8, "the queue is delivered backwards": 8,
	}
	for _, m := range planted.Managers() {
		if m.Network != "" {
			continue
		}
		t.Run(m.Name, func(t *testing.T) {
			fresh := func() conform.Manager { return rested{m.New()} }
			r := failing(t, fresh, conform.Options{Runs: 20, Out: t.TempDir()}, report.Violated)
			i := slices.IndexFunc(r.Findings, func(f report.Finding) bool { return f.Law == m.Law })
			if i < 0 {
				t.Fatalf("no %v in\n%v", m.Law, r)
			}
			found := r.Findings[i]
			if least, known := minima[m.Name]; len(found.Story) > 12 || known && len(found.Story) != least {
				t.Errorf("want %d calls, or at most 12:\n%v", least, found)
			}
			same := func(f report.Finding) bool { return f.Law == found.Law && f.Kind == found.Kind }
			if again, err := check.Paths([]string{found.File}, check.Options{}); err != nil || !slices.ContainsFunc(again.Findings, same) {
				t.Errorf("check on %v: %v, %v", found, again, err)
			}
			if again := failing(t, fresh, conform.Options{Replay: found.File}, report.Violated); !slices.ContainsFunc(again.Findings, same) {
				t.Errorf("the replay of %v gives %v", found, again)
			}
			if err := conform.TestManager(t.Context(), window, conform.Options{Replay: found.File}); err != nil {
				t.Errorf("the replay accuses the reference: %v", err)
			}
		})
	}
}

// dropsSixth loses a message that finds five in its receiver's queue.
func dropsSixth(m *galt.Manager, r *hla.Record) {
	send := *r
	send.To = slices.DeleteFunc(slices.Clone(r.To), func(to hla.Fed) bool { return int(to) < len(m.Federates) && len(m.Federates[to].Queue) >= 5 })
	m.Call(&send)
	r.Error, r.Time, r.Untimed, r.Lookahead = send.Error, send.Time, send.Untimed, send.Lookahead
}

func TestFaultIsFoundBehindADeviation(t *testing.T) {
	fresh := tamper(func(m *galt.Manager, r *hla.Record) {
		if r.Op.IsAdvance() && m.Refusal(r) == "" && r.Time == m.Federates[r.Fed].Time {
			r.Error = "LogicalTimeAlreadyPassed"
		} else {
			dropsSixth(m, r)
		}
	})
	const deviation = "hla.precondition/advance-to-now"
	for _, ignore := range [][]string{nil, {deviation}} {
		policy, err := report.NewPolicy(ignore, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := kinds(failing(t, fresh, conform.Options{Runs: 50, Policy: policy}, report.Violated))
		if !slices.Contains(got, "hla.delivery/lost") || slices.Contains(got, deviation) != (ignore == nil) {
			t.Errorf("ignoring %v, found %v", ignore, got)
		}
	}
}

func TestTwoFaultsOfOneKindAreOneFindingWithTwoLogs(t *testing.T) {
	r := failing(t, tamper(func(m *galt.Manager, r *hla.Record) {
		if m.Refusal(r) == "" && (r.Op == hla.Resign || r.Op == hla.EnableAsynchronous) {
			r.Error = "RTIinternalError"
		} else {
			m.Call(r)
		}
	}), conform.Options{Runs: 20, Out: t.TempDir()}, report.Violated)
	if len(r.Findings) != 1 || len(r.Findings[0].Repeats) != 1 || !strings.Contains(r.String(), "also with enableAsynchronousDelivery") {
		t.Error(r)
	}
}

func TestReplayKeepsNames(t *testing.T) {
	fresh := tamper(func(m *galt.Manager, r *hla.Record) {
		if m.Call(r); r.Op == hla.QueryTime && r.Fed == 3 {
			r.Time++
		}
	})
	found := failing(t, fresh, conform.Options{Runs: 100, Out: t.TempDir()}, report.Violated).Findings[0]
	again := failing(t, fresh, conform.Options{Replay: found.File}, report.Violated).Findings[0]
	if diff := cmp.Diff([]string{"D join", "D queryLogicalTime = 1"}, again.Story); diff != "" {
		t.Error(diff)
	}
}

func TestUnsupportedIsAskedOnceAndGoesUnchecked(t *testing.T) {
	asked := 0
	fresh := tamper(func(m *galt.Manager, r *hla.Record) {
		if r.Op == hla.Retract || r.Op == hla.EnableRegulation && r.Lookahead == 0 {
			r.Error = hla.Unsupported
			asked++
		} else {
			m.Call(r)
		}
	})
	policy, err := report.NewPolicy(nil, []string{"hla.retraction", "hla.grant-safety"})
	if err != nil {
		t.Fatal(err)
	}
	r := failing(t, fresh, conform.Options{Runs: 50, Policy: policy}, report.Inconclusive)
	if asked != 2 || len(r.Unchecked) != 1 || r.Unchecked[0].Law != spec.HLARetraction || !strings.Contains(r.String(), "without a positive lookahead") {
		t.Errorf("asked %d times:\n%v", asked, r)
	}
}

func TestPanicIsShrunkAndPassed(t *testing.T) {
	r := failing(t, tamper(func(m *galt.Manager, r *hla.Record) {
		if r.Op == hla.DisableAsynchronous && m.Refusal(r) == "" {
			panic("oops")
		}
		dropsSixth(m, r)
	}), conform.Options{Runs: 20}, report.Violated)
	if text := r.String(); !strings.Contains(text, "panicked: oops") || !strings.Contains(text, "failure: A join; A enableAsynchronousDelivery\n") {
		t.Error(text)
	}
}

func TestFindingThatNeverRecursIsNoPass(t *testing.T) {
	once := true
	r := failing(t, tamper(func(m *galt.Manager, r *hla.Record) {
		if m.Call(r); r.Op == hla.QueryTime && once {
			r.Time, once = -1, false
		}
	}), conform.Options{Runs: 1}, report.Inconclusive)
	if !strings.Contains(r.String(), "may be a race") {
		t.Error(r)
	}
}

func TestShardsShareAFolderAndNoWork(t *testing.T) {
	out, origins := t.TempDir(), map[string]bool{}
	var files []string
	for _, name := range []string{"1/3", "2/3", "3/3"} {
		o := conform.Options{Runs: 100, Out: out}
		if err := o.Shard.Set(name); err != nil {
			t.Fatal(err)
		}
		r := failing(t, tamper(dropsSixth), o, report.Violated)
		mine := map[string]bool{}
		for _, figure := range r.Figures {
			if _, origin, ok := strings.Cut(figure.Text, " from "); ok {
				mine[origin] = true
			}
		}
		for origin := range mine {
			if origins[origin] {
				t.Errorf("two shards ran %s", origin)
			}
			origins[origin] = true
		}
		for _, f := range r.Findings {
			files = append(files, f.File)
		}
	}
	for _, file := range files {
		if r, err := check.Paths([]string{file}, check.Options{}); err != nil || r.Verdict != report.Violated {
			t.Errorf("%s: %v, %v", file, r, err)
		}
	}
}

func TestBadShards(t *testing.T) {
	for _, text := range []string{"", "1", "4/3", "-1/3", "0/0", "a/b", "1/2/3"} {
		if err := new(conform.Shard).Set(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestOpenRTILogsAreRejectedForTheirKinds(t *testing.T) {
	page, err := os.ReadFile("../../docs/openrti.md")
	files, errGlob := filepath.Glob("../../docs/openrti/*.jsonl")
	if err != nil || errGlob != nil || len(files) == 0 {
		t.Fatal(err, errGlob)
	}
	for _, file := range files {
		name := filepath.Base(file)
		r, err := check.Paths([]string{file}, check.Options{})
		if err != nil || !slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return name == f.Law.String()+"-"+f.Kind+".jsonl" }) {
			t.Errorf("%s: %v, %v", name, r, err)
		}
		if !strings.Contains(string(page), name) {
			t.Errorf("the page does not link %s", name)
		}
		if err := conform.TestManager(t.Context(), window, conform.Options{Replay: file}); err != nil {
			t.Errorf("the reference fails %s too: %v", name, err)
		}
	}
}
