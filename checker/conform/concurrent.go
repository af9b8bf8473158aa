package conform

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A ConcurrentManager is a time manager that each federate calls from a
// goroutine of its own.
type ConcurrentManager interface {
	// Call is as for a [Manager].
	Call(r *hla.Record)
	// Poll appends the callbacks that are due to one federate, without waiting.
	Poll(fed hla.Fed, callbacks []hla.Record) []hla.Record
}

// The size of a concurrent test, unless Options.Runs or Options.Duration says otherwise.
const (
	concurrentRuns  = 20
	concurrentCalls = 100 // by each federate in a run
)

// TestConcurrent records federations of five goroutines, and returns nil if each
// is linearizable under the laws. Otherwise it returns a [report.Failure] that
// says which calls cannot be ordered, and writes their log and their picture to
// Options.Out. A race is met by chance: the seed fixes the calls, not the schedule.
func TestConcurrent(ctx context.Context, fresh func() ConcurrentManager, o Options) error {
	began := time.Now()
	for n := 0; o.more(n, concurrentRuns, began); n++ {
		records, err := Record(ctx, fresh(), o.Seed+uint64(o.Shard.nth(n)), concurrentCalls, cmp.Or(o.Timeout, DefaultTimeout))
		options := check.Options{Policy: o.Policy, Timeout: o.Timeout}
		if o.Out != "" {
			options.Draw = filepath.Join(o.Out, fmt.Sprintf("concurrent-%d-%d.html", o.Seed, o.Shard.nth(n)))
		}
		r, errCheck := check.Federation(records, hla.Names{}, options)
		switch {
		case errCheck != nil:
			return cmp.Or(err, errCheck)
		case r.Verdict == report.Holds && err == nil:
			continue
		case err != nil:
			r.Note("%v", err)
		}
		file, errSave := o.save(records, logs.AppendFederation, "concurrent-%x.jsonl", "")
		if file != "" {
			r.Note("the lines are those of %s", file)
		}
		return cmp.Or(errSave, r.Err(), err)
	}
	return nil
}
