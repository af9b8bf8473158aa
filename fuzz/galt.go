package fuzz

import (
	"context"
	"errors"
	"fmt"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
)

// GALT runs an algorithm in 10,000 random federations, which make every call
// there is, under every law but those to ignore, such as "hla.progress". The error
// tells the story of a shrunk run, and wraps a *[federation.Counterexample].
func GALT(a galt.Algorithm, ignore ...string) error {
	policy, err := policyFor(a, ignore)
	if err != nil {
		return err
	}
	return Property(func(src choice.Source) error {
		s := federation.Random(src, federation.Calls(federation.Central))
		s.GALT = a
		return s.Walk(src, policy, nil)
	}).Find(10_000)
}

// VerifyGALT explores every run of an algorithm in five small open federations:
// two federates with every way to advance, two with zero lookahead, three, two that
// enable, disable and change their lookahead, and two that send twice and retract.
// The error wraps a *[report.Failure] with the shortest run that breaks a law. For
// other bounds, set the GALT of a [federation.Scenario] and verify that.
func VerifyGALT(ctx context.Context, a galt.Algorithm, ignore ...string) error {
	policy, err := policyFor(a, ignore)
	if err != nil {
		return err
	}
	advances := []string{"TAR", "TARA", "NMR", "NMRA", "FQR", "send"}
	twice := open([]string{"NMR", "send", "retract"}, 0, 1)
	twice.Open.Messages = 2
	for _, s := range []federation.Scenario{
		open(advances, 1, 1),
		open(append(advances, "query GALT", "query LITS"), 0, 0),
		open([]string{"TARA", "NMR", "send"}, 0, 1, 1),
		open([]string{"TAR", "NMRA", "lookahead", "regulate", "disable regulation", "constrain", "disable constraint"}, 1, 1),
		twice,
	} {
		s.GALT = a
		r, err := s.Verify(ctx, "galt", verify.Options{Policy: policy})
		if err == nil {
			err = r.Err()
		}
		if err != nil {
			return fmt.Errorf("%w\n%s", err, spell(s))
		}
	}
	return nil
}

// policyFor refuses a nil algorithm, which a scenario would take for the default.
func policyFor(a galt.Algorithm, ignore []string) (report.Policy, error) {
	if a == nil {
		return report.Policy{}, errors.New("no GALT algorithm is given")
	}
	return report.NewPolicy(ignore, nil)
}

func open(calls []string, lookaheads ...spec.Time) federation.Scenario {
	s := federation.Scenario{Open: &federation.Open{Calls: calls, Horizon: 2}}
	for _, l := range lookaheads {
		s.Federates = append(s.Federates, federation.Federate{Lookahead: &l})
	}
	return s
}
