package fuzz_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/fuzz"
	"github.com/warpcheck/warpcheck/fuzz/planted"
	"github.com/warpcheck/warpcheck/ref/gvt"
	"github.com/warpcheck/warpcheck/ref/timewarp"
)

func TestTheGVTAlgorithmsPassTheirTrials(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes fifteen searches")
	}
	for _, algorithm := range []func() timewarp.Algorithm{gvt.NewMattern, gvt.NewSamadi, gvt.NewBarrier} {
		t.Run(fmt.Sprintf("%T", algorithm()), func(t *testing.T) {
			if err := fuzz.VerifyGVT(t.Context(), algorithm); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestOneCallFindsEveryWrongGVT(t *testing.T) {
	for i, wrong := range planted.GVTs() {
		errs := []error{fuzz.VerifyGVT(t.Context(), wrong.New)}
		if i == 0 { // the same fuzzer hunts the rest in package planted
			errs = append(errs, fuzz.GVT(wrong.New, fuzz.FIFO))
		}
		for _, err := range errs {
			if err == nil || !strings.Contains(err.Error(), " 1. ") || !strings.Contains(err.Error(), "processes: ") {
				t.Errorf("%s: want a story and its scenario, got %v", wrong.Name, err)
			}
		}
	}
	if fuzz.GVT(nil) == nil || fuzz.VerifyGVT(t.Context(), nil) == nil {
		t.Error("no algorithm passes")
	}
}

// counted keeps a running total beside an algorithm.
type counted struct {
	timewarp.Algorithm
	rounds int
}

func (c *counted) Start(p timewarp.Port) {
	c.rounds++
	c.Algorithm.Start(p)
}

func TestEndlessStatesAreNoPassAndHideNoFault(t *testing.T) {
	defer func(was int64) { *fuzz.TrialMemory = was }(*fuzz.TrialMemory)
	*fuzz.TrialMemory = 1 << 20
	err := fuzz.VerifyGVT(t.Context(), func() timewarp.Algorithm { return &counted{Algorithm: gvt.NewBarrier()} })
	if failure, ok := errors.AsType[*report.Failure](err); !ok || failure.Verdict != report.Inconclusive || !strings.Contains(err.Error(), "modulo") {
		t.Errorf("a right algorithm: %v", err)
	}
	err = fuzz.VerifyGVT(t.Context(), func() timewarp.Algorithm { return &counted{Algorithm: planted.GVTs()[0].New()} })
	if failure, ok := errors.AsType[*report.Failure](err); !ok || failure.Verdict != report.Violated {
		t.Errorf("a wrong algorithm: %v", err)
	}
}

// fickle is wrong for as long as a flag outside it says so, and otherwise never starts.
type fickle struct {
	timewarp.Algorithm
	wrong *bool
}

func (f *fickle) Ready(p timewarp.Port) bool { return *f.wrong && f.Algorithm.Ready(p) }

func TestARunThatCannotBeRepeatedStillNamesItsLaw(t *testing.T) {
	wrong := true
	err := fuzz.GVT(func() timewarp.Algorithm { return &fickle{new(Counting), &wrong} })
	wrong = false
	if err == nil || !strings.HasPrefix(err.Error(), "tw.") || strings.Contains(err.Error(), "starts on GVT") {
		t.Errorf("got %v", err)
	}
}
