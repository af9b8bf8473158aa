package proofs_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// TestFederationTwin gives the same random steps to the Lean definitions and to
// ref/galt and deadlock. After each it compares the callbacks, the state, the
// enabled steps, the wait-for graph, the four conditions and who is deadlocked.
func TestFederationTwin(t *testing.T) {
	exe := twin(t, "federation-twin")
	tr := transcribe(4000, galtAlgorithms)
	if diff := tr.compare(t, exe); diff != "" {
		t.Fatal(diff)
	}
	want := []string{"grant of a flush below its request", "grant of a next message below its request",
		"delivery", "gradual decrease of lookahead", "strict floor", "send while waiting",
		"deadlock of all", "deadlock of some", "four conditions and no deadlock"}
	for _, kind := range moveNames[1:] {
		want = append(want, kind, "refused "+kind)
	}
	for _, request := range moveNames[1:sendMove] {
		want = append(want, "grant of "+request)
	}
	for _, c := range deadlock.Conditions(galt.New(nil), nil) {
		want = append(want, c.Name+" true", c.Name+" false")
	}
	for _, what := range want {
		if tr.seen[what] < 20 {
			t.Errorf("%s came up only %d times", what, tr.seen[what])
		}
	}
	if tr.seen["step"] < 100_000 {
		t.Errorf("only %d steps were taken", tr.seen["step"])
	}
	t.Log(tr.seen)
}

// eager takes a pending flush at its word, though it may be granted less.
type eager struct{ galt.SlidingWindow }

func (eager) Output(j *galt.Federate) spec.Bound {
	if j.Request == hla.FQR {
		return j.SendFloor()
	}
	return j.ELT()
}

func TestFederationTwinSeesAChangeInGo(t *testing.T) {
	exe := twin(t, "federation-twin")
	if transcribe(30, []galt.Algorithm{eager{}}).compare(t, exe) == "" {
		t.Error("a wrong output time went unnoticed")
	}
}

func TestFederationTwinSeesAChangeInLean(t *testing.T) {
	twin(t, "federation-twin")
	files, source := leanFiles(t), ""
	for _, name := range []string{"Federate", "Manager", "Deadlock", "Stuck", "Lemmas/Cycle"} {
		source += strings.Replace(files["Federation/"+name+".lean"], "end Federation.Federate", "end Federate end Federation", 1)
	}
	source = regexp.MustCompile(`(?m)^import .*$`).ReplaceAllString(source+files["Federation/Twin.lean"], "")
	changed := strings.Replace(source, "∨ f.request = some .nmr then laterThan t", "then laterThan t", 1)
	if transcribe(6, galtAlgorithms).compare(t, "lean", "--run", tempFile(t, "Changed.lean", changed)) == "" {
		t.Error("an NMR that leaves its time open went unnoticed")
	}
}

// galtAlgorithms are numbered as Federation/Twin.lean numbers them.
var galtAlgorithms = []galt.Algorithm{galt.SlidingWindow{}, galt.Conventional{}, galt.NullMessage{}}

// A move is a call or a step of the manager, as Federation/Twin.lean reads it.
type move struct {
	kind    int
	fed, to hla.Fed
	ticks   int
}

// Kinds 1 to 5 are the requests.
const (
	sendMove = 6 + iota
	lookaheadMove
	grantMove
	updateMove
)

var moveNames = []string{1: "TAR", "TARA", "NMR", "NMRA", "FQR", "send", "modifyLookahead", "grant", "update"}

// tick is Lean's unit of time. Its multiples add up exactly.
const tick = 0.5

func ticks(t spec.Time) int { return int(t / tick) }

func (v move) call() *hla.Record {
	r := &hla.Record{Op: hla.TAR + hla.Op(v.kind-1), Fed: v.fed, Time: spec.Time(v.ticks) * tick}
	switch v.kind {
	case sendMove:
		r.Op, r.To = hla.Send, []hla.Fed{v.to}
	case lookaheadMove:
		r.Op, r.Lookahead, r.Time = hla.ModifyLookahead, r.Time, 0
	}
	return r
}

func (v move) step() galt.Step {
	if v.kind == grantMove {
		return galt.Step{Kind: galt.Grant, Fed: v.fed}
	}
	return galt.Step{Kind: galt.Update, Fed: v.fed}
}

func (v move) enabled(m *galt.Manager, steps []galt.Step) bool {
	if v.kind >= grantMove {
		return slices.Contains(steps, v.step())
	}
	return m.Refusal(v.call()) == ""
}

// drawMove draws a move, legal or not, close to where it would matter.
func drawMove(src choice.Source, m *galt.Manager) move {
	v := move{fed: hla.Fed(src.IntN(len(m.Federates))), to: hla.Fed(src.IntN(len(m.Federates)))}
	if steps := m.Steps(nil); len(steps) > 0 && choice.OneIn(src, 2) {
		s := choice.Of(src, steps...)
		return move{kind: map[galt.Kind]int{galt.Grant: grantMove, galt.Update: updateMove}[s.Kind], fed: s.Fed}
	}
	f := &m.Federates[v.fed]
	switch v.kind = choice.Of(src, 1, 2, 3, 4, 4, 5, sendMove, sendMove, lookaheadMove, grantMove, updateMove); v.kind {
	case sendMove:
		v.ticks = max(0, ticks(f.SendFloor().Time)+choice.Of(src, 0, 0, 1, 3, -1))
	case lookaheadMove:
		v.ticks = choice.Of(src, 0, 1, 2, 5)
	default:
		v.ticks = max(0, ticks(f.Time)+choice.Of(src, 0, 1, 1, 2, 3, 6, -1))
	}
	return v
}

// A transcript is what Lean is asked, and what it must answer.
type transcript struct {
	asked   bytes.Buffer
	answers []string // ? stands for any one character
	seen    map[string]int
}

func transcribe(runs int, algorithms []galt.Algorithm) *transcript {
	tr := &transcript{seen: map[string]int{}}
	for run := range runs {
		src := choice.Seed(uint64(run))
		m := tr.start(src, algorithms, run%len(algorithms))
		for refused, left := 0, 60; left > 0 && refused < 12; left-- {
			v := drawMove(src, m)
			for v.kind == updateMove && run%2 == 0 { // lets stored GALTs go stale
				v = drawMove(src, m)
			}
			if v.enabled(m, m.Steps(nil)) {
				refused = 0
				tr.record(src, m, v, tr.take(m, v))
			} else if refused++; choice.OneIn(src, 4) {
				tr.seen["refused "+moveNames[v.kind]]++
				tr.record(src, m, v, "refused")
			}
		}
	}
	return tr
}

// start joins one to five federates, which regulate and are constrained.
func (tr *transcript) start(src choice.Source, algorithms []galt.Algorithm, which int) *galt.Manager {
	m := galt.New(algorithms[which])
	fmt.Fprint(&tr.asked, 0, which)
	for i := range choice.Of[hla.Fed](src, 1, 2, 2, 3, 3, 3, 4, 5) {
		lookahead := choice.Of(src, 0, 0, 1, 2, 3)
		fmt.Fprint(&tr.asked, " ", lookahead)
		for _, op := range []hla.Op{hla.Join, hla.EnableRegulation, hla.EnableConstraint} {
			m.Call(&hla.Record{Op: op, Fed: i, Lookahead: spec.Time(lookahead) * tick})
			m.Rest(nil)
		}
	}
	fmt.Fprintln(&tr.asked)
	tr.answers = append(tr.answers, "started")
	return m
}

func (tr *transcript) note(what string, happened bool) {
	if happened {
		tr.seen[what]++
	}
}

// take makes an enabled move, and tells its callbacks in order.
func (tr *transcript) take(m *galt.Manager, v move) string {
	f := &m.Federates[v.fed]
	before := *f
	var callbacks []hla.Record
	if v.kind < grantMove {
		m.Call(v.call())
	} else {
		callbacks = m.Take(v.step(), nil)
	}
	tr.seen["step"]++
	tr.seen[moveNames[v.kind]]++
	early := v.kind == grantMove && f.Time < before.Requested
	tr.note("grant of "+before.Request.Short(), v.kind == grantMove)
	tr.note("grant of a flush below its request", early && before.Request == hla.FQR)
	tr.note("grant of a next message below its request", early && before.Request.IsNext())
	tr.note("delivery", len(callbacks) > 1)
	tr.note("gradual decrease of lookahead", v.kind == grantMove && f.ActualLookahead() > f.Lookahead)
	tr.note("strict floor", f.Floor.Strict)
	tr.note("send while waiting", v.kind == sendMove && f.Waiting())
	told := "taken"
	for _, r := range callbacks {
		told += fmt.Sprintf(", %v %d %d", r.Op, r.Fed, ticks(r.Time))
		if r.ReceiveOrder {
			told += " in receive order"
		}
	}
	return told
}

// compare runs a Lean twin, and tells the run up to its first wrong answer.
func (tr *transcript) compare(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(tr.asked.Bytes()), os.Stderr
	out, err := cmd.Output()
	got := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(out), "\r", "")), "\n")
	if err != nil || len(got) != len(tr.answers) {
		t.Fatalf("%s gave %d answers of %d: %v\n%.2000s", program, len(got), len(tr.answers), err, out)
	}
	began := 0
	for k, want := range tr.answers {
		if want == "started" {
			began = k
		}
		if !slices.EqualFunc([]byte(want), []byte(got[k]), func(w, g byte) bool { return w == g || w == '?' }) {
			run := strings.Split(tr.asked.String(), "\n")[began : k+1]
			return fmt.Sprintf("after\n%s\nGo:   %s\nLean: %s", strings.Join(run, "\n"), want, got[k])
		}
	}
	return ""
}
