package claims

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A system is a federation in which each federate regulates, is constrained,
// and may make any of the calls.
type system struct {
	lookaheads []spec.Time
	calls      string
	horizon    spec.Time
}

const requests = "TAR, TARA, NMR, NMRA, FQR"

var (
	paperPair        = system{[]spec.Time{0.5, 0.5}, requests + ", send", 2}
	smallFederations = []system{
		{[]spec.Time{1, 1, 1}, requests, 2},
		{[]spec.Time{1, 1, 1}, "TAR, NMR, NMRA, send", 2},
		{[]spec.Time{0, 0, 0}, requests + ", send", 1},
		{[]spec.Time{0, 2}, requests + ", send, lookahead", 2},
		{[]spec.Time{0, 0, 1, 1}, "TAR, NMR, NMRA", 1},
	}
)

func (s system) String() string {
	text := fmt.Sprintf("%d federates with lookaheads %v calling %s; whole times up to %v", len(s.lookaheads), s.lookaheads, s.calls, s.horizon)
	if strings.Contains(s.calls, "send") {
		text += "; at most 1 message on the way to each"
	}
	return text
}

func (s system) scenario(algorithm galt.Algorithm) federation.Scenario {
	sc := federation.Scenario{GALT: algorithm, Open: &federation.Open{Calls: strings.Split(s.calls, ", "), Horizon: s.horizon, Messages: 1}}
	for _, l := range s.lookaheads {
		if last := len(sc.Federates) - 1; last >= 0 && *sc.Federates[last].Lookahead == l {
			sc.Federates[last].Count++ // alike, so the search has a symmetry
		} else {
			sc.Federates = append(sc.Federates, federation.Federate{Count: 1, Lookahead: &l})
		}
	}
	return sc
}

// A trial is a statement under test.
type trial struct {
	*Statement
	met atomic.Bool // its hypothesis held somewhere, so a pass is not empty
}

func (t *trial) fails(v *view) string {
	if !t.property.hypothesis(v) {
		return ""
	}
	t.met.Store(true)
	return t.property.conclusion(v)
}

// searchFederations tests together the statements that share an algorithm and its systems.
func searchFederations(ctx context.Context, statements []*Statement) error {
	var groups [][]*trial
	for _, s := range keep(statements, func(s *Statement) bool { return s.property != nil }) {
		k := slices.IndexFunc(groups, func(g []*trial) bool {
			return g[0].property.algorithm == s.property.algorithm && &g[0].property.systems[0] == &s.property.systems[0]
		})
		if k < 0 {
			k, groups = len(groups), append(groups, nil)
		}
		groups[k] = append(groups[k], &trial{Statement: s})
	}
	for _, trials := range groups {
		for _, s := range trials[0].property.systems {
			if err := s.search(ctx, slices.Clone(trials)); err != nil {
				return err
			}
		}
		for _, t := range trials {
			if !t.met.Load() {
				return fmt.Errorf("no state meets the hypothesis of %q", t.Text)
			}
		}
	}
	return nil
}

// search finds the nearest state that fails a trial, and begins again without those that it fails.
func (s system) search(ctx context.Context, trials []*trial) error {
	scenario := s.scenario(trials[0].property.algorithm)
	for len(trials) > 0 {
		c, stats, err := scenario.Search(ctx, func(m *galt.Manager) error {
			v := newView(m)
			for _, t := range trials {
				if why := t.fails(v); why != "" {
					return errors.New(why)
				}
			}
			return nil
		}, explore.Options{})
		if err != nil {
			return err
		}
		if c == nil {
			for _, t := range trials {
				t.searched(s.String(), stats.States, nil)
			}
			return nil
		}
		v, before := newView(c.Manager), len(trials)
		if len(c.Manager.Steps(nil)) == 0 {
			c.Log = logs.AppendFederation(c.Log, &hla.Record{Op: hla.Quiet}, hla.Names{})
		}
		trials = slices.DeleteFunc(trials, func(t *trial) bool {
			why := t.fails(v)
			if why != "" {
				t.searched(s.String(), 0, &Run{Steps: c.Steps, Story: c.Story, Shows: why, log: slices.Clip(c.Log)})
			}
			return why != ""
		})
		if len(trials) == before {
			return fmt.Errorf("a counterexample does not fail when it is replayed: %q", c.Story)
		}
	}
	return nil
}
