package simulation

import (
	"errors"
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A Kernel is somebody's Time Warp kernel. It runs a model up to an end time
// and returns its records, each rank's in their own order. It calls the model
// through [model.Start] and [model.Execute], orders events by
// [model.Message.Compare], and records each send's Key and each event's Digest.
type Kernel func(m model.Model[model.Trail], end spec.Time) ([]tw.Record, error)

const randomModels = 200

// TestKernel runs a kernel on the paper's example, on small random models full
// of ties and zero delays, and on larger PHOLD and branching models. It judges
// each run by every law and against the sequential run, and returns the first
// failure, which wraps a *[report.Failure] if a law is broken. A kernel that
// never rolls back in any of them has shown nothing, and fails too.
func TestKernel(run Kernel) error {
	systems := []System[model.Trail]{{Model: model.Paper()}}
	for seed := range uint64(randomModels) {
		system, err := Random(choice.Seed(seed)).System()
		if err != nil {
			return err
		}
		systems = append(systems, system)
	}
	systems = append(systems,
		System[model.Trail]{Model: model.Branching{N: 8, Work: 100}},
		System[model.Trail]{Model: model.PHOLD{N: 16, Messages: 4, Lookahead: 0.5, Spread: 3}})
	rolledBack := false
	for _, s := range systems {
		if s.End == 0 {
			s.End = 50 // a kernel need not know of infinity
		}
		records, err := run(s.Model, s.End)
		if err == nil {
			err = s.judgeRecords(records)
		}
		if err != nil {
			return fmt.Errorf("%T%+[1]v up to time %v: %w", s.Model, s.End, err)
		}
		rolledBack = rolledBack || slices.ContainsFunc(records, func(r tw.Record) bool { return r.Op == tw.Undo })
	}
	if !rolledBack {
		return errors.New("the kernel never rolled back, so a pass would be empty; let its processes run further ahead of each other")
	}
	return nil
}

func (s *System[S]) judgeRecords(records []tw.Record) error {
	var sequential []tw.Record
	s.sequentially(func(r *tw.Record) { sequential = append(sequential, *r) }, func(Final) bool { return true })
	r, err := check.TimeWarp(records, sequential, report.Policy{})
	if err != nil {
		return err
	}
	if err := r.Err(); err != nil {
		return err
	}
	// The laws let a log stop early or leave digests out, and then compare less.
	var gvts []spec.Time
	for i, r := range records {
		switch {
		case r.Op == tw.GVT:
			gvts = append(gvts, r.Time)
		case r.Op == tw.Send && r.Key == 0 || r.Op == tw.Execute && r.State == 0:
			return fmt.Errorf("record %d: a send needs its Key and an execute its State, to be compared with the sequential run", i+1)
		case r.Op == tw.End && r.Time < s.End:
			return fmt.Errorf("record %d: the run stops early, at %v", i+1, r.Time)
		}
	}
	if len(gvts) > 0 && slices.Max(gvts) < s.End {
		return fmt.Errorf("the run stops early, with GVT at %v", slices.Max(gvts))
	}
	return nil
}
