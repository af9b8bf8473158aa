package conform_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/warpcheck/warpcheck/checker/conform"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// misreports is the reference with a wrong idea of numbers, which shows in queryLogicalTime.
func misreports(wrong func(float64) float64, calls *int, giveUp func()) func() conform.Manager {
	return tamper(func(m *galt.Manager, r *hla.Record) {
		if *calls++; *calls > 100_000 {
			giveUp()
		}
		if m.Call(r); r.Op == hla.QueryTime && r.Time > 1e-300 {
			r.Time = spec.Time(wrong(float64(r.Time)))
		}
	})
}

func TestFaultsOfArithmeticAreFoundAndShrunkInFewCalls(t *testing.T) {
	only := func(when bool, t float64) float64 {
		if when {
			return t + 1
		}
		return t
	}
	for name, wrong := range map[string]func(float64) float64{
		"32 bits":            func(t float64) float64 { return min(t, 1<<32) },
		"a threshold":        func(t float64) float64 { return min(t, 12_345_678) },
		"absolute tolerance": func(t float64) float64 { return only(t < 1e-9, t) },
		"relative tolerance": func(t float64) float64 { return only(t > 1<<40 && t < 1<<40+100, t) },
		"rounding":           func(t float64) float64 { return only(t > 1 && t < 100 && math.Abs(2*t-math.Round(2*t)) > 0.1, t) },
	} {
		t.Run(name, func(t *testing.T) {
			ctx, giveUp := context.WithCancel(t.Context())
			defer giveUp()
			calls := 0
			err := conform.TestManager(ctx, misreports(wrong, &calls, giveUp), conform.Options{Runs: 400})
			if f, ok := errors.AsType[*report.Failure](err); !ok || ctx.Err() != nil || len(f.Findings) != 1 || len(f.Findings[0].Story) != 3 {
				t.Errorf("after %d calls: %v", calls, err)
			}
		})
	}
}

func TestLargeTimeDoesNotShrinkByALookaheadAtATime(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	calls := 0
	err := conform.TestManager(ctx, tamper(func(m *galt.Manager, r *hla.Record) {
		if calls++; calls > 100_000 {
			giveUp()
		}
		if r.Op == hla.Send && r.Time > 12_345_678 && m.Federates[r.Fed].Lookahead == 2 {
			r.Error = "InvalidLogicalTime"
		} else {
			m.Call(r)
		}
	}), conform.Options{Runs: 400})
	if err == nil || ctx.Err() != nil {
		t.Errorf("after %d calls: %v", calls, err)
	}
}

// sees counts the calls that meet a condition, in so many random federations.
func sees(t *testing.T, runs int, condition func(m *galt.Manager, before []hla.Record, r *hla.Record) bool) (seen int) {
	t.Helper()
	fresh := func() conform.Manager {
		var before []hla.Record
		return tamper(func(m *galt.Manager, r *hla.Record) {
			if r.Op != hla.Join && condition(m, before, r) {
				seen++
			}
			m.Call(r)
			before = append(before, *r)
		})()
	}
	if err := conform.TestManager(t.Context(), fresh, conform.Options{Runs: runs}); err != nil {
		t.Fatal(err)
	}
	return seen
}

func TestRandomFederationsReach(t *testing.T) {
	own := func(before []hla.Record, r *hla.Record) []hla.Record {
		return slices.DeleteFunc(slices.Clone(before), func(b hla.Record) bool { return b.Fed != r.Fed || !b.Op.IsAdvance() || b.Error != "" })
	}
	for name, c := range map[string]struct {
		least     int
		condition func(*galt.Manager, []hla.Record, *hla.Record) bool
	}{
		"a fortieth request": {1, func(_ *galt.Manager, before []hla.Record, r *hla.Record) bool {
			return r.Op.IsAdvance() && len(own(before, r)) == 40
		}},
		"a later request while one waits": {1, func(m *galt.Manager, _ []hla.Record, r *hla.Record) bool {
			f := &m.Federates[r.Fed]
			return r.Op.IsAdvance() && f.Advancing() && f.Time > 0 && r.Time > f.Requested
		}},
		"one request thrice": {170, func(_ *galt.Manager, before []hla.Record, r *hla.Record) bool {
			if !r.Op.IsAdvance() || r.Time == 0 {
				return false
			}
			all := own(before, r)
			return len(all) >= 2 && !slices.ContainsFunc(all[len(all)-2:], func(b hla.Record) bool { return b.Op != r.Op || b.Time != r.Time })
		}},
	} {
		if seen := sees(t, 300, c.condition); seen < c.least {
			t.Errorf("%s: seen %d times, want %d", name, seen, c.least)
		}
	}
}

// The reference moves a late regulator with zero lookahead to the float after a time. An RTI
// that keeps its bounds as pairs would be accused, were that float used in a call.
func TestNoCallUsesTheFloatThatStandsForAStrictBound(t *testing.T) {
	if seen := sees(t, 1000, func(_ *galt.Manager, _ []hla.Record, r *hla.Record) bool {
		return r.Time == math.SmallestNonzeroFloat64
	}); seen > 0 {
		t.Errorf("seen %d times", seen)
	}
}
