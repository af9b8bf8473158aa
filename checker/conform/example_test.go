package conform_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/warpcheck/warpcheck/checker/conform"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/ref/galt"
)

func ExampleTestManager() {
	fresh := func() conform.Manager { return galt.New(galt.Conventional{}) }
	err := conform.TestManager(context.Background(), fresh, conform.Options{Runs: 20})

	if failure, ok := errors.AsType[*report.Failure](err); ok {
		found := failure.Findings[0]
		fmt.Println(found.Law, "in", len(found.Story), "calls")
	}
	// Output: hla.progress in 8 calls
}

func ExampleTestConcurrent() {
	fresh := func() conform.ConcurrentManager { return newLocked(false) }
	err := conform.TestConcurrent(context.Background(), fresh, conform.Options{Runs: 5})
	fmt.Println(err)
	// Output: <nil>
}

func ExampleServe() {
	calls := `{"op":"join","fed":"A"}
{"op":"TAR","fed":"A","time":5}`
	fresh := func() conform.Manager { return galt.New(galt.SlidingWindow{}) }
	if err := conform.Serve(strings.NewReader(calls), os.Stdout, fresh); err != nil {
		fmt.Println(err)
	}
	// Output:
	// {"op":"join","fed":"A"}
	// {"op":"quiet"}
	// {"op":"timeAdvanceRequest","fed":"A","time":5}
	// {"op":"timeAdvanceGrant","fed":"A","time":5}
	// {"op":"quiet"}
}
