package explore_test

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/explore"
)

// A ring is processes that run one random program on a shared variable, and
// an owner, which is a mention of one of them.
type ring struct {
	local         [3]int8
	shared, owner int8
}

type move struct{ process, rule int }

type rule struct {
	from, to    int8
	sees, sets  int8 // the shared variable, or -1 for any and for no change
	owns, takes bool
	faults      bool
	unfair      bool
}

type program struct {
	rules    []rule
	bad, cut [2]int8 // a local state that two processes must not share with this shared value
	goal     int8
	ends     bool
}

func randomProgram(dice choice.Source) program {
	locals := 2 + dice.IntN(4)
	local := func() int8 { return int8(dice.IntN(locals)) }
	shared := func() int8 { return int8(max(dice.IntN(6)-3, -1)) }
	p := program{bad: [2]int8{local() + 1, shared() + 1}, cut: [2]int8{local() + 2, 1}, goal: local(), ends: !choice.OneIn(dice, 4)}
	for i := range 2 + dice.IntN(9) {
		p.rules = append(p.rules, rule{
			from: min(local(), int8(i)), to: local(), sees: shared(), sets: shared(),
			owns: choice.OneIn(dice, 5), takes: choice.OneIn(dice, 3), faults: choice.OneIn(dice, 25), unfair: choice.OneIn(dice, 6),
		})
	}
	return p
}

func (r *ring) crowds(at [2]int8) bool {
	return r.shared == at[1] && len(slices.DeleteFunc(slices.Clone(r.local[:]), func(l int8) bool { return l != at[0] })) >= 2
}

func when(bad bool) error {
	if bad {
		return errors.New("bad")
	}
	return nil
}

func (p program) model() explore.Model[ring, move] {
	return explore.Model[ring, move]{
		Start: func() *ring { return &ring{owner: -1} },
		Steps: func(r *ring, into []move) []move {
			for i, local := range r.local {
				for j, rule := range p.rules {
					if rule.from == local && (rule.sees < 0 || rule.sees == r.shared) && (!rule.owns || int(r.owner) == i) {
						into = append(into, move{i, j})
					}
				}
			}
			return into
		},
		Do: func(r *ring, m move) error {
			rule := p.rules[m.rule]
			if r.local[m.process] = rule.to; rule.sets >= 0 {
				r.shared = rule.sets
			}
			if rule.takes {
				r.owner = int8(m.process)
			}
			return when(rule.faults)
		},
		Invariant: func(r *ring) error { return when(r.crowds(p.bad)) },
		End:       func(*ring) error { return when(!p.ends) },
		Within:    func(r *ring) bool { return !r.crowds(p.cut) },
		Sometimes: []explore.Property[ring]{{Name: "goal", Holds: func(r *ring) bool { return r.crowds([2]int8{p.goal, 0}) }}},
	}
}

func swapRing(r *ring, i, j int) {
	r.local[i], r.local[j] = r.local[j], r.local[i]
	if int(r.owner) == i || int(r.owner) == j {
		r.owner = int8(i+j) - r.owner
	}
}

// naive is the textbook search. It gives the states in order, and the length
// of the shortest failing run or -1.
func naive(m explore.Model[ring, move]) (states []ring, depth map[ring]int, shortest int) {
	states, depth, shortest = []ring{*m.Start()}, map[ring]int{*m.Start(): 0}, -1
	fails := func(n int) {
		if shortest < 0 || n < shortest {
			shortest = n
		}
	}
	for i := 0; i < len(states); i++ {
		s := states[i]
		if m.Invariant(&s) != nil || m.Within(&s) && len(m.Steps(&s, nil)) == 0 && m.End(&s) != nil {
			fails(depth[s])
		}
		if !m.Within(&s) {
			continue
		}
		for _, step := range m.Steps(&s, nil) {
			next := s
			if m.Do(&next, step) != nil {
				fails(depth[s] + 1)
			} else if _, seen := depth[next]; !seen {
				states, depth[next] = append(states, next), depth[s]+1
			}
		}
	}
	return states, depth, shortest
}

// replay takes the steps, each of which must be enabled, and returns the last one's error.
func replay(t *testing.T, m explore.Model[ring, move], s *ring, steps ...move) (err error) {
	for _, step := range steps {
		if err != nil || !m.Within(s) || !slices.Contains(m.Steps(s, nil), step) {
			t.Fatalf("%v is not a run", steps)
		}
		err = m.Do(s, step)
	}
	return err
}

func check[S, A any](t *testing.T, m explore.Model[S, A], o explore.Options) *explore.Result[A] {
	t.Helper()
	r, err := explore.Check(t.Context(), m, o)
	if err != nil {
		t.Fatal(err)
	}
	r.Elapsed, r.Memory, r.Collision = 0, 0, 0
	return r
}

// checkEveryWay requires one result for 1 and 2 workers, exact or not.
func checkEveryWay[S, A any](t *testing.T, m explore.Model[S, A]) *explore.Result[A] {
	t.Helper()
	want := check(t, m, explore.Options{Workers: 1})
	for _, o := range []explore.Options{{Workers: 2}, {Workers: 2, Exact: true}} {
		if got := check(t, m, o); !reflect.DeepEqual(got, want) {
			t.Fatalf("with %+v got %+v\nwant %+v", o, got, want)
		}
	}
	return want
}

func TestReductionsKeepTheVerdict(t *testing.T) {
	all := [][]int{{0, 1, 2}}
	symmetries := []*explore.Symmetry[ring]{
		nil,
		{Groups: all, Swap: swapRing},
		{Groups: [][]int{{2, 0}, {1}}, Swap: swapRing},
		{Groups: all, Swap: swapRing, Compare: func(r *ring, i, j int) int { return cmp.Compare(r.local[i], r.local[j]) }},
	}
	outcomes := map[explore.Failure]int{}
	for seed := range uint64(60) {
		m := randomProgram(choice.Seed(seed)).model()
		states, _, shortest := naive(m)
		classes := map[ring]bool{}
		for _, s := range states {
			for _, pair := range [][2]int{{0, 1}, {1, 2}, {0, 1}} {
				if key := func(i int) int { return 2*int(s.local[i]) + count(int(s.owner) == i) }; key(pair[0]) > key(pair[1]) {
					swapRing(&s, pair[0], pair[1])
				}
			}
			classes[s] = true
		}
		met := slices.ContainsFunc(states, func(s ring) bool { return m.Sometimes[0].Holds(&s) })
		for i, symmetry := range symmetries {
			m.Symmetry = symmetry
			r := checkEveryWay(t, m)
			c := r.Counterexample
			if c == nil {
				outcomes[""]++
				n := int(r.States)
				if shortest >= 0 || met != (r.Err() == nil) || n > len(states) || n < len(classes) || i == 0 && n != len(states) || i == 1 && n != len(classes) {
					t.Fatalf("seed %d, symmetry %d: got %+v; want %d states in %d classes, shortest failure %d", seed, i, r, len(states), len(classes), shortest)
				}
				continue
			}
			outcomes[c.Failure]++
			s := m.Start()
			fault := replay(t, m, s, c.Steps...)
			confirmed := map[explore.Failure]bool{explore.Fault: fault != nil, explore.Broken: m.Invariant(s) != nil, explore.Deadlock: len(m.Steps(s, nil)) == 0}
			if len(c.Steps) != shortest || !confirmed[c.Failure] {
				t.Fatalf("seed %d, symmetry %d: got %v\nwant %d steps", seed, i, c, shortest)
			}
		}
	}
	if len(outcomes) != 4 {
		t.Errorf("the programs only gave %v", outcomes)
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// starving finds the states from which a fair run can return for ever without
// the goal. It searches pairs of a state and the classes served so far, and so
// shares nothing with the checker's components.
func starving(m explore.Model[ring, move], start ring) bool {
	type pair struct {
		s      ring
		served uint
	}
	waits := func(s ring) bool { return m.Within(&s) && !m.Eventually[0].Holds(&s) }
	queue := []pair{{start, disabled(m, &start)}}
	seen := map[pair]bool{}
	for ; waits(start) && len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at == (pair{start, 7}) {
			return true
		}
		for _, step := range m.Steps(&at.s, nil) {
			next := at
			_ = m.Do(&next.s, step)
			if next.served |= served(m, &at.s, step) | disabled(m, &next.s); waits(next.s) && !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return false
}

func served(m explore.Model[ring, move], s *ring, step move) uint {
	return 1 << uint(m.Fair(s, step)) & 7
}

func disabled(m explore.Model[ring, move], s *ring) uint {
	classes := uint(7)
	for _, step := range m.Steps(s, nil) {
		classes &^= served(m, s, step)
	}
	return classes
}

func TestLivenessAgreesWithItsDefinition(t *testing.T) {
	outcomes := map[string]int{}
	for seed := range uint64(200) {
		p := randomProgram(choice.Seed(seed))
		for i := range p.rules {
			p.rules[i].faults = false
		}
		p.ends, p.bad[1] = true, -1
		m := p.model()
		m.Sometimes = nil
		m.Eventually = []explore.Property[ring]{{Name: "goal", Holds: func(r *ring) bool { return r.local[0] == p.goal }}}
		m.Symmetry = &explore.Symmetry[ring]{Groups: [][]int{{0, 1, 2}}, Swap: swapRing} // which this goal does not have
		m.Fair = func(_ *ring, step move) int {
			if p.rules[step.rule].unfair {
				return explore.Unfair
			}
			return step.process
		}
		states, depth, _ := naive(m)
		first := slices.IndexFunc(states, func(s ring) bool { return starving(m, s) })
		c := checkEveryWay(t, m).Counterexample
		if (c != nil) != (first >= 0) || c != nil && len(c.Steps) != depth[states[first]] {
			t.Fatalf("seed %d: got %v, and the first starving state is number %d", seed, c, first)
		}
		if c == nil {
			outcomes["holds"]++
			continue
		}
		outcomes[fmt.Sprint("loop ", min(len(c.Loop), 3))]++
		s := m.Start()
		_ = replay(t, m, s, c.Steps...)
		entry, classes := *s, disabled(m, s)
		for _, step := range c.Loop {
			classes |= served(m, s, step)
			_ = replay(t, m, s, step)
			if classes |= disabled(m, s); m.Eventually[0].Holds(s) {
				t.Fatalf("seed %d: the loop meets the goal: %v", seed, c)
			}
		}
		if *s != entry || classes != 7 {
			t.Fatalf("seed %d: not a fair loop: %v", seed, c)
		}
	}
	if len(outcomes) != 5 {
		t.Errorf("the programs only gave %v", outcomes)
	}
}
