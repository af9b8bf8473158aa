package simulation_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/fuzz/planted"
	"github.com/warpcheck/warpcheck/ref/gvt"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

func figure(r *report.Report, name string) int {
	for _, f := range r.Figures {
		if f.Name == name {
			return int(f.Value)
		}
	}
	return -1
}

// echo has a straggler at B, whose anti-message rolls A back.
func echo() simulation.Scenario {
	return simulation.Scenario{Processes: 2, Start: []string{"A@1", "B@3"}, Links: "reorder",
		Events: []simulation.Event{{On: "A@1", Send: []string{"B@2"}}, {On: "B@3", Send: []string{"A@4"}}}}
}

func TestEachAlgorithmHoldsInEveryRun(t *testing.T) {
	lazy := echo()
	lazy.Cancellation, lazy.Checkpoint, lazy.Window = "lazy", 2, new(spec.Time(3))
	for name, c := range map[string]struct {
		simulation.Scenario
		states [4]int
	}{
		"straggler": {straggler(), [4]int{746, 9687, 204733, 13407}},
		"echo":      {echo(), [4]int{196, 9688, 23639, 1767}},
		"lazy":      {lazy, [4]int{71, 2014, 3661, 780}},
	} {
		for i, algorithm := range algorithms {
			if testing.Short() && c.states[i] > 1000 {
				continue
			}
			c.GVT, c.Script = algorithm, nil
			r := must(c.Verify(t.Context(), name, verify.Options{}))
			if r.Verdict != report.Holds || len(r.Unchecked) > 0 || figure(r, "states") != c.states[i] {
				t.Errorf("%s, %s: want %d states and every law, got\n%v", name, algorithm, c.states[i], r)
			}
		}
	}
}

// An exact search keeps whole worlds. Going part by part must give the same
// counts and the same counterexample, with right algorithms and wrong ones.
func TestPartsAreTheWhole(t *testing.T) {
	verdicts, wrong, enough := map[report.Verdict]int{}, planted.GVTs(), max(2, int(many(8)))
	for seed := uint64(0); verdicts[report.Holds] < enough || verdicts[report.Violated] < enough; seed++ {
		s := simulation.Random(choice.Seed(seed))
		if s.GVT == "" || s.Start == nil || len(s.Start)+2*len(s.Events) > 4 || s.Processes > 3 {
			continue
		}
		system := must(s.System())
		if verdicts[report.Holds] >= enough || seed%2 == 0 {
			system.GVT = wrong[seed/2%uint64(len(wrong))].New
		}
		parts := must(system.VerifyInParts(t.Context(), verify.Options{Options: explore.Options{Workers: 2, Memory: 4 << 20}}))
		if parts.Verdict == report.Inconclusive || figure(parts, "transitions") > 5000 {
			continue
		}
		verdicts[parts.Verdict]++
		whole := must(system.Verify(t.Context(), "", verify.Options{Options: explore.Options{Exact: true, Workers: 1}}))
		summary := func(r *report.Report) string {
			return fmt.Sprintf("%v %v %v %v", r.Verdict, r.Figures[:3], r.Checked, r.Findings)
		}
		if summary(parts) != summary(whole) {
			t.Errorf("seed %d: in parts\n%vand whole\n%v", seed, parts, whole)
		}
	}
}

func paper(algorithm func() timewarp.Algorithm) simulation.System[model.Trail] {
	return simulation.System[model.Trail]{Model: model.Paper(), Options: timewarp.Options{GVT: algorithm}}
}

// counting numbers its rounds without end.
type counting struct {
	*gvt.Mattern
	rounds int
}

func (c *counting) Start(p timewarp.Port) { c.rounds++; c.Mattern.Start(p) }

func TestLimitsAreInconclusive(t *testing.T) {
	skipIfShort(t)
	endless := paper(func() timewarp.Algorithm { return &counting{Mattern: gvt.NewMattern().(*gvt.Mattern)} })
	for want, r := range map[string]*report.Report{
		"memory limit":            must(endless.Verify(t.Context(), "", verify.Options{Options: explore.Options{Memory: 16 << 20}})),
		"more than 32 processes":  must(phold(33, 2, "").Verify(t.Context(), "", verify.Options{})),
		"more than 1000 messages": must(phold(2, 1e6, "").Verify(t.Context(), "", verify.Options{})),
	} {
		if r.Verdict != report.Inconclusive || !strings.Contains(r.String(), want) {
			t.Errorf("want %s, got\n%v", want, r)
		}
	}
}

// forgetful keeps state where the model checker is told not to look.
type forgetful struct {
	*gvt.Mattern
	Hidden int `explore:"-"`
}

func (f *forgetful) Send(p timewarp.Port, to tw.LP, stamp spec.Time) timewarp.Signal {
	s := f.Mattern.Send(p, to, stamp)
	f.Hidden++
	s.Count = f.Hidden
	return s
}

func TestHiddenStateIsRefused(t *testing.T) {
	s := paper(func() timewarp.Algorithm { return &forgetful{Mattern: gvt.NewMattern().(*gvt.Mattern)} })
	if r, err := s.Verify(t.Context(), "", verify.Options{}); !errors.Is(err, explore.ErrModel) {
		t.Errorf("got %v and %v", r, err)
	}
}

// tiring stops for good after three rounds, and keeps the count hidden.
type tiring struct {
	*gvt.Mattern
	rounds int `explore:"-"`
}

func (a *tiring) Ready(p timewarp.Port) bool { return a.rounds < 3 && a.Mattern.Ready(p) }
func (a *tiring) Start(p timewarp.Port)      { a.rounds++; a.Mattern.Start(p) }

func TestHiddenStateIsRefusedInPartsToo(t *testing.T) {
	for _, algorithm := range []func() timewarp.Algorithm{
		func() timewarp.Algorithm { return &forgetful{Mattern: gvt.NewMattern().(*gvt.Mattern)} },
		func() timewarp.Algorithm { return &tiring{Mattern: gvt.NewMattern().(*gvt.Mattern)} },
	} {
		if r, err := paper(algorithm).VerifyInParts(t.Context(), verify.Options{}); !errors.Is(err, explore.ErrModel) {
			t.Errorf("%T: got %v and %v", algorithm(), r, err)
		}
	}
}

// buffered has scratch memory, and notices if another goroutine is in it.
type buffered struct {
	timewarp.Algorithm
	inUse *atomic.Bool `explore:"-"`
}

func (b *buffered) Control(p timewarp.Port, from tw.LP, s timewarp.Signal) {
	if b.inUse.Swap(true) {
		panic("two workers share a buffer")
	}
	runtime.Gosched()
	b.Algorithm.Control(p, from, s)
	b.inUse.Store(false)
}

func TestEachWorkerHasItsOwnBuffers(t *testing.T) {
	skipIfShort(t)
	s := paper(func() timewarp.Algorithm { return &buffered{gvt.NewSamadi(), new(atomic.Bool)} })
	r, err := s.VerifyInParts(t.Context(), verify.Options{Options: explore.Options{Workers: 8}})
	if err != nil || r.Verdict != report.Holds {
		t.Errorf("got %v and %v", r, err)
	}
}

// mute never starts a round, and restless starts them without end or result.
type (
	mute     struct{ *gvt.Mattern }
	restless struct{ *gvt.Mattern }
)

func (*mute) Ready(timewarp.Port) bool { return false }
func (*restless) Start(timewarp.Port)  {}

func TestProgressCanBeIgnored(t *testing.T) {
	skipIfShort(t)
	for kind, algorithm := range map[string]func() timewarp.Algorithm{
		"stuck": func() timewarp.Algorithm { return &mute{new(gvt.Mattern)} },
		"cycle": func() timewarp.Algorithm { return &restless{new(gvt.Mattern)} },
	} {
		r := must(paper(algorithm).Verify(t.Context(), "", verify.Options{}))
		if len(r.Findings) != 1 || r.Findings[0].Kind != kind {
			t.Errorf("want %s, got\n%v", kind, r)
		}
		policy := must(report.NewPolicy([]string{"tw.progress/" + kind}, nil))
		if r := must(paper(algorithm).Verify(t.Context(), "", verify.Options{Policy: policy})); r.Verdict != report.Holds {
			t.Errorf("with %s ignored:\n%v", kind, r)
		}
	}
}

// The search then goes on through states in which a finding waits for the end of the run.
func TestAWrongGVTIsJudgedByTheLawsThatAreNotIgnored(t *testing.T) {
	skipIfShort(t)
	s := must(echo().System())
	s.GVT = planted.GVTs()[0].New
	r, err := s.Verify(t.Context(), "", verify.Options{Policy: must(report.NewPolicy([]string{"tw.delivery", "tw.sequential"}, nil))})
	if err != nil || r.Verdict != report.Violated || r.Findings[0].Law != spec.TWGVTFloor {
		t.Errorf("got %v, %v", r, err)
	}
}

// impatient is the barrier, but it also pauses the process whose event is at GVT.
type (
	impatient struct{ timewarp.Algorithm }
	allPause  struct{ timewarp.Port }
)

func (allPause) Adopted() spec.Time        { return -1 }
func (i *impatient) Start(p timewarp.Port) { i.Algorithm.Start(allPause{p}) }

// No random run starves, for sooner or later the event slips in between two rounds.
func TestStarvationThatOnlyAFairLoopShows(t *testing.T) {
	skipIfShort(t)
	s := paper(func() timewarp.Algorithm { return &impatient{gvt.NewBarrier()} })
	if trial := must(s.Check(choice.Seed(1))); len(trial.Findings) > 0 {
		t.Error(trial.Findings)
	}
	r := must(s.Verify(t.Context(), "", verify.Options{}))
	if text := r.String(); !strings.Contains(text, "tw.progress/cycle") || !strings.Contains(text, "From here on, over and over") {
		t.Error(text)
	}
}

func TestALoopThatPassesOverAStepIsUnfair(t *testing.T) {
	s := paper(func() timewarp.Algorithm { return &restless{new(gvt.Mattern)} })
	s.End = 3 // only C has an event
	again := []timewarp.Step{{Kind: timewarp.ComputeGVT}}
	if !s.Unfair(nil, again) || s.Unfair([]timewarp.Step{{LP: 2}}, again) {
		t.Error("the loop is fair exactly once C has executed its event")
	}
}

// A's wrong guess sends B a message that, as its first event, sends the like again.
func TestAChaseIsNoPass(t *testing.T) {
	skipIfShort(t)
	s := simulation.Scenario{Processes: 2, Start: []string{"A@1", "A@3"}, Events: []simulation.Event{
		{On: "A@1", Send: []string{"A@2"}}, {On: "A@3", Nth: 2, Send: []string{"B@4"}}, {On: "B@4", Nth: 1, Send: []string{"B@4"}}}}
	for _, s.GVT = range algorithms[:2] {
		r := must(s.Verify(t.Context(), "", verify.Options{}))
		if r.Verdict != report.Inconclusive || !strings.Contains(r.String(), "keeps ahead of its anti-messages") {
			t.Error(r)
		}
	}
}

// BenchmarkVerify explores the paper's example under Samadi's algorithm, with one more message.
func BenchmarkVerify(b *testing.B) {
	s := straggler()
	s.GVT, s.Script = "samadi", nil
	s.Events = append(s.Events, simulation.Event{On: "C@8", Send: []string{"A@9"}})
	for b.Loop() {
		r := must(s.Verify(b.Context(), "", verify.Options{}))
		b.ReportMetric(float64(figure(r, "states")), "states")
		b.ReportMetric(float64(figure(r, "transitions")), "transitions")
	}
}
