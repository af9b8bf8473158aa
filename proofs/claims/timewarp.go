package claims

import (
	"context"
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/scenario"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/spec"
)

func timeWarpClaims() List {
	const paper = "Miao, Ding and Kong 2009, "
	mended := func() *Statement {
		return &Statement{
			Text: "on first-in first-out links the loop computes the sequential run if it keeps the message, " +
				"and rolls back whenever that is not after the last event executed",
			loop: mendedLoop,
		}
	}
	return List{{
		ID: "sum-to-zero", Basis: Printed, Source: paper + "2.2.2",
		Statement: Statement{
			Text:    "at every moment messages and anti-messages sum to zero",
			Theorem: "TimeWarp.sum_zero", law: new(spec.TWAnnihilation),
		},
		Note: "fossil collection drops the two halves of a pair at different moments, so the sum counts what it has dropped",
	}, {
		ID: "commit-floor", Basis: Printed, Source: paper + "2.2.3",
		Statement: Statement{
			Text:    "no event stamped below GVT is ever rolled back",
			Theorem: "TimeWarp.no_rollback_below_gvt", law: new(spec.TWGVTFloor),
		},
		Note: "the paper gives no formula for GVT; it is Jefferson's, the least of the LVTs and the stamps in transit",
	}, {
		ID: "time-warp-no-deadlock", Basis: Printed, Source: paper + "2.2.2",
		Statement: Statement{
			Text:    "rollbacks may cascade, even in a circle, but there is no deadlock",
			Theorem: "TimeWarp.some_step_enabled", law: new(spec.TWProgress),
		},
		Note: "with the true GVT some step is always enabled, which is not termination: with zero delays a wrong guess can outrun its anti-messages for ever",
	}, {
		ID: "main-loop", Basis: Printed, Source: paper + "2.2.1",
		Statement: Statement{
			Text: "the main loop is right as printed: take the first message, roll back if t < T, and otherwise process it",
			loop: printedLoop,
		},
		Nearest: mended(),
		Note:    "the branch that rolls back neither processes the message nor puts it back, and an idle process has T = inf",
	}, {
		ID: "main-loop-kept", Basis: Printed, Source: paper + "2.2.1 and 2.2.2",
		Statement: Statement{
			Text: "the main loop is right if, as the prose suggests, the message that causes a rollback stays in the queue",
			loop: keptLoop,
		},
		Nearest: mended(),
		Note:    "the anti-message of the last event executed has t = T, so t < T misses it; the prose compares t with LVT, the stamp of the next message, which would catch it",
	}}
}

// searchKernel verifies the reference kernel on built-in scenarios. Each of its
// statements has a theorem, so anything but a pass is an error.
func searchKernel(ctx context.Context, statements []*Statement) error {
	statements = keep(statements, func(s *Statement) bool { return s.law != nil })
	if len(statements) == 0 {
		return nil
	}
	for _, name := range []string{"straggler", "circle", "branching"} {
		builtin, err := scenario.Load(name)
		if err != nil {
			return err
		}
		builtin.Simulation.GVT, builtin.Simulation.Links = "true", "reorder"
		r, err := builtin.Verify(ctx, verify.Options{})
		if err != nil {
			return err
		}
		states := slices.IndexFunc(r.Figures, func(f report.Figure) bool { return f.Name == "states" })
		for _, s := range statements {
			if r.Verdict != report.Holds || !slices.Contains(r.Checked, *s.law) {
				return fmt.Errorf("the scenario %s does not bear out %s:\n%v", name, s.Theorem, r)
			}
			s.searched("the reference kernel in the scenario "+name+", with the true GVT and links that reorder", int64(r.Figures[states].Value), nil)
		}
	}
	return nil
}

func keep(statements []*Statement, wanted func(*Statement) bool) []*Statement {
	return slices.DeleteFunc(slices.Clone(statements), func(s *Statement) bool { return !wanted(s) })
}
