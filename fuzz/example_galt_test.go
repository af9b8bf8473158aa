package fuzz_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/fuzz"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// hopeful takes a federate at its word: it will send nothing before the time it
// asked for, plus its lookahead.
type hopeful struct{}

func (hopeful) StoresGALT() bool                   { return false }
func (hopeful) Output(j *galt.Federate) spec.Bound { return j.SendFloor() }

// careful knows that a queued message ends an NMR early, and that a flush may not move at all.
type careful struct{ hopeful }

func (careful) Output(j *galt.Federate) spec.Bound {
	switch {
	case j.Request.IsNext():
		return j.FloorAt(min(j.Requested, j.Queue.Next()))
	case j.Request == hla.FQR:
		return j.Floor
	}
	return j.SendFloor()
}

func ExampleVerifyGALT() {
	var failure *report.Failure
	if errors.As(fuzz.VerifyGALT(context.Background(), hopeful{}), &failure) {
		found := failure.Findings[0]
		fmt.Println(found.Law, found.Message)
		fmt.Println(strings.Join(found.Story, "\n"))
	}
	fmt.Println(fuzz.VerifyGALT(context.Background(), careful{}))
	// Output:
	// hla.grant-safety B can still send 2 or later, but A may only receive later than 2
	// at time 0, A has lookahead 1; B has lookahead 1
	// A sends m1 stamped 1 to B
	// A asks TAR(2)
	// B asks NMR(2)
	// A is granted 2
	// <nil>
}

func ExampleGALT() {
	fmt.Println(fuzz.GALT(hopeful{}) != nil)
	fmt.Println(fuzz.GALT(careful{}))
	// Output:
	// true
	// <nil>
}
