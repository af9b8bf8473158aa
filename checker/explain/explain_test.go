package explain_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/warpcheck/warpcheck/checker/explain"
	"github.com/warpcheck/warpcheck/ref/galt"
)

// logOf writes one federate's log from steps such as "start 1; TAR 5; send m1 3 B".
func logOf(fed, steps string) string {
	var b strings.Builder
	name, _ := json.Marshal(fed)
	line := func(op, format string, args ...any) {
		fmt.Fprintf(&b, `{"op":%q,"fed":%s%s}`+"\n", op, name, fmt.Sprintf(format, args...))
	}
	for step := range strings.SplitSeq(steps, ";") {
		switch w := append(strings.Fields(step), "", "", "", ""); w[0] {
		case "":
		case "start", "regulator", "observer":
			if line("join", ""); w[0] != "observer" {
				line("enableTimeRegulation", `,"lookahead":%s`, w[1])
				line("timeRegulationEnabled", `,"time":0`)
			}
			if w[0] != "regulator" {
				line("enableTimeConstrained", "")
				line("timeConstrainedEnabled", `,"time":0`)
			}
		case "send":
			line("send", `,"id":%q,"time":%s%s`, w[1], w[2], strings.TrimSuffix(`,"to":["`+w[3]+`"]`, `,"to":[""]`))
		case "receive":
			line("receive", `,"id":%q,"time":%s,"order":"timestamp"`, w[1], w[2])
		case "retract":
			line("retract", `,"id":%q`, w[1])
		case "grant":
			line("timeAdvanceGrant", `,"time":%s`, w[1])
		case "refused":
			line("TAR", `,"time":%s,"error":"no"`, w[1])
		case "hangs":
			line("queryLogicalTime", `,"time":0,"began":1,"ended":4611686018427387904`)
		case "cut":
			b.WriteString(`{"op":"timeAdv`)
		case "quiet", "reset":
			fmt.Fprintf(&b, `{"op":%q}`+"\n", w[0])
		case "enableTimeRegulation", "modifyLookahead":
			line(w[0], `,"lookahead":%s`, w[1])
		case "join", "resign", "enableTimeConstrained", "disableTimeConstrained":
			line(w[0], "")
		default:
			line(w[0], `,"time":%s`, w[1])
		}
	}
	return b.String()
}

// explained explains a file each for A, B and so on.
func explained(t *testing.T, a galt.Algorithm, federates ...string) *explain.Explanation {
	t.Helper()
	dir := t.TempDir()
	for i, steps := range federates {
		name := string(rune('A' + i))
		if err := os.WriteFile(filepath.Join(dir, name+".jsonl"), []byte(logOf(name, steps)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	e, err := explain.Paths([]string{dir}, explain.Options{Algorithm: a})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func gist(e *explain.Explanation) string {
	text := string(e.Case)
	for _, r := range e.Blocked {
		text += fmt.Sprintf("; %s wants %v, by %s", r.Fed, r.Wants, strings.Join(r.By, " "))
	}
	for _, g := range e.Owed {
		text += fmt.Sprintf("; %s owed %v", g.Fed, g.Time)
	}
	for _, r := range e.Unsure {
		text += "; " + r.Fed + " unsure"
	}
	return text
}

func TestCases(t *testing.T) {
	for _, c := range []struct {
		name       string
		federates  []string
		want, says string
	}{
		{"nobody waits", []string{"start 1", "start 1; refused 5"}, "none", "Nobody is waiting"},
		{"one has not asked", []string{"start 1", "start 1; TAR 5"}, "idle; B wants 5, by A", "A must ask for a time beyond 4;"},
		{"available needs less", []string{"start 1", "start 1; TARA 5"}, "idle; B wants 5, by A", "A must ask for 4 or later;"},
		{"zero lookahead", []string{"start 0", "start 1; TAR 5"}, "idle; B wants 5, by A", "A must ask for 5 or later;"},
		{"the end of time", []string{"start 1", `observer; TAR "inf"`}, "idle; B wants inf, by A", "A must ask for inf;"},
		{"a chain", []string{"start 1; TAR 9", "start 1; TAR 5", "start 1"}, "idle; B wants 5, by C; A wants 9, by B C", "TAR(9) for C and B"},
		{"a call that never returns", []string{"start 1; hangs", "start 1; TAR 5"}, "idle; B wants 5, by A", "line 6 never returned"},
		{"a request that was refused", []string{"start 1; refused -1", "start 1; TAR 5"}, "idle; B wants 5, by A", "its TAR(-1) on line 6 was refused (no)"},
		{"one that was made good", []string{"start 1; refused -1; TAR 1; grant 1", "start 1; TAR 5"}, "idle; B wants 5, by A", "stamped 2 or later ("},
		{"one from before a rejoin", []string{"start 1; refused -1; resign; start 1", "start 1; TAR 5"}, "idle; B wants 5, by A", "stamped 1 or later ("},
		{"the holder may be an unknown sender", []string{"start 1", "start 1; TAR 5; receive m 1"}, "unknown; B wants 5, by A", "it may have sent m"},
		{"but not of a stamp below its output time", []string{"start 2", "start 1; TAR 5; receive m 1"}, "idle; B wants 5, by A", ""},
		{"the holder's file breaks off", []string{"start 1; cut", "start 1; TAR 5"}, "unknown; B wants 5, by A", "cannot tell whether A asked"},

		{"a grant is owed", []string{"start 1; TAR 5", "start 1; TAR 9"}, "owed; B wants 9, by A; A owed 5", "RTI is at fault, or a log was not flushed, or A no longer takes callbacks"},
		{"owed, but the file breaks off", []string{"start 1; TAR 5; cut", "start 1; TAR 9"}, "owed; B wants 9, by A; A owed 5", "may be in what is lost"},
		{"the holder resigned", []string{"start 1; resign", "start 1; TAR 5"}, "owed; B owed 5", ""},
		{"a flush is owed its GALT", []string{"start 1", "start 1; FQR 5"}, "owed; B owed 1", ""},
		{"or the least stamp that it delivered", []string{"regulator 1; send m 3 B; send n 4 B; TAR 9; grant 9", "observer; FQR 8; receive m 3; receive n 4"}, "owed; B owed 3", ""},
		{"or has yet to", []string{"regulator 1; send m 3 B; TAR 9; grant 9", "observer; FQR 8"}, "owed; B owed 3", ""},
		{"a message ends the NMR", []string{"start 1; send m 3 B; TAR 8", "start 1; NMR 10"}, "owed; A wants 8, by B; B owed 3", "check that B had joined when m was sent"},
		{"a retracted one does not", []string{"start 1; send m 3 B; retract m; TAR 8", "start 1; NMR 10"}, "owed; B wants 10, by A; A owed 8", ""},
		{"nor one for another", []string{"start 1; send m 3 C; TAR 8", "start 1; NMR 10", "join"}, "owed; B wants 10, by A; A owed 8", ""},

		{"subscribers unknown", []string{"start 1; send m 3; TAR 8", "start 1; NMR 10"}, "unknown; B unsure; A unsure", "A holds it back, unless B subscribes to m"},
		{"blocked either way", []string{"start 1; send m 3", "start 1; NMR 10"}, "idle; B wants 10, by A", ""},
		{"owed either way", []string{"regulator 1; send m 3; TAR 20; grant 20", "start 1; NMR 10"}, "owed; B owed 10", "or 3 if it subscribes to m"},
		{"a delivery settles it", []string{"start 1; send m 2; send n 3; TAR 2; grant 2", "start 1; TAR 1; grant 1; NMR 9; receive n 3"}, "idle; B wants 3, by A", ""},
		{"sent before a rejoin or after", []string{"regulator 1; send m 3 B; TAR 4; grant 4", "observer; resign; observer; NMR 10"}, "unknown; B unsure", "unless B had rejoined when A sent it m"},
		{"blocked by either", []string{"start 1; send m 3 B", "start 1; resign; start 1; NMR 10"}, "idle; B wants 10, by A", ""},

		{"a sender is missing", []string{"start 1; TAR 9", "start 1; TAR 5; receive m 2"}, "unknown; A wants 9, by B; B unsure", "B receives m, which no file sends"},
		{"a receiver is missing", []string{"start 1; send m 3 C; TAR 9", "start 1; TAR 5"}, "unknown; A wants 9, by B; B unsure", "sent to C, whose log is missing"},
		{"a file is empty", []string{"start 1; TAR 9", "start 1; TAR 5", ""}, "unknown; A wants 9, by B; B unsure", "no record in"},
		{"a file lacks the last federation", []string{"start 1; reset; start 1; TAR 9", "start 1; reset; start 1; TAR 5", "start 1"}, "unknown; A wants 9, by B; B unsure", "C.jsonl"},
		{"a file lacks its beginning", []string{"TAR 5", "start 1"}, "unknown; A unsure", "no join is logged for A"},
		{"only one file is given", []string{"start 1; TAR 5"}, "unknown; A unsure", "nobody regulates A"},
		{"two are in doubt", []string{"start 1; TAR 5", "start 1; TAR 5", ""}, "unknown; A unsure; B unsure", "why A and B wait."},
		{"but nobody holds the unconstrained", []string{"regulator 1; TAR 5", ""}, "owed; A owed 5", ""},
		{"the holder's log is behind", []string{"start 1", "start 1; TAR 5; grant 5; TAR 6"}, "unknown; B unsure", "A's log stops early"},
		{"a delivery shows that too", []string{"start 1", "start 1; TAR 9; receive m 7", "regulator 1; send m 7 B; TAR 20; grant 20"}, "unknown; B unsure", "let B reach 7"},
		{"but not one in a flush", []string{"start 1", "observer; FQR 9; receive m 7", "start 1; send m 7 B; TAR 20"}, "owed; C wants 20, by A; B owed 1", ""},
		{"the waiter's log is behind", []string{"start 1; TAR 1", "start 1; TAR 5; grant 5"}, "unknown; A unsure", "A's log stops early"},

		{"constraint waits for GALT", []string{"regulator 1", "join; TAR 5; grant 5; enableTimeConstrained"}, "idle; B wants 5, by A", ""},
		{"and may at exactly GALT", []string{"regulator 5", "join; TAR 5; grant 5; enableTimeConstrained"}, "unknown; B unsure", "leaves it to the RTI"},
		{"but not beyond", []string{"regulator 6", "join; TAR 5; grant 5; enableTimeConstrained"}, "owed; B owed 5", "could safely be enabled"},
		{"regulation is owed", []string{"start 1", "join; enableTimeRegulation 1"}, "owed; B owed 0", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := explained(t, nil, c.federates...)
			if got := gist(e); got != c.want || !strings.Contains(e.String(), c.says) {
				t.Errorf("got %q, want %q and the words %q, in\n%s", got, c.want, c.says, e)
			}
			if _, err := json.Marshal(e); err != nil {
				t.Error(err)
			}
		})
	}
}

// lockStep writes one log from steps such as "A: start 1 | B: TAR 5", with a quiet line after each.
func lockStep(script string) (log string) {
	for step := range strings.SplitSeq(script, "|") {
		fed, steps, _ := strings.Cut(step, ":")
		log += logOf(strings.TrimSpace(fed), steps+"; quiet")
	}
	return log
}

func TestALockStepLogThatIsNotAtRest(t *testing.T) {
	log := lockStep("A: start 1 | B: start 1 | B: TAR 5")
	for end, want := range map[string]string{
		"":      "A has not asked to advance and holds back B.",
		"cut":   "The logs cannot tell whether A asked to advance.",
		"TAR 9": "A grant is owed to B, as far as the logs go.",
	} {
		if got := of(t, log+logOf("A", end), nil).Summary; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAMessageSentBeforeAJoinIsNotQueued(t *testing.T) {
	for joined, want := range map[int]string{1: "owed; A wants 8, by B; B owed 3", 9: "owed; B wants 10, by A; A owed 8"} {
		log := strings.Replace(logOf("A", "start 1; send m 3 B; TAR 8"), `"id"`, `"began":5,"ended":6,"id"`, 1) +
			strings.Replace(logOf("B", "start 1; NMR 10"), `"fed"`, fmt.Sprintf(`"began":%d,"ended":%[1]d,"fed"`, joined), 1)
		if got := gist(of(t, log, nil)); got != want {
			t.Errorf("joining at %d: got %q, want %q", joined, got, want)
		}
	}
}

func TestListsAreNeverNull(t *testing.T) {
	text, err := json.Marshal(explained(t, galt.Conventional{}, "join"))
	if err != nil || strings.Contains(string(text), "null") || !strings.Contains(string(text), `"blocked":[],"owed":[]`) {
		t.Errorf("%s, %v", text, err)
	}
}

func TestAlgorithms(t *testing.T) {
	for _, c := range []struct {
		algorithm  galt.Algorithm
		lookahead  string
		cycle      []string
		conditions []bool
	}{
		{galt.Conventional{}, "0.5", []string{"A", "B"}, []bool{true, true, true, true}},
		{galt.NullMessage{}, "0", []string{"A", "B"}, []bool{true, true, true, true}},
		{galt.NullMessage{}, "0.5", []string{}, []bool{false, true, false, false}},
		{galt.SlidingWindow{}, "0", []string{}, []bool{false, true, true, false}},
	} {
		e := explained(t, c.algorithm, "start "+c.lookahead+"; NMR 5", "start "+c.lookahead+"; NMR 7")
		var holds []bool
		for _, condition := range e.Algorithm.Conditions {
			holds = append(holds, condition.Holds)
		}
		if !cmp.Equal(e.Algorithm.Cycle, c.cycle) || !cmp.Equal(e.Algorithm.Deadlocked, c.cycle) || !cmp.Equal(holds, c.conditions) {
			t.Errorf("%T with lookahead %s:\n%s", c.algorithm, c.lookahead, e)
		}
		if got, want := strings.Count(e.DOT(), "style=bold"), len(c.cycle); got != want {
			t.Errorf("%d bold edges, want %d:\n%s", got, want, e.DOT())
		}
		if got := gist(e); got != "owed; B wants 7, by A; A owed 5" {
			t.Errorf("what is safe does not depend on the algorithm, but it is %q", got)
		}
	}
}

func TestLookaheadAdvice(t *testing.T) {
	a := explained(t, nil,
		"start 0.1; TAR 0.7; grant 0.7; send m 1.9 B; send n 1 B; TAR 2; send o 2.5 B; grant 2",
		"start 5; TAR 0.5; grant 0.5; TAR 2; receive n 1; receive m 1.9; grant 2",
		"start 0; TAR 2; grant 2", "start 0; TAR 2; grant 2", "regulator 0; TAR 2; grant 2").Lookahead
	got := map[string]string{}
	for _, r := range a.Federates {
		got[r.Fed] = fmt.Sprintf("%v %v %s", r.Declared, r.Allowed, filepath.Base(r.Tightest))
	}
	want := map[string]string{"A": "0.1 0.3 A.jsonl:9", "B": "5 inf .", "C": "0 inf .", "D": "0 inf .", "E": "0 inf ."}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	// Only A has to ask a second time, and three wait for it to.
	if !cmp.Equal(a.HeldMost, []string{"A"}) || !cmp.Equal(a.ZeroCycle, []string{"C", "D"}) {
		t.Errorf("%+v", a)
	}
}

func TestARequestThatStillWaitsIsCountedOnce(t *testing.T) {
	for _, script := range []string{
		"A: start 1 | B: start 1 | A: send m 3 B; TAR 8 | B: NMR 10",
		"A: start 1 | B: start 1 | A: TAR 8 | B: FQR 10",
		"A: start 1 | B: start 1 | A: TAR 8 | B: resign | B: start 1",
	} {
		if a := of(t, lockStep(script), nil).Lookahead; a.Federates[0].Fed != "B" || a.Federates[0].Held != 1 {
			t.Errorf("%s: %+v", script, a)
		}
	}
	// B has not given way to A, whatever it asked for: C is the last to, and B is yet to.
	a := of(t, lockStep("A: observer | B: start 1 | C: regulator 1 | C: send m 3 B | B: NMR 10 | A: TAR 8 | C: TAR 9; grant 9"), nil).Lookahead
	if a.Federates[0].Held != 1 || a.Federates[1].Held != 1 {
		t.Errorf("%+v", a)
	}
}

func TestAZeroCycleIsOfThoseThatWereThereTogether(t *testing.T) {
	for script, want := range map[string]string{
		"A: start 0 | B: start 0 | A: resign | B: resign":              "A B",
		"A: start 0 | A: resign | B: start 0":                          "",
		"A: start 0 | A: disableTimeConstrained | B: start 0":          "",
		"A: start 0 | B: start 0 | A: modifyLookahead 1":               "",
		"A: start 0 | A: resign | B: start 0 | C: start 0 | C: resign": "B C",
	} {
		if got := strings.Join(of(t, lockStep(script), nil).Lookahead.ZeroCycle, " "); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestEqualFederatesShareTheBlame(t *testing.T) {
	const steps = "start 1; TAR 2; grant 2; TAR 4; grant 4"
	if a := explained(t, nil, steps, steps, steps).Lookahead; len(a.HeldMost) != 3 || a.Federates[0].Held != 4 || a.Requests != 6 {
		t.Errorf("%+v", a)
	}
}

func TestNamesStayText(t *testing.T) {
	names := []string{`"; x`, `</script><b>`, `a\`, `\N&lt;`, "bell\a\x1b[2J"}
	log := logOf(names[0], "start 1")
	for _, name := range names[1:] {
		log += logOf(name, "start 1; TAR 5")
	}
	e, err := explain.Paths([]string{"-"}, explain.Options{Stdin: strings.NewReader(log)})
	if err != nil {
		t.Fatal(err)
	}
	if strings.ContainsAny(e.String()+e.DOT(), "\a\x1b") {
		t.Errorf("a control character is raw in %q", e.String()+e.DOT())
	}
	if want := `f0 [label="\"; x\nat 0, no request", shape=box, style=bold];`; !strings.Contains(e.DOT(), want) {
		t.Errorf("no %s in\n%s", want, e.DOT())
	}
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("the rest is skipped, because Graphviz is not installed")
	}
	dot := exec.CommandContext(t.Context(), "dot", "-Tjson")
	dot.Stdin = strings.NewReader(e.DOT())
	out, err := dot.Output()
	var drawn struct {
		Objects []struct {
			Label []struct{ Text string } `json:"_ldraw_"`
		}
	}
	if err != nil || json.Unmarshal(out, &drawn) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var got []string
	for _, node := range drawn.Objects {
		got = append(got, node.Label[2].Text) // after the font and the colour
	}
	if diff := cmp.Diff(append(names[:4:4], `bell\a\x1b[2J`), got); diff != "" {
		t.Errorf("Graphviz draws other names:\n%s", diff)
	}
}

func crowd(n, rounds int) string {
	var log strings.Builder
	for i := range n {
		steps := "start 1"
		for round := range rounds {
			steps += fmt.Sprintf("; send m%d.%d %d; TAR %d; grant %[4]d", i, round, round+1, round+1)
		}
		if i > 0 {
			steps += fmt.Sprintf("; TAR %d", rounds+1+i)
		}
		log.WriteString(logOf(fmt.Sprint("F", i), steps))
	}
	return log.String()
}

func TestFiveHundredFederatesFitAScreen(t *testing.T) {
	e, err := explain.Paths([]string{"-"}, explain.Options{Stdin: strings.NewReader(crowd(500, 1))})
	if err != nil {
		t.Fatal(err)
	}
	if len(e.Blocked) != 499 || len(e.Blocked[498].By) != 499 || len(e.Roots) != 1 || e.Roots[0].Fed != "F0" || len(e.String()) > 1600 {
		t.Errorf("%d blocked, %d roots:\n%s", len(e.Blocked), len(e.Roots), e)
	}
	if all, toRoot := strings.Count(e.DOT(), "->"), strings.Count(e.DOT(), "-> f0 "); all != 499 || toRoot != 499 {
		t.Errorf("the graph has %d edges, %d to the root", all, toRoot)
	}
}

// Each waits for all before it. Only the lists of who waits for whom may grow with that.
func TestAnEdgeCostsLittleMemory(t *testing.T) {
	const n = 1000
	log := crowd(n, 0)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	of(t, log, nil).DOT()
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / (n * n / 2); each > 150 {
		t.Errorf("%d bytes an edge", each)
	}
}

func BenchmarkFiveHundredFederates(b *testing.B) {
	log := crowd(500, 100)
	for b.Loop() {
		if _, err := explain.Paths([]string{"-"}, explain.Options{Stdin: strings.NewReader(log), Algorithm: galt.Conventional{}}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestBadInput(t *testing.T) {
	for log, want := range map[string]string{
		`{"op":"gvt","time":1}`: "is a Time Warp log",
		`{"op":"quiet"}`:        "no federate does anything",
		``:                      "empty",
	} {
		if _, err := explain.Paths([]string{"-"}, explain.Options{Stdin: strings.NewReader(log + "\n")}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", log, err, want)
		}
	}
}

func Example() {
	e, err := explain.Paths([]string{"../bridges/testdata/hung"}, explain.Options{})
	if err != nil {
		panic(err)
	}
	for _, request := range e.Blocked {
		fmt.Println(request.Fed, "wants", request.Wants, "and waits for", request.By)
	}
	fmt.Println(e.Roots[0].Fed, "is", e.Roots[0].Case)
	// Output:
	// aircraft wants 2.5 and waits for [weather]
	// radar wants 3 and waits for [weather]
	// weather is idle
}
