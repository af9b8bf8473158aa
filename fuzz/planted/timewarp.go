package planted

import (
	"context"
	"strings"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
)

func timeWarpFaults() (faults []Fault) {
	for _, g := range GVTs() {
		faults = append(faults, simulated(Fault{Name: g.Name, Law: g.Law, Shipped: g.Shipped}, g.scenario, g.New))
	}
	for _, m := range mutants() {
		faults = append(faults, simulated(Fault{Name: m.name, Law: m.law, Shipped: m.shipped, mutant: true}, m.scenario, nil))
	}
	return faults
}

// simulated gives a fault its fuzzer, which knows nothing of it, and its model checker.
func simulated(f Fault, small simulation.Scenario, algorithm func() timewarp.Algorithm) Fault {
	plant := func(s simulation.Scenario) (simulation.System[model.Trail], error) {
		system, err := s.System()
		if algorithm != nil {
			system.GVT = algorithm
		}
		return system, err
	}
	f.Fuzz = func(src choice.Source) ([]spec.Finding, int) {
		if system, err := plant(simulation.Random(src)); err == nil {
			if t, err := system.Check(src); err == nil {
				return t.Findings, len(t.Steps)
			}
		}
		return nil, 0
	}
	f.Verify = func(ctx context.Context, o verify.Options) (*report.Report, error) {
		system, err := plant(small)
		if err != nil {
			return nil, err
		}
		return system.Verify(ctx, f.Name, o)
	}
	return f
}

// table takes the first messages, and rows of an event and what it sends.
func table(processes int, start string, rows ...string) simulation.Scenario {
	s := simulation.Scenario{Processes: processes, Start: strings.Fields(start)}
	for _, row := range rows {
		points := strings.Fields(row)
		s.Events = append(s.Events, simulation.Event{On: points[0], Send: points[1:]})
	}
	return s
}

// with puts a table under a variant of Time Warp.
func with(table, variant simulation.Scenario) simulation.Scenario {
	variant.Processes, variant.Start, variant.Events = table.Processes, table.Start, table.Events
	return variant
}
