// Package conform tests somebody else's time manager against the laws: a Go
// value with [TestManager] and [TestConcurrent], or a program in any language
// with [TestAdapter]. [Serve] is the other end of the adapter protocol.
package conform

import (
	"cmp"
	"context"
	"time"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A Manager is the time manager of one federation. The reference is one.
type Manager interface {
	// Call makes a call. It sets Error if the call is refused, to
	// [hla.Unsupported] if the service is missing, and fills in a query's answer.
	Call(r *hla.Record)
	// Rest appends every callback that is due, and reports whether it came to rest.
	Rest(callbacks []hla.Record) ([]hla.Record, bool)
}

// Options say how much to test and what to keep. The zero Options are good.
type Options struct {
	Seed uint64
	// Duration and Runs limit the random federations, which follow the suite of
	// corner cases. With neither, there are [DefaultRuns] of them. The suite and
	// the shrinking of a fault may take a few seconds beyond Duration.
	Duration time.Duration
	Runs     int
	Shard    Shard
	Policy   report.Policy
	// Out is the folder for the logs of findings. Without it none is written.
	Out string
	// Replay is the path of a lock-step log whose calls are made, in place of
	// the suite and the random federations.
	Replay string
	// Wait is how long a callback may trail the adapter's quiet. Timeout is how
	// long the adapter may take over a call. Zero means the default.
	Wait, Timeout time.Duration
	// Progress is told the counts so far, a few times a second.
	Progress func(federations, calls, faults int)
}

// The defaults of Options.
const (
	DefaultRuns    = 2000
	DefaultWait    = 200 * time.Millisecond
	DefaultTimeout = 10 * time.Second
)

// more reports whether the limits allow an nth random federation.
func (o *Options) more(n, usual int, began time.Time) bool {
	if o.Duration == 0 {
		return n < cmp.Or(o.Runs, usual)
	}
	return time.Since(began) < o.Duration && (o.Runs == 0 || n < o.Runs)
}

// TestManager returns nil if the managers that fresh makes obey the laws, and
// otherwise a [report.Failure] that tells each fault in a few calls.
func TestManager(ctx context.Context, fresh func() Manager, options Options) error {
	r, err := test(ctx, &host{fresh: fresh}, options)
	if err != nil {
		return err
	}
	return r.Err()
}

// TestAdapter tests the program that command starts, and ends it and its
// children before it returns. An error means that the test could not be run.
func TestAdapter(ctx context.Context, command []string, options Options) (*report.Report, error) {
	a := &adapter{ctx: ctx, command: command, timeout: cmp.Or(options.Timeout, DefaultTimeout)}
	if err := a.open(); err != nil {
		return nil, err
	}
	defer a.close(grace)
	return test(ctx, a, options)
}

// calls are a program: what the federates of one federation do, in order.
type calls = []hla.Record

// A target is what is tested. It answers a call or a Wait as an adapter does:
// earlier callbacks, the echo, and unless the call is NoWait, callbacks and Quiet.
type target interface {
	reset() error
	answer(call hla.Record, log []hla.Record) ([]hla.Record, error)
}
