package planted

import (
	"context"
	"errors"
	"strings"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
)

// A Manager is a time manager with a fault: a wrong algorithm, or a wrapper
// around the right one.
type Manager struct {
	Name    string
	Law     spec.Law
	Shipped string
	// Network is where the fault shows, if not with a central manager.
	Network string

	algorithm galt.Algorithm
	hooks     hooks
	// The model checker's federates have these lookaheads, and may make these calls.
	lookaheads []spec.Time
	calls      string
}

// New returns the faulty manager of an empty federation, with no network.
func (f Manager) New() galt.RTI { return f.wrap(galt.New(f.chosen())) }

func (f Manager) chosen() galt.Algorithm {
	if f.algorithm == nil {
		return galt.SlidingWindow{}
	}
	return f.algorithm
}

func (f Manager) wrap(m *galt.Manager) galt.RTI { return &wrapper{m, f.hooks} }

func (f Manager) plant(s federation.Scenario) federation.Scenario {
	if s.GALT, s.Network = f.chosen(), f.Network; f.Network != federation.Peers {
		s.Wrap = f.wrap
	}
	return s
}

// fuzz knows nothing of the fault: its federations make every call there is.
func (f Manager) fuzz(src choice.Source) ([]spec.Finding, int) {
	var c *federation.Counterexample
	if !errors.As(f.plant(federation.Random(src, federation.Calls(f.Network))).Walk(src, report.Policy{}, nil), &c) {
		return nil, 0
	}
	return c.Findings, c.Steps
}

func (f Manager) verify(ctx context.Context, o verify.Options) (*report.Report, error) {
	s := federation.Scenario{Open: &federation.Open{Calls: strings.Split(f.calls, ","), Horizon: 3, Messages: 2, Illegal: true}}
	for _, l := range f.lookaheads {
		s.Federates = append(s.Federates, federation.Federate{Lookahead: &l})
	}
	if f.Law != spec.HLAProgress { // a fault may make somebody wait before it does its own harm
		var err error
		if o.Policy, err = report.NewPolicy([]string{spec.HLAProgress.String()}, nil); err != nil {
			return nil, err
		}
	}
	return f.plant(s).Verify(ctx, f.Name, o)
}

func federationFaults() (faults []Fault) {
	for _, f := range Managers() {
		faults = append(faults, Fault{Name: f.Name, Law: f.Law, Shipped: f.Shipped, Fuzz: f.fuzz, Verify: f.verify})
	}
	return faults
}
