package fuzz

import (
	"context"
	"errors"
	"fmt"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/sequential"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
)

const (
	modelRuns   = 200
	modelEvents = 100_000
)

// Model fuzzes a simulation model up to an end time, which may be [spec.Inf].
// It runs it under random variants of Time Warp and compares each run with the
// sequential one, which shows up state that a rollback cannot restore. An event
// that fails in the sequential run is an error too.
func Model[S comparable](m model.Model[S], end spec.Time) error {
	if err := rehearse(m, end); err != nil {
		return err
	}
	return Property(func(src choice.Source) error {
		s := simulation.Random(src)
		variant, err := s.System()
		if err != nil {
			return err
		}
		variant.End = end
		return judge(src, simulation.System[S]{Model: m, Options: variant.Options}, simulation.Scenario{
			Processes: m.Processes(), End: &end, GVT: s.GVT, Cancellation: s.Cancellation, Links: s.Links, Checkpoint: s.Checkpoint, Window: s.Window,
		})
	}).Find(modelRuns)
}

// VerifyModel explores every run of a small model up to an end time, on links
// that reorder and under the true GVT. A dozen or two events are as many as it can take.
func VerifyModel[S comparable](ctx context.Context, m model.Model[S], end spec.Time) error {
	if err := rehearse(m, end); err != nil {
		return err
	}
	r, err := simulation.System[S]{Model: m, Options: timewarp.Options{End: end, Reorder: true}}.Verify(ctx, "", verify.Options{})
	if err != nil {
		return err
	}
	return r.Err()
}

// rehearse runs a model sequentially, to see that there is something to check.
func rehearse[S comparable](m model.Model[S], end spec.Time) error {
	events := 0
	for e := range sequential.Run(m, end) {
		if e.Failure != "" {
			return fmt.Errorf("in the sequential run, %v fails at %v: %s", e.To, e.Time, e.Failure)
		}
		if events++; events > modelEvents {
			return fmt.Errorf("the model has more than %d events by time %v; give an earlier end", modelEvents, e.Time)
		}
	}
	if events == 0 {
		return errors.New("the model has no event before the end time, so a pass would be empty")
	}
	return nil
}
