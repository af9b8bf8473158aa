package page

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/scenario"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
)

const (
	hung    = "../bridges/testdata/hung"
	ross    = "../check/testdata/timewarp/"
	badRoss = ross + "ross-model-bad-rng"
)

// logOf runs a built-in scenario, or one in YAML.
func logOf(t testing.TB, name, algorithm string) string {
	t.Helper()
	s, err := scenario.Load(name)
	if strings.Contains(name, ":") {
		s, err = scenario.Parse("test", []byte(name))
	}
	var log bytes.Buffer
	if err == nil {
		err = s.SetAlgorithm(algorithm)
	}
	if err == nil {
		err = s.Run(&log, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	return log.String()
}

// source takes a path, or else a log itself.
func source(log string, options Options) ([]string, Options) {
	if strings.HasPrefix(log, "..") {
		return []string{log}, options
	}
	options.Stdin = strings.NewReader(log)
	return []string{"-"}, options
}

func staged(t *testing.T, log string, options Options) *scene {
	t.Helper()
	s, err := stage(source(log, options))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// panelAt gives the panel's rows by name.
func (s *scene) panelAt(step int) map[text]string {
	rows := map[text]string{}
	for _, st := range s.Steps[:step+1] {
		for lane, row := range st.Rows {
			rows[s.Lanes[lane]] = fmt.Sprintf("%q", row)
		}
	}
	return rows
}

// marksAt lists the marks of some kinds that are in the picture at a step.
func (s *scene) marksAt(step int, kinds ...string) (marks []string) {
	name := func(lane int) text { return append([]text{""}, s.Lanes...)[lane+1] }
	for _, m := range s.Marks {
		if m.From <= step && (m.Until == 0 || step < m.Until) && slices.Contains(kinds, m.Kind) {
			marks = append(marks, fmt.Sprintf("%s %s@%v %s@%v", m.Kind, name(m.Lane), m.Time, name(m.ToLane), m.ToTime))
		}
	}
	slices.Sort(marks)
	return marks
}

func (s *scene) stepOf(t *testing.T, words string) int {
	t.Helper()
	i := slices.IndexFunc(s.Steps, func(st *step) bool { return strings.Contains(string(st.Text), words) })
	if i < 0 {
		t.Fatalf("no step says %q", words)
	}
	return i
}

func equal(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestStraggler(t *testing.T) {
	s := staged(t, logOf(t, "straggler", ""), Options{})
	cancelled := s.stepOf(t, "the anti-message of 8")
	equal(t, map[text]string{"A": `["4" "" ""]`, "B": `["5" "6, 7, 9" ""]`, "C": `["8" "" "−8"]`}, s.panelAt(cancelled))
	equal(t, []string{"anti B@7 C@8", "straggler A@4 B@6", "undone B@7 B@7", "undone B@9 B@9", "void B@7 C@8"},
		s.marksAt(cancelled, "anti", "straggler", "undone", "void", "gvt"))
	equal(t, []string{"committed A@4 A@4", "committed B@5 B@5", "committed C@2 C@2", "gvt @6 @6"}, s.marksAt(s.stepOf(t, "GVT is 6"), "gvt", "committed", "event"))
	equal(t, []any{text("C"), instant(8)}, []any{s.Lanes[s.Steps[cancelled].Lane], s.Steps[cancelled].Time})
	equal(t, 0, s.Open)
	equal(t, []text{}, s.Caveats)
}

// An engine that logs from its handlers alone shows neither arrivals nor cancellations.
func TestStragglerFromHandlersAlone(t *testing.T) {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(logOf(t, "straggler", ""))), func(line string) bool {
		return strings.Contains(line, "receive") || strings.Contains(line, "cancel") || strings.Contains(line, "annihilate")
	})
	s := staged(t, strings.Join(lines, ""), Options{})
	at := s.stepOf(t, "handles the straggler 6")
	equal(t, map[text]string{"A": `["4" ""]`, "B": `["6" "7, 9"]`, "C": `["2" ""]`}, s.panelAt(at))
	equal(t, []string{"straggler A@4 B@6", "void B@7 C@8"}, s.marksAt(at, "anti", "straggler", "void"))
}

func TestTwoFederates(t *testing.T) {
	log := logOf(t, "two-federates", "conventional")
	s := staged(t, log, Options{Algorithm: galt.Conventional{}})
	equal(t, map[text]string{"A": `["0" "NMR(5)" "0.5" "0.5" "0.5"]`, "B": `["0" "NMR(7)" "0.5" "0.5" "0.5"]`}, s.panelAt(s.Open))
	equal(t, []string{"request A@0 A@5", "request B@0 B@7", "waits A@0 B@0", "waits B@0 A@0"}, s.marksAt(s.Open, "request", "waits", "window"))
	equal(t, "hla.progress/grant-owed", s.Findings[0].Law)
	equal(t, s.Open, s.Findings[0].Step)

	s = staged(t, log, Options{})
	equal(t, []string{"galt A@7.5 A@7.5", "galt B@5.5 B@5.5", "grantable A@0 A@0", "waits B@0 A@0", "window @5 @5.5"},
		s.marksAt(s.Open, "galt", "grantable", "waits", "window"))
}

func TestAHangOpensAtItsEnd(t *testing.T) {
	s := staged(t, hung, Options{})
	equal(t, len(s.Steps)-1, s.Open)
	equal(t, []string{"waits aircraft@0 weather@0", "waits radar@0 weather@0"}, s.marksAt(s.Open, "waits"))
	if !strings.Contains(fmt.Sprint(s.Caveats), "one order that respects causes") || !strings.HasPrefix(string(s.Ending[0]), "weather has not asked") {
		t.Errorf("%q\n%q", s.Caveats, s.Ending)
	}
}

// Whatever part of a log is shown, it must show what the whole would at the same line.
func TestAnExcerptAgreesWithTheWhole(t *testing.T) {
	for _, c := range []struct {
		log, at string
		only    []string
	}{
		{log: badRoss},
		{log: badRoss, only: []string{"1", "9"}},
		{log: ross + "ross-engine-ok-4", at: "rank1.jsonl.zst:400"},
		{log: ross + "rootsim-engine-ok-coast", at: "900"},
		{log: hung, at: "radar.jsonl:13"},
		{log: logOf(t, "ring", ""), at: "50"},
	} {
		whole, part := staged(t, c.log, Options{At: c.at}), staged(t, c.log, Options{At: c.at, Lines: 20, Only: c.only})
		if len(part.Steps) > 21 || part.Open == 0 || !strings.Contains(fmt.Sprint(part.Caveats), "This page holds records") {
			t.Errorf("%d steps, open at %d, %q", len(part.Steps), part.Open, part.Caveats)
		}
		equal(t, whole.Steps[whole.Open].Place, part.Steps[part.Open].Place)
		want := whole.panelAt(whole.Open)
		for name, row := range part.panelAt(part.Open) {
			equal(t, want[name], row)
		}
	}
}

func TestOpensAtTheFirstFinding(t *testing.T) {
	s := staged(t, badRoss, Options{Lines: 100})
	f := s.Findings[0]
	equal(t, []any{"tw.restore/state", text("rank0.jsonl.gz:294"), s.Open}, []any{f.Law, s.Steps[s.Open].Place, f.Step})
	equal(t, 0, f.Repeats[len(f.Repeats)-1].Step) // beyond the page
	if !strings.Contains(fmt.Sprint(s.Caveats), "one order that respects causes") {
		t.Error(s.Caveats)
	}
}

func TestManyProcessesShareALane(t *testing.T) {
	s := staged(t, logOf(t, "{processes: 100, phold: {messages: 1, lookahead: 1, spread: 4}, end: 40}", ""), Options{Time: new(spec.Time(20))})
	equal(t, text("84 more"), s.Lanes[maxLanes])
	if at := s.Steps[s.Open]; at.Time < 20 || at.Lane == maxLanes {
		t.Errorf("it opens at %+v", at)
	}
	s = staged(t, logOf(t, "federates: [{count: 99, lookahead: 1, script: [TAR 5]}, {name: slow, lookahead: 1, script: [stay]}]", ""), Options{})
	if edges := s.marksAt(s.Open, "waits"); len(edges) != maxLanes-1 || !strings.HasSuffix(edges[0], "slow@0") {
		t.Errorf("the root has no lane: %v", edges)
	}
}

func TestTheFederationWithTheFindingIsShown(t *testing.T) {
	const reset = `{"op":"reset"}` + "\n"
	good := logOf(t, "ring", "")
	s := staged(t, good+reset+logOf(t, "two-federates", "conventional")+reset+good, Options{})
	if !strings.Contains(fmt.Sprint(s.Caveats), "number 2") || s.Findings[0].Step != s.Open || s.Open == 0 {
		t.Errorf("open at %d, %q", s.Open, s.Caveats)
	}
}

func TestBadOptions(t *testing.T) {
	for want, options := range map[string]Options{
		"is not a place":             {At: "rank0.jsonl.gz"},
		"not one of the log's files": {At: "rank7.jsonl:3"},
		`processes is called "Z"`:    {Only: []string{"Z"}},
		"is negative":                {Lines: -1},
		"is for a federation":        {Algorithm: galt.Conventional{}},
	} {
		if _, err := Paths([]string{badRoss}, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// damaged drops, repeats and swaps lines, and changes names and times.
func damaged(log string, src choice.Source) string {
	lines := slices.Collect(strings.Lines(log))
	for range 1 + src.IntN(8) {
		i, j := src.IntN(len(lines)), src.IntN(len(lines))
		switch src.IntN(6) {
		case 0:
			lines[i] = ""
		case 1:
			lines[i] = lines[j]
		case 2:
			lines[i], lines[j] = lines[j], lines[i]
		case 3:
			lines[i] = strings.Replace(lines[i], choice.Of(src, `"A"`, `"B"`), choice.Of(src, `"B"`, `"Z"`), 1)
		case 4:
			if before, _, timed := strings.Cut(lines[i], `"time":`); timed {
				lines[i] = before + `"order":"timestamp","time":` + choice.Of(src, `"inf"`, "-3", "0", "1e308") + "}\n"
			}
		default:
			lines = lines[:max(i, j)+1]
		}
	}
	if log = strings.Join(lines, ""); choice.OneIn(src, 2) {
		return strings.ReplaceAll(log, `{"op":"quiet"}`, "")
	}
	return log
}

// FuzzDamagedLogs wants a page or an error from any log, and never a panic. A federation's page is explained too.
func FuzzDamagedLogs(f *testing.F) {
	var logs []string
	for _, name := range []string{"straggler", "branching", "ring", "two-federates", "late-joiners", "retraction"} {
		logs = append(logs, logOf(f, name, ""))
	}
	for seed := range uint64(300) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		src := choice.Seed(seed)
		log := damaged(choice.Of(src, logs...), src)
		options := Options{Lines: choice.Of(src, 0, 1, 10), Only: choice.Of(src, nil, nil, []string{"A"})}
		if strings.Contains(log, `"fed"`) {
			options.Algorithm = choice.Of[galt.Algorithm](src, nil, galt.Conventional{})
		}
		if _, err := Paths(source(log, options)); err != nil && strings.Contains(err.Error(), "json") {
			t.Errorf("%v, in\n%s", err, log)
		}
	})
}

func Example() {
	html, err := Paths([]string{"../bridges/testdata/hung"}, Options{Title: "Who waits for whom?"})
	if err != nil {
		panic(err)
	}
	_, _ = os.Stdout.Write(html[:15])
	// Output: <!doctype html>
}

func BenchmarkAMillionLines(b *testing.B) {
	log := logOf(b, "{processes: 1000, phold: {messages: 1, lookahead: 1, spread: 8}, end: 1000, gvt: mattern}", "")
	for b.Loop() {
		if _, err := Paths(source(log, Options{Time: new(spec.Time(900))})); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(strings.Count(log, "\n")), "lines")
}
