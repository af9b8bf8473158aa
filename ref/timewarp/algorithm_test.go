package timewarp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A puppet is a GVT algorithm that does, when started, what the test tells it.
type puppet struct {
	timewarp.Algorithm // the hooks are not called
	start              func(timewarp.Port)
}

func (*puppet) Ready(timewarp.Port) bool { return true }
func (a *puppet) Start(p timewarp.Port)  { a.start(p) }

// pull has process lp do something through its port, and tells what came of it.
func pull(k *timewarp.Kernel[model.Trail], lp tw.LP, start func(timewarp.Port)) string {
	var did []string
	k.Processes[lp].Algorithm = &puppet{start: start}
	k.Do(timewarp.Step{Kind: timewarp.ComputeGVT, LP: lp}, func(a timewarp.Action) {
		if a.Op < timewarp.Post {
			did = append(did, fmt.Sprint(a.Op, " ", a.GVT+a.Message.Time))
		}
	})
	k.Processes[lp].Algorithm = nil
	return strings.Join(did, ", ")
}

func adopt(gvt spec.Time) func(timewarp.Port) { return func(p timewarp.Port) { p.Adopt(gvt) } }

func TestAdoptingAGVT(t *testing.T) {
	k := play(t, model.Paper(), timewarp.Options{End: 10}, ahead)
	for _, c := range []struct {
		gvt      spec.Time
		want     string
		finished int
	}{
		{5, "gvt 5", 0}, // an event at GVT may yet be undone
		{5, "", 0},
		{6, "gvt 6, commit 5", 0},
		{10, "gvt 10, commit 7, commit 9", 1},
		{11, "gvt 11", 1},
	} {
		if got := pull(k, 1, adopt(c.gvt)); got != c.want || k.Finished != c.finished {
			t.Errorf("GVT %v gives %q with %d finished, want %q with %d", c.gvt, got, k.Finished, c.want, c.finished)
		}
	}
	if k.Processes[1].Algorithm = new(puppet); k.Enabled(timewarp.Step{Kind: timewarp.ComputeGVT, LP: 1}) {
		t.Error("a process that has seen the end starts another round")
	}
}

// The laws can report a wrong GVT only if the kernel outlives it.
func TestAStragglerBelowAWrongGVTIsRolledBack(t *testing.T) {
	k := play(t, model.Paper(), timewarp.Options{Checkpoint: 9}, ahead)
	pull(k, 1, adopt(8))
	k.Do(timewarp.Step{Kind: timewarp.Deliver, LP: 1}, func(timewarp.Action) {})
	if b := k.Processes[1]; b.Executed != 1 || b.Committed != 1 {
		t.Errorf("B has executed %d events and committed %d, want 1 and 1", b.Executed, b.Committed)
	}
}

func TestOneProcessGivesAllTheTrueGVTWhichLeavesOutSignals(t *testing.T) {
	k := play(t, model.Paper(), timewarp.Options{}, "C execute")
	pull(k, 0, func(p timewarp.Port) { p.Signal(1, timewarp.Signal{}) })
	if got := k.TrueGVT(); got != 4 || k.Enabled(timewarp.Step{Kind: timewarp.ComputeGVT, LP: 1}) {
		t.Errorf("GVT is %v, want 4, and the steps are %v", got, slices.Collect(k.Steps()))
	}
}

func TestLinksThatReorderForgetTheOrderOfSending(t *testing.T) {
	signals := []timewarp.Signal{{}, {}, {Kind: "a"}, {Round: 1}, {Count: 1}, {Time: 1}, {More: "a"}}
	network := func() *timewarp.Kernel[model.Trail] {
		k := play(t, model.Table{First: make([][]spec.Time, 1)}, timewarp.Options{Reorder: true}, "")
		for _, s := range signals {
			pull(k, 0, func(p timewarp.Port) { p.Signal(0, s) })
		}
		return k
	}
	forwards := network()
	slices.Reverse(signals)
	if backwards := network(); !slices.Equal(forwards.Network[0], backwards.Network[0]) {
		t.Errorf("one order gives %v and the other %v", forwards.Network, backwards.Network)
	}
	if steps := slices.Collect(forwards.Steps()); len(steps) != 1+6 {
		t.Errorf("want a step for GVT and one for each distinct signal, got %v", steps)
	}

	k := play(t, model.Paper(), timewarp.Options{Reorder: true}, "A execute: send 7, send 9, send 6")
	if !slices.IsSortedFunc(k.Network[1], func(p, q timewarp.Packet) int { return p.Message.Compare(q.Message) }) {
		t.Errorf("the messages in transit are in the order %v", k.Network[1])
	}
}

func TestActionsShowWhatALogNeeds(t *testing.T) {
	var did []string
	states := map[tw.Op]tw.Digest{}
	observe := func(a timewarp.Action) {
		if a.Op < timewarp.Post && a.Message.Time == 5 {
			did, states[a.Op] = append(did, a.Op.String()), a.State
		}
	}
	k := timewarp.New(model.Paper(), timewarp.Options{Checkpoint: 9}, observe)
	first := k.Processes[1].State.Digest()
	for !k.Done() { // executing first, so that B rolls back and coasts
		k.Do(slices.MinFunc(slices.Collect(k.Steps()), func(s, t timewarp.Step) int { return int(s.Kind) - int(t.Kind) }), observe)
	}
	if got := strings.Join(did, " "); got != "send receive execute coast commit" || states[tw.Execute] != first || states[tw.Coast] != first {
		t.Errorf("B's first message goes through: %s, from the states %x, want %x", got, states, first)
	}
}
