package timewarp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// play runs a story. Each line is a step, "B execute", "B take 6", "C take -8"
// or "gvt", then a colon and what it must do, or "disabled".
func play(t *testing.T, m model.Table, o timewarp.Options, story string) *timewarp.Kernel[model.Trail] {
	t.Helper()
	k := timewarp.New(m, o, func(timewarp.Action) {})
	for line := range strings.Lines(strings.TrimSpace(story)) {
		command, want, _ := strings.Cut(strings.TrimSpace(line), ":")
		steps, did := slices.Collect(k.Steps()), []string{"disabled"}
		if i := slices.IndexFunc(steps, func(s timewarp.Step) bool { return name(k, s) == command }); i >= 0 {
			did = nil
			k.Do(steps[i], func(a timewarp.Action) {
				if a.Op < timewarp.Post && a.Op != tw.GVT && a.Op != tw.Receive && a.Op != tw.Execute {
					did = append(did, strings.TrimSpace(fmt.Sprint(a.Op, " ", a.Message.Time, " ", a.Output, a.Failure)))
				}
			})
		}
		if got := strings.Join(did, ", "); got != strings.TrimSpace(want) {
			t.Fatalf("%s: %s\nwant:%s", command, got, want)
		}
	}
	return k
}

func name(k *timewarp.Kernel[model.Trail], s timewarp.Step) string {
	switch s.Kind {
	case timewarp.Execute:
		return fmt.Sprint(s.LP, " execute")
	case timewarp.Deliver:
		packet := k.Network[s.LP][s.Packet]
		return fmt.Sprint(s.LP, " take ", packet.Message.Time*spec.Time(packet.Kind))
	}
	return "gvt"
}

// ahead brings the paper's example to where only B's 8 and the straggler are in transit.
const ahead = `
	C execute
	B execute
	A execute: send 7, send 9, send 6
	B take 7
	B execute: send 8
	B take 9
	B execute`

func TestRollbackCascades(t *testing.T) {
	k := play(t, model.Paper(), timewarp.Options{}, ahead+`
		C take 8
		C execute
		B take 6: undo 9, undo 7, cancel 8
		C take -8: undo 8, annihilate 8
		C execute: disabled`)
	for lp, want := range []struct{ clock, lvt spec.Time }{{4, spec.Inf}, {5, 6}, {2, spec.Inf}} {
		if p := &k.Processes[lp]; p.State.Clock != want.clock || p.LVT() != want.lvt || len(p.States) != 2 {
			t.Errorf("process %d is %+v, want %v", lp, p, want)
		}
	}
}

func TestOnlyLinksThatReorderLetTheAntiMessageComeFirst(t *testing.T) {
	const cancelled = ahead + "\nB take 6: undo 9, undo 7, cancel 8\n"
	play(t, model.Paper(), timewarp.Options{}, cancelled+`C take -8: disabled
		C take 8
		C take -8: annihilate 8`)
	play(t, model.Paper(), timewarp.Options{Reorder: true}, cancelled+`C take -8
		C take 8: annihilate 8
		C execute: disabled`)
}

func TestAnAntiMessageMeetsTheFirstOfTwins(t *testing.T) {
	play(t, model.Paper(), timewarp.Options{Reorder: true}, ahead+`
		C take 8
		C execute
		B take 6: undo 9, undo 7, cancel 8
		B execute
		B execute: send 8
		C take 8
		C take -8: undo 8, annihilate 8
		C execute
		C execute: disabled`)
}

func TestLazyCancellation(t *testing.T) {
	const doubted = ahead + "\nB take 6: undo 9, undo 7\nB execute\n"
	play(t, model.Paper(), timewarp.Options{Lazy: true}, doubted+"B execute: keep 8")

	changed := model.Paper()
	changed.Rules[model.Point{LP: 1, Time: 7}][0].Nth = 2
	play(t, changed, timewarp.Options{Lazy: true}, doubted+"B execute: cancel 8")
}

func TestCoastingRunsBelowGVTFromTheKeptCheckpoint(t *testing.T) {
	k := play(t, model.Paper(), timewarp.Options{Checkpoint: 2}, ahead+`
		gvt: commit 4, commit 5, commit 2
		gvt: disabled
		B take 6: undo 9, undo 7, cancel 8, coast 5
		B execute
		gvt: commit 6`)
	if b := k.Processes[1]; b.Collected != 2 || len(b.Input) != 2 || len(b.States) != 1 || len(k.Processes[0].Output) != 0 {
		t.Errorf("fossils are left: %+v", k.Processes)
	}
}

func TestGVTCountsAntiMessagesInTransit(t *testing.T) {
	changed := model.Paper()
	changed.Rules[model.Point{LP: 1, Time: 7}][0].Nth = 2
	k := play(t, changed, timewarp.Options{}, ahead+`
		C take 8
		C execute
		B take 6: undo 9, undo 7, cancel 8
		B execute
		B execute
		B execute`)
	if got := k.TrueGVT(); got != 8 {
		t.Errorf("GVT is %v, want 8", got)
	}
}

func TestTheWindowAndTheEnd(t *testing.T) {
	k := play(t, model.Paper(), timewarp.Options{Window: 2, End: 5}, `
		A execute: disabled
		gvt
		A execute: send 7, send 9, send 6
		C execute
		B execute: disabled
		gvt: commit 4, commit 2
		B execute: disabled
		B take 7: disabled`)
	if !k.Done() {
		t.Error("GVT has reached the end time, and the run goes on")
	}
}

func TestOutputAndErrorsCountOnlyWhenCommitted(t *testing.T) {
	m := model.Paper()
	m.Rules[model.Point{LP: 1, Time: 9}] = []model.Rule{{Nth: 3, Fail: "too soon"}, {Print: "in time"}}
	m.Rules[model.Point{LP: 2, Time: 2}] = []model.Rule{{Fail: "for good"}}
	play(t, m, timewarp.Options{Lazy: true}, ahead+`
		B take 6: undo 9, undo 7
		B execute
		B execute: keep 8
		B execute
		gvt: commit 4, commit 5, commit 6, commit 7, commit 2 error: for good
		C take 8
		C execute
		gvt: commit 9 in time, commit 8`)
}

func TestStateIsSavedAfterEveryFewEvents(t *testing.T) {
	m := model.Table{First: [][]spec.Time{{1, 2, 3, 4, 5}}}
	k := play(t, m, timewarp.Options{Checkpoint: 2}, strings.Repeat("A execute\n", 5))
	if s := k.Processes[0].States; len(s) != 3 || s[1].After != 2 || s[2].After != 4 {
		t.Errorf("the state queue is %+v, want the states after 0, 2 and 4 events", s)
	}
}

func TestARollbackLeavesNoTraceOfWhatItUndid(t *testing.T) {
	m := model.Paper()
	m.Rules[model.Point{LP: 1, Time: 9}] = []model.Rule{{Print: "soon"}}
	k := play(t, m, timewarp.Options{Checkpoint: 9, Reorder: true}, ahead+`
		B take 6: undo 9, undo 7, cancel 8, coast 5
		C take -8
		C take 8: annihilate 8`)
	inOrder := play(t, m, timewarp.Options{Checkpoint: 9, Reorder: true}, `
		C execute
		B execute
		A execute: send 7, send 9, send 6
		B take 6
		B take 9
		B take 7`)
	if diff := cmp.Diff(inOrder.Processes, k.Processes, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestLazyCancellationDoesNotWaitForAnEventThatIsAnnihilated(t *testing.T) {
	m := model.Table{First: [][]spec.Time{{3}, {}, {1}}, Rules: map[model.Point][]model.Rule{
		{LP: 0, Time: 3}: {{Nth: 1, Send: []model.Point{{LP: 1, Time: 4}}}},
		{LP: 1, Time: 4}: {{Send: []model.Point{{LP: 2, Time: 5}}}},
		{LP: 2, Time: 1}: {{Send: []model.Point{{LP: 0, Time: 2}}}},
	}}
	play(t, m, timewarp.Options{Lazy: true}, `
		A execute: send 4
		B take 4
		B execute: send 5
		C execute: send 2
		A take 2: undo 3
		A execute
		A execute: cancel 4
		B take -4: undo 4, annihilate 4, cancel 5`)
}

func TestEachSenderHasItsOwnLink(t *testing.T) {
	m := model.Table{First: [][]spec.Time{{1}, {1}, {}}, Rules: map[model.Point][]model.Rule{
		{LP: 0, Time: 1}: {{Send: []model.Point{{LP: 2, Time: 2}, {LP: 2, Time: 3}}}},
		{LP: 1, Time: 1}: {{Send: []model.Point{{LP: 2, Time: 4}}}},
	}}
	k := play(t, m, timewarp.Options{}, `
		B execute: send 4
		A execute: send 2, send 3
		C take 3: disabled
		C take 4`)
	if k.Enabled(timewarp.Step{Kind: timewarp.Deliver, LP: 2, Packet: 2}) {
		t.Error("a packet that is not there can be delivered")
	}
}
