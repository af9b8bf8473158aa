package check_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A ring is a time-stepped federation in which each federate sends the next
// one message a step, which stays queued for depth steps.
type ring struct {
	federates, depth, lines int
	// absent addresses every message also to its sender and to a federate that has resigned.
	absent bool
	// mixed adds a receive-order message to every step.
	mixed bool
}

// records gives a lock-step log, with an interval for every record.
func (g ring) records() (records []hla.Record) {
	add := func(rs ...hla.Record) {
		for _, r := range rs {
			r.Began = int64(10 * (len(records) + 1))
			r.Ended = r.Began + 25
			records = append(records, r)
		}
	}
	n, quiet := hla.Fed(g.federates), hla.Record{Op: hla.Quiet}
	add(hla.Record{Op: hla.Join, Fed: n}, hla.Record{Op: hla.Resign, Fed: n})
	for f := range n {
		add(hla.Record{Op: hla.Join, Fed: f}, hla.Record{Op: hla.EnableRegulation, Fed: f, Lookahead: 1}, hla.Record{Op: hla.RegulationEnabled, Fed: f},
			hla.Record{Op: hla.EnableConstraint, Fed: f}, hla.Record{Op: hla.ConstraintEnabled, Fed: f}, quiet)
	}
	id := func(step int, from hla.Fed) hla.ID { return hla.ID(2 * (1 + step*g.federates + int(from))) }
	for step := 0; len(records) < g.lines; step++ {
		for f := range n {
			to := []hla.Fed{(f + 1) % n}
			if g.absent {
				to = append(to, f, n)
			}
			if add(hla.Record{Op: hla.Send, Fed: f, ID: id(step, f), To: to, Time: spec.Time(step + g.depth)}, quiet); g.mixed {
				add(hla.Record{Op: hla.Send, Fed: f, ID: id(step, f) + 1, To: to, Untimed: true}, quiet)
			}
			if add(hla.Record{Op: hla.TAR, Fed: f, Time: spec.Time(step + 1)}); f < n-1 {
				add(quiet)
			}
		}
		for f := range n {
			from := (f + n - 1) % n
			if g.mixed {
				add(hla.Record{Op: hla.Receive, Fed: f, ID: id(step, from) + 1, ReceiveOrder: true, Untimed: true})
			}
			if sent := step + 1 - g.depth; sent >= 0 {
				add(hla.Record{Op: hla.Receive, Fed: f, ID: id(sent, from), Time: spec.Time(step + 1)})
			}
			add(hla.Record{Op: hla.Grant, Fed: f, Time: spec.Time(step + 1)})
		}
		add(quiet)
	}
	return records
}

// orders turn a lock-step log with intervals into each kind of log.
var orders = []struct {
	name string
	of   func([]hla.Record) []hla.Record
}{
	{"lock-step", slices.Clone[[]hla.Record]},
	{"timed", withoutQuiet},
	{"per-federate", func(records []hla.Record) []hla.Record {
		records = withoutQuiet(records)
		for i := range records {
			records[i].Began, records[i].Ended = 0, 0
		}
		slices.SortStableFunc(records, func(a, b hla.Record) int { return int(b.Fed - a.Fed) })
		return records
	}},
}

func withoutQuiet(records []hla.Record) []hla.Record {
	return slices.DeleteFunc(slices.Clone(records), func(r hla.Record) bool { return r.Op == hla.Quiet })
}

func BenchmarkFederation(b *testing.B) {
	const lines = 1_000_000
	for _, g := range []ring{
		{federates: 5, depth: 1, lines: lines},
		{federates: 5, depth: 10_000, lines: lines},
		{federates: 1000, depth: 1, lines: lines},
		{federates: 5, depth: 1, lines: lines, absent: true, mixed: true},
	} {
		for _, order := range orders {
			b.Run(fmt.Sprintf("federates=%d,depth=%d,absent=%t/%s", g.federates, g.depth, g.absent, order.name), func(b *testing.B) {
				records := order.of(g.records())
				for b.Loop() {
					if rep, err := check.Federation(records, hla.Names{}, check.Options{}); err != nil || rep.Verdict != report.Holds {
						b.Fatal(rep, err)
					}
				}
				b.ReportMetric(float64(b.N*len(records))/b.Elapsed().Seconds(), "records/s")
			})
		}
	}
}
