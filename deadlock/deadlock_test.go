package deadlock_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// asked joins a federate for each request, all with one lookahead, and makes the
// requests in turn. The manager takes no step after them. Op 0 is no request.
func asked(a galt.Algorithm, lookahead spec.Time, requests ...hla.Record) *galt.Manager {
	m := galt.New(a)
	for i := range hla.Fed(len(requests)) {
		for _, op := range []hla.Op{hla.Join, hla.EnableRegulation, hla.EnableConstraint} {
			m.Call(&hla.Record{Op: op, Fed: i, Lookahead: lookahead})
		}
	}
	m.Rest(nil)
	for i, r := range requests {
		r.Fed = hla.Fed(i)
		m.Call(&r)
	}
	return m
}

func ask(op hla.Op, t spec.Time) hla.Record { return hla.Record{Op: op, Time: t} }

var (
	conventional, nulls, window = galt.Conventional{}, galt.NullMessage{}, galt.SlidingWindow{}
	running                     hla.Record
)

func TestWitnesses(t *testing.T) {
	for _, c := range []struct {
		name       string
		m          *galt.Manager
		holds      [4]bool
		deadlocked []hla.Fed
		why        string
	}{
		{"whole", asked(conventional, 0.5, ask(hla.NMR, 5), ask(hla.NMR, 7)),
			[4]bool{true, true, true, true}, []hla.Fed{0, 1}, "A waits for B, which waits for A"},
		{"partial", asked(conventional, 1, ask(hla.NMR, 5), ask(hla.NMR, 7), running),
			[4]bool{true, true, true, true}, []hla.Fed{0, 1}, "A waits while it holds B back"},
		{"with a TAR behind it", asked(conventional, 1, ask(hla.TAR, 1), ask(hla.NMR, 1), ask(hla.NMR, 1)),
			[4]bool{true, true, true, true}, []hla.Fed{0, 1, 2}, "B waits for C, which waits for B"},
		{"a running federate can wake one, so all four are not enough", asked(conventional, 1, ask(hla.NMRA, 5), ask(hla.NMR, 7), running),
			[4]bool{true, true, true, true}, nil, "each needs time"},
		{"waiting for one that runs", asked(conventional, 1, ask(hla.TAR, 5), running),
			[4]bool{true, false, true, false}, nil, "none of them holds another back"},
		{"null messages creep", asked(nulls, 0.5, ask(hla.NMR, 5), ask(hla.NMR, 7)),
			[4]bool{true, true, false, true}, nil, "next update for A raises the output time that holds B back"},
		{"but not on zero lookaheads", asked(nulls, 0, ask(hla.NMR, 5), ask(hla.NMR, 7)),
			[4]bool{true, true, true, true}, []hla.Fed{0, 1}, "no step"},
		{"the window leaves a chain", asked(window, 0.5, ask(hla.NMR, 5), ask(hla.NMR, 7)),
			[4]bool{false, true, true, false}, nil, "A waits for nobody"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var whys []string
			for k, got := range deadlock.Conditions(c.m, deadlock.Waiting(c.m)) {
				if whys = append(whys, got.Why(hla.Names{})); got.Holds != c.holds[k] {
					t.Errorf("%s is %v: %s", got.Name, got.Holds, whys[k])
				}
			}
			if !strings.Contains(strings.Join(whys, "\n"), c.why) {
				t.Errorf("%q is not in %q", c.why, whys)
			}
			if set, decided := deadlock.Deadlocked(c.m); !decided || !slices.Equal(set, c.deadlocked) {
				t.Errorf("deadlocked: %v, decided: %v", set, decided)
			}
		})
	}
}

func TestACreepTowardsInfinityIsUndecided(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes millions of steps")
	}
	if set, decided := deadlock.Deadlocked(asked(nulls, 1, ask(hla.NMR, spec.Inf), ask(hla.NMR, spec.Inf))); decided || len(set) != 2 {
		t.Errorf("deadlocked: %v, decided: %v", set, decided)
	}
}

// moves lists where one step, or one call of a running federate, can lead.
func moves(m *galt.Manager) (next []*galt.Manager) {
	for _, s := range m.Steps(nil) {
		next = append(next, m.Clone())
		next[len(next)-1].Take(s, nil)
	}
	for i := range hla.Fed(len(m.Federates)) {
		if f := &m.Federates[i]; !f.Waiting() {
			for _, t := range []spec.Time{0, 1, 2, 3, f.Floor.Least(), spec.Inf} {
				for _, r := range []hla.Record{
					{Op: hla.TAR}, {Op: hla.NMRA}, {Op: hla.FQR}, {Op: hla.ModifyLookahead},
					{Op: hla.Send, To: []hla.Fed{(i + 1) % 3}}, {Op: hla.Send, To: []hla.Fed{(i + 2) % 3}},
				} {
					if r.Fed, r.Time, r.Lookahead = i, t, t; m.Refusal(&r) == "" {
						next = append(next, m.Clone())
						next[len(next)-1].Call(&r)
					}
				}
			}
		}
	}
	return next
}

// Those that Deadlocked leaves out are granted in a continuation that it plays.
// That no continuation grants the rest follows, by induction, from this.
func TestNoMoveEndsADeadlock(t *testing.T) {
	if testing.Short() {
		t.Skip("these searches are large")
	}
	for _, algorithm := range []string{"conventional", "null-message"} {
		s := federation.Scenario{
			Algorithm: algorithm,
			Federates: []federation.Federate{
				{Lookahead: new(spec.Time(0)), Late: true}, {Lookahead: new(spec.Time(0))}, {Lookahead: new(spec.Time(1))},
			},
			Open: &federation.Open{Calls: []string{"NMR", "NMRA", "FQR"}, Horizon: 1},
		}
		found, _, err := s.Search(t.Context(), func(m *galt.Manager) error {
			set, _ := deadlock.Deadlocked(m)
			if len(set) == 0 {
				return nil
			}
			for _, next := range moves(m) {
				if later, _ := deadlock.Deadlocked(next); slices.ContainsFunc(set, func(i hla.Fed) bool { return !slices.Contains(later, i) }) {
					return fmt.Errorf("%d were deadlocked, and after a move %d are", len(set), len(later))
				}
			}
			return nil
		}, explore.Options{})
		if found != nil || err != nil {
			t.Errorf("%s: %v %v", algorithm, found, err)
		}
	}
}

func BenchmarkFiveHundredFederates(b *testing.B) {
	var requests []hla.Record
	for i := range 500 {
		requests = append(requests, ask(hla.NMR, spec.Time(500-i)))
	}
	for _, name := range galt.Names() {
		a, _ := galt.Named(name)
		m := asked(a, 0.5, requests...)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				deadlock.Deadlocked(m)
				deadlock.Conditions(m, deadlock.Waiting(m))
			}
		})
	}
}

func Example() {
	// The paper's deadlock: lookaheads of 0.5, and A asks NMR(5) and B NMR(7).
	m := asked(galt.Conventional{}, 0.5, ask(hla.NMR, 5), ask(hla.NMR, 7))

	var names hla.Names
	set, _ := deadlock.Deadlocked(m)
	fmt.Println(deadlock.NewGraph(m).Edge(set[0], set[1]).Text(names))
	for _, c := range deadlock.Conditions(m, set) {
		fmt.Printf("%s, %v: %s\n", c.Name, c.Holds, c.Why(names))
	}
	// Output:
	// A needs a GALT of later than 5, but B's output time is 0.5 or later
	// mutual exclusion, true: each needs time that another federate's output time still holds
	// hold and wait, true: A waits while it holds B back
	// no preemption, true: no step of the time manager raises an output time that holds them back
	// circular wait, true: A waits for B, which waits for A
}
