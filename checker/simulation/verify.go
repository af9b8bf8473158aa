package simulation

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/internal/save"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
)

// Beyond these no search would end, and a single state could fill the memory.
const (
	MaxVerifiedProcesses = 32
	MaxVerifiedMessages  = 1000
)

// Verify explores every run of the system under every law. The name begins
// that of a counterexample's log. A model whose sequential run has an event
// that fails is noted, for the laws say nothing against it.
func (s System[S]) Verify(ctx context.Context, name string, o verify.Options) (*report.Report, error) {
	laws, n := spec.Laws("tw."), s.Model.Processes()
	y, err := s.measure(MaxVerifiedMessages)
	if n > MaxVerifiedProcesses {
		err = fmt.Errorf("it has more than %d processes", MaxVerifiedProcesses)
	}
	if err != nil {
		r := report.New(o.Policy)
		r.Doubt("the system is too large to explore: %v", err)
		r.Close(laws, 0)
		return r, nil
	}
	r, err := verify.Run(ctx, verify.World[world[S], timewarp.Step]{
		Name: name, Model: s.model(y, o.Policy), Laws: laws, Fairness: fairness,
		Bounds: fmt.Sprintf("this model, of %d %s and %s", n, map[bool]string{true: "process", false: "processes"}[n == 1], report.Count(y.messages, "message")),
		Replay: func(c *explore.Counterexample[timewarp.Step]) (verify.Replay, error) { return s.explain(y, c) },
	}, o)
	if err != nil {
		return nil, err
	}
	if y.failure != "" {
		r.Note("in the sequential run too, %s", y.failure)
	}
	if len(r.Files) > 0 && slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Law == spec.TWSequential }) {
		s.saveSequential(r)
	}
	return r, nil
}

// model is the world as the model checker takes it. Ties are broken by
// process number, so there is no symmetry to declare.
func (s *System[S]) model(y *yardstick, policy report.Policy) explore.Model[world[S], timewarp.Step] {
	inForce := func(f spec.Finding) bool { return !policy.Ignores(f.Kind) }
	judge := func(w *world[S], act func()) error {
		w.findings, w.invalid = w.findings[:0], nil
		act()
		if i := slices.IndexFunc(w.findings, inForce); i >= 0 {
			return errors.New(w.findings[i].String())
		}
		return w.invalid
	}
	var classes duties
	m := explore.Model[world[S], timewarp.Step]{
		Start: func() *world[S] { return s.newWorld(&books{against: y, finite: true}) },
		Steps: func(w *world[S], into []timewarp.Step) []timewarp.Step { return slices.AppendSeq(into, w.Steps()) },
		Do:    func(w *world[S], step timewarp.Step) error { return judge(w, func() { w.do(step) }) },
		End: func(w *world[S]) error {
			if w.Done() {
				return nil
			}
			return judge(w, func() { w.stuck(deadlocked) })
		},
		Covers: func(w *world[S]) uint64 { return uint64(w.monitor.Exercised) },
		Fair:   func(w *world[S], step timewarp.Step) int { return classes.class(&w.duties, dutyOf(w.Kernel, step)) },
	}
	// Ask the monitor whether a run that never ends would count.
	w := m.Start()
	if judge(w, func() { w.stuck(starved) }) != nil {
		m.Eventually = []explore.Property[world[S]]{{Name: "the run ends", Holds: func(w *world[S]) bool {
			return w.Done() || w.still()
		}}}
	}
	return m
}

// still reports whether no step is enabled, which is for End to judge.
func (w *world[S]) still() bool {
	for lp := range w.Network {
		if len(w.Network[lp]) > 0 {
			return false
		}
	}
	for range w.Steps() {
		return false
	}
	return true
}

func (s *System[S]) explain(y *yardstick, c *explore.Counterexample[timewarp.Step]) (verify.Replay, error) {
	switch {
	case c.Failure == explore.Deadlock:
		return s.replay(y, c.Steps, nil, deadlocked), nil
	case c.Failure != explore.Livelock:
		return s.replay(y, c.Steps, nil, unknown), nil
	case s.unfair(c.Steps, c.Loop):
		return verify.Replay{}, nil // no finding, so the report is inconclusive
	}
	return s.replay(y, c.Steps, c.Loop, starved), nil
}

// saveSequential writes the run that a counterexample is to be checked against.
func (s *System[S]) saveSequential(r *report.Report) {
	var log bytes.Buffer
	file := strings.TrimSuffix(r.Files[0], ".jsonl") + ".sequential.jsonl"
	if err := errors.Join(s.RunSequential(&log), save.File(file, log.Bytes())); err != nil {
		r.Note("the sequential run's log could not be written: %v", err)
		return
	}
	r.Note("check the counterexample with --against %s", file)
}
