package fuzz_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/fuzz"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

func TestTimeWarp(t *testing.T) { checkRapidly(t, fuzz.TimeWarp) }

func FuzzTimeWarp(f *testing.F) { fuzzBytes(f, fuzz.TimeWarp) }

// hardCases says which of them a random run meets.
func hardCases(t *testing.T, src choice.Source) map[string]bool {
	t.Helper()
	system, err := simulation.Random(src).System()
	if err != nil {
		t.Fatal(err)
	}
	trial, err := system.Check(src)
	if err != nil {
		t.Fatal(err)
	}
	met := map[string]bool{}
	meet := func(name string, now bool) { met[name] = met[name] || now }
	k := timewarp.New(system.Model, system.Options, func(timewarp.Action) {})
	rolledBack := map[model.Message][]tw.LP{} // by whom, on the way to this anti-message
	for _, step := range trial.Steps {
		var taken timewarp.Packet
		if step.Kind == timewarp.Deliver {
			taken = k.Network[step.LP][step.Packet]
		}
		var chain []tw.LP
		if taken.Kind == timewarp.Negative {
			chain = rolledBack[taken.Message]
		}
		p, undone := &k.Processes[step.LP], 0
		k.Do(step, func(a timewarp.Action) {
			switch a.Op {
			case tw.Undo:
				undone++
				meet("a rollback at exactly GVT", p.GVT > 0 && a.Message.Time == p.GVT)
				meet("a straggler that ties", taken.Kind == timewarp.Positive && a.Message.Time == taken.Message.Time)
				meet("a cascade", len(chain) > 0 && chain[len(chain)-1] != a.LP)
				meet("a cascade in a circle", len(chain) > 1 && chain[len(chain)-1] != a.LP && slices.Contains(chain, a.LP))
			case tw.Cancel:
				rolledBack[a.Message] = append(slices.Clone(chain), a.LP)
				meet("a doubtful send cancelled", system.Lazy && step.Kind == timewarp.Execute)
			case tw.Keep:
				meet("a doubtful send kept", true)
			case tw.Annihilate:
				meet("an anti-message that comes first", taken.Kind == timewarp.Positive)
			case tw.Coast:
				meet("coasting below GVT", a.Message.Time < p.GVT)
			case tw.Commit:
				meet("a zero delay committed", a.Message.Age > 0)
				meet("a failure committed", a.Failure != "")
			case tw.GVT:
				meet("a distributed GVT rising with messages in flight", p.Algorithm != nil && slices.ContainsFunc(slices.Concat(k.Network...),
					func(packet timewarp.Packet) bool { return packet.Kind != timewarp.Control }))
			}
		})
		meet("a rollback of five events", undone >= 5)
		meet("a process held back by the window", system.Window > 0 && p.LVT() > p.GVT+system.Window && p.LVT() < k.Options.End)
		for i, e := range p.Input {
			meet("twins in one queue", i > 0 && e.Message == p.Input[i-1].Message)
		}
		if step.Kind == timewarp.Execute {
			e := p.Input[p.Executed-1]
			meet("a failure undone", e.Failure != "" && e.Time < k.Options.End &&
				!slices.ContainsFunc(trial.Committed[step.LP], func(f simulation.Final) bool { return f.Message == e.Message && f.Failure != "" }))
		}
	}
	return met
}

// A fuzzer that never gets to the hard cases passes for nothing.
func TestSimulationsReachTheHardCases(t *testing.T) {
	const runs, cases = 2000, 15
	times := map[string]int{}
	for seed := range uint64(runs) {
		for name, met := range hardCases(t, choice.Seed(seed)) {
			if met {
				times[name]++
			}
		}
	}
	t.Log(times)
	for name, n := range times {
		if n < 5 {
			t.Errorf("%s: only %d of %d runs", name, n, runs)
		}
	}
	if len(times) != cases {
		t.Errorf("%d of the %d hard cases were met", len(times), cases)
	}
}

// Each file of the seed corpus is named for the hard case that it reaches.
func TestTheTimeWarpCorpusIsCurrent(t *testing.T) {
	files, _ := filepath.Glob("testdata/fuzz/FuzzTimeWarp/case-*")
	if len(files) == 0 {
		t.Fatal("there is no corpus")
	}
	for _, file := range files {
		var data string
		text, err := os.ReadFile(file)
		if err == nil {
			_, err = fmt.Sscanf(string(text), "go test fuzz v1\n[]byte(%q)", &data)
		}
		name := strings.ReplaceAll(strings.TrimPrefix(filepath.Base(file), "case-"), "_", " ")
		if err != nil || !hardCases(t, choice.Bytes([]byte(data)))[name] {
			t.Errorf("%s does not reach its case: %v", file, err)
		}
	}
}

// leaky is the paper's example, with a count of events outside the state.
type leaky struct {
	model.Table
	events *[3]uint64
}

func (l leaky) Start(lp tw.LP, out *model.Effects) model.Trail {
	l.events[lp] = 0
	return l.Table.Start(lp, out)
}

func (l leaky) Execute(t model.Trail, m model.Message, out *model.Effects) (model.Trail, error) {
	l.events[m.To]++
	out.Print(fmt.Sprint("event ", l.events[m.To]))
	return l.Table.Execute(t, m, out)
}

func TestOwnModel(t *testing.T) {
	if err := errors.Join(fuzz.Model(model.Paper(), spec.Inf), fuzz.VerifyModel(t.Context(), model.Paper(), 9)); err != nil {
		t.Error(err)
	}
	failing := model.Paper()
	failing.Rules[model.Point{LP: 2, Time: 8}] = []model.Rule{{Fail: "no"}}
	for want, err := range map[string]error{
		"(-sequential +committed)": fuzz.Model(leaky{model.Paper(), new([3]uint64)}, spec.Inf),
		"C fails at 8: error: no":  fuzz.Model(failing, 9),
		"a pass would be empty":    fuzz.VerifyModel(t.Context(), model.Paper(), 2),
		"give an earlier end":      fuzz.Model(model.PHOLD{N: 1, Messages: 1}, 1),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
	if err := fuzz.VerifyModel(t.Context(), leaky{model.Paper(), new([3]uint64)}, spec.Inf); !errors.Is(err, explore.ErrModel) {
		t.Errorf("state outside the state: got %v", err)
	}
}
