package simulation

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/internal/save"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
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
	r, err := (&search[S]{System: &s, name: name, against: y, options: o}).run(ctx)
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

// A search is one call of Verify.
type search[S comparable] struct {
	*System[S]
	name    string
	against *yardstick
	options verify.Options
	duties  duties
}

// plainSteps is how many steps a search takes before it starts again with parts.
const plainSteps = 20_000

var errLarge = errors.New("the search is a large one")

// run begins with whole worlds, of which the model checker's audit can say best
// what is wrong. The true GVT reads every part at once, and an exact search
// trusts no sum of hashes, so those two stay with whole worlds.
func (s *search[S]) run(ctx context.Context) (*report.Report, error) {
	whole := s.whole()
	if s.GVT == nil || s.options.Exact {
		return runModel(ctx, s, whole)
	}
	if s.options.Time > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, s.options.Time, explore.ErrTime)
		defer cancel()
	}
	first, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var steps atomic.Int64
	whole.Do = func(w *world[S], step timewarp.Step) error {
		if steps.Add(1) == plainSteps {
			stop(errLarge)
		}
		return s.do(w, step)
	}
	r, err := runModel(first, s, whole)
	if err != nil || r.Verdict != report.Inconclusive || !errors.Is(context.Cause(first), errLarge) {
		return r, err
	}
	return s.runInParts(ctx)
}

// runModel adds liveness to a model, and explores it. Ties are broken by
// process number, so there is no symmetry to declare.
func runModel[S comparable, W any, P interface {
	*W
	atRest() bool
}](ctx context.Context, s *search[S], m explore.Model[W, timewarp.Step]) (*report.Report, error) {
	if w := s.start(); s.judged(w, func() { w.stuck(starved) }) != nil { // unless that finding is ignored
		m.Eventually = []explore.Property[W]{{Name: "the run ends", Holds: func(w *W) bool { return P(w).atRest() }}}
	}
	return verify.Run(ctx, verify.World[W, timewarp.Step]{
		Name: s.name, Model: m, Laws: spec.Laws("tw."), Fairness: fairness, Replay: s.explain,
		Bounds: fmt.Sprintf("this model, in which A to %v send %s", tw.LP(s.Model.Processes()-1), report.Count(s.against.messages, "message")),
	}, s.options)
}

func (s *search[S]) whole() explore.Model[world[S], timewarp.Step] {
	return explore.Model[world[S], timewarp.Step]{
		Start: s.start, Do: s.do, End: s.finish,
		Steps:  func(w *world[S], into []timewarp.Step) []timewarp.Step { return slices.AppendSeq(into, w.Steps()) },
		Covers: func(w *world[S]) uint64 { return uint64(w.monitor.Exercised) },
		Fair:   s.class,
	}
}

func (s *search[S]) start() *world[S] {
	return s.newWorld(&books{against: s.against, finite: true, trustSums: !s.options.Exact})
}

func (s *search[S]) do(w *world[S], step timewarp.Step) error {
	err := s.judged(w, func() { w.do(step) })
	if err == nil && w.chasing() {
		return errChase // the states are without end; with no finding, this is inconclusive
	}
	return err
}

func (s *search[S]) finish(w *world[S]) error {
	if w.Done() {
		return nil
	}
	return s.judged(w, func() { w.stuck(deadlocked) })
}

func (s *search[S]) class(w *world[S], step timewarp.Step) int {
	return s.duties.class(&w.duties, dutyOf(w.Kernel, step))
}

// judged gives the first finding of an act that the policy does not ignore.
func (s *search[S]) judged(w *world[S], act func()) error {
	w.findings, w.invalid = w.findings[:0], nil
	act()
	for _, f := range w.findings {
		if !s.options.Policy.Ignores(f.Kind) {
			return errors.New(f.String())
		}
	}
	return w.invalid
}

// atRest reports whether no step is enabled. If the run has not ended then,
// it is stuck, and not going round.
func (w *world[S]) atRest() bool {
	for range w.Steps() {
		return false
	}
	return true
}

func (s *search[S]) explain(c *explore.Counterexample[timewarp.Step]) (verify.Replay, error) {
	switch {
	case c.Failure == explore.Deadlock:
		return s.replay(s.against, c.Steps, nil, deadlocked), nil
	case c.Failure != explore.Livelock:
		return s.replay(s.against, c.Steps, nil, unknown), nil
	case s.unfair(c.Steps, c.Loop):
		return verify.Replay{}, nil // no finding, so the report is inconclusive
	}
	return s.replay(s.against, c.Steps, c.Loop, starved), nil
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
