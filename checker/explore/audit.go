package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/explore/state"
)

const (
	firstAudit = 1000 // steps, before the search and again after it
	auditShare = 2000 // transitions of the search for each further step
	walkLength = 64
)

// An auditor makes random runs twice over: plainly, in a state that is never
// encoded, and as the search does, through the codec before every step. If the
// two part, the search is not exploring the model.
type auditor[S, A any] struct {
	*worker[S, A]
	dice    choice.Source
	initial []uint64
	parent  []uint64
	plain   *S
	taken   []A
	path    []int
}

func newAuditor[S, A any](m *Model[S, A], exact bool) (*auditor[S, A], error) {
	w, err := newWorker(m, exact)
	if err != nil {
		return nil, err
	}
	if w.s == m.Start() && len(w.codec.Append(nil, w.s)) > 0 {
		return nil, errors.New("its Start returns the same variable twice, and must build a new one on every call")
	}
	return &auditor[S, A]{worker: w, dice: choice.Seed(1), initial: w.codec.Append(nil, w.s)}, nil
}

// audit walks on from states chosen among the first so many.
func (a *auditor[S, A]) audit(ctx context.Context, budget int, pathTo func(state int) []int, states int) error {
	for budget > 0 && ctx.Err() == nil {
		prefix, err := a.unrename(pathTo(a.dice.IntN(states)))
		if err != nil {
			return err
		}
		if err := a.walk(prefix); err != nil {
			return err
		}
		budget -= len(a.path) + 8
	}
	return nil
}

func (a *auditor[S, A]) walk(prefix []int) error {
	a.plain, a.taken, a.path = a.Start(), nil, nil
	a.parent = append(a.parent[:0], a.initial...)
	for len(a.path) < len(prefix)+walkLength {
		if !slices.Equal(a.codec.Append(a.other[:0], a.plain), a.parent) {
			return a.diverged()
		}
		if a.Symmetry != nil && len(a.path) >= len(prefix) && choice.OneIn(a.dice, 4) {
			if err := a.auditSymmetry(); err != nil {
				return err
			}
		}
		a.codec.Load(a.parent)
		want, steps := a.look(a.plain)
		got, twins := a.look(a.s)
		if got != want {
			return a.diverged()
		}
		if len(steps) == 0 {
			return nil
		}
		if !slices.Equal(a.codec.Append(a.other[:0], a.s), a.parent) {
			return a.errorf("a function other than Do changes the state")
		}
		i := a.dice.IntN(len(steps))
		if len(a.path) < len(prefix) {
			i = prefix[len(a.path)]
		}
		if i >= len(steps) {
			return a.diverged()
		}
		// The search takes most steps after undoing another.
		a.try(a.s, twins[a.dice.IntN(len(twins))])
		a.codec.Undo()
		a.taken, a.path = append(a.taken, steps[i]), append(a.path, i)
		failed := a.try(a.plain, steps[i])
		if a.try(a.s, twins[i]) != failed {
			return a.diverged()
		}
		if failed != "" {
			return nil
		}
		a.parent = a.codec.Append(a.parent[:0], a.s)
	}
	return nil
}

// An outlook is all that the model says of one state.
type outlook struct {
	met, goals uint64
	cut        bool
	failure    Failure
	steps      int
	classes    string
}

func (m *Model[S, A]) look(s *S) (o outlook, steps []A) {
	var n node
	var classes []byte
	if guard(func() {
		steps = m.judge(s, &n, nil)
		for i := 0; i < len(steps) && len(m.Eventually) > 0; i++ {
			classes = append(classes, byte(m.class(s, steps[i])))
		}
	}) {
		return outlook{failure: Panic}, nil
	}
	if n.failure != nil {
		return outlook{failure: n.failure.kind}, nil
	}
	return outlook{met: n.met, goals: n.goals, cut: n.cut, steps: len(steps), classes: string(classes)}, steps
}

// try takes a step, and says how it failed if it did.
func (m *Model[S, A]) try(s *S, step A) (failed Failure) {
	if guard(func() {
		if m.Do(s, step) != nil {
			failed = Fault
		} else if m.Covers != nil {
			m.Covers(s)
		}
	}) {
		return Panic
	}
	return failed
}

// guard reports whether the model panicked in f. Finding the shortest way
// there is the search's job.
func guard(f func()) (panics bool) {
	defer func() {
		p := recover()
		if _, ours := p.(state.Error); ours {
			panic(p)
		}
		panics = p != nil
	}()
	f()
	return false
}

// diverged tells apart the two reasons, by repeating the run plainly.
func (a *auditor[S, A]) diverged() error {
	const repeats = 20
	var first []uint64
	for i := range repeats {
		var trace []uint64
		s := a.Start()
		for _, step := range a.path {
			_, steps := a.look(s)
			if trace = append(a.codec.Append(trace, s), uint64(len(steps))); step < len(steps) {
				trace = append(trace, uint64(len(a.try(s, steps[step]))))
			}
		}
		trace = a.codec.Append(trace, s)
		o, _ := a.look(s)
		if trace = append(trace, o.met, o.goals, uint64(o.steps), uint64(len(o.failure))); i == 0 {
			first = trace
		} else if !slices.Equal(trace, first) {
			return a.errorf("it is not deterministic: the same run gives different results (does it range over a map, or use a clock, random numbers or a global variable?)")
		}
	}
	return a.errorf("its encoding loses state: a decoded state behaves differently (does a field tagged `explore:\"-\"` matter, do two pointers or slices share what changes, or is nil told from empty?)")
}

func (a *auditor[S, A]) errorf(text string) error {
	if len(a.taken) == 0 {
		return fmt.Errorf("%s, in the initial state", text)
	}
	return fmt.Errorf("%s, after these steps:%s", text, list(a.taken, 1))
}

// auditSymmetry checks that swapping two processes and then taking each step
// reaches the same states as taking each step and then swapping.
func (a *auditor[S, A]) auditSymmetry() error {
	for _, g := range a.Symmetry.Groups {
		if len(g) < 2 {
			continue
		}
		k := a.dice.IntN(len(g) - 1) // neighbours generate every permutation
		swap := func() { a.Symmetry.Swap(a.s, g[k], g[k+1]) }
		a.codec.Load(a.parent)
		swap()
		swapped := a.codec.Append(nil, a.s)
		if swap(); !slices.Equal(a.codec.Append(nil, a.s), a.parent) {
			return a.errorf(fmt.Sprintf("swapping processes %d and %d twice does not restore the state", g[k], g[k+1]))
		}
		before, one := a.successors(a.parent, swap)
		after, other := a.successors(swapped, func() {})
		if before.steps, after.steps = 0, 0; before != after || !slices.Equal(one, other) {
			return a.asymmetric(fmt.Sprintf("processes %d and %d", g[k], g[k+1]))
		}
	}
	return nil
}

// successors gives the set of fingerprints reached by a step and then rename,
// with 0 for a step that fails.
func (a *auditor[S, A]) successors(words []uint64, rename func()) (outlook, []uint64) {
	a.codec.Load(words)
	o, steps := a.look(a.s)
	hashes := make([]uint64, len(steps))
	for i, step := range steps {
		if a.codec.Undo(); a.try(a.s, step) == "" {
			rename()
			a.other = a.codec.Append(a.other[:0], a.s)
			hashes[i] = a.fingerprint(a.other)
		}
	}
	slices.Sort(hashes)
	return o, slices.Compact(hashes)
}
