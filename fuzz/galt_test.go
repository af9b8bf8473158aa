package fuzz_test

import (
	"errors"
	"testing"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/fuzz"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
)

func TestNoGALTAlgorithmIsNoPass(t *testing.T) {
	if fuzz.GALT(nil) == nil || fuzz.VerifyGALT(t.Context(), nil) == nil {
		t.Error("the default algorithm passes in its place")
	}
}

// wary holds its output time down to the messages that it might yet retract.
type wary struct{ galt.SlidingWindow }

func (wary) Output(j *galt.Federate) spec.Bound { return j.ELT().Min(spec.From(j.Sent.Next())) }

// backwards looks for the next message at the wrong end of the queue.
type backwards struct{ galt.SlidingWindow }

func (backwards) Output(j *galt.Federate) spec.Bound {
	if n := len(j.Queue); n > 0 && j.Request.IsNext() {
		return j.FloorAt(min(j.Requested, j.Queue[n-1].Time))
	}
	return j.ELT()
}

func TestVerifyGALTFillsBothQueues(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes several searches")
	}
	for _, a := range []galt.Algorithm{wary{}, backwards{}} {
		err := fuzz.VerifyGALT(t.Context(), a)
		if failure, ok := errors.AsType[*report.Failure](err); !ok || failure.Verdict != report.Violated {
			t.Errorf("%T: %v", a, err)
		}
	}
}
