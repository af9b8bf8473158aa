package explore

import (
	"fmt"
	"slices"
)

// follow goes on with the plain run, and reports whether it could.
func (a *auditor[S, A]) follow(path []int) bool {
	for _, i := range path {
		_, steps := a.look(a.plain)
		if i >= len(steps) {
			return false
		}
		a.taken, a.path = append(a.taken, steps[i]), append(a.path, i)
		if a.try(a.plain, steps[i]) != "" {
			return false
		}
	}
	return true
}

// confirm repeats a failure in a state that is never encoded, so that a
// counterexample is a real run whatever the search has assumed.
func (a *auditor[S, A]) confirm(f *failure, path []int) (*Counterexample[A], error) {
	n, step := len(path), f.step
	if step >= 0 {
		path = append(path, step)
	}
	path, err := a.unrename(path)
	if err != nil {
		return nil, err
	}
	if step >= 0 {
		step = path[n]
	}
	a.plain, a.taken, a.path = a.Start(), nil, nil
	if !a.follow(path[:n]) {
		return nil, a.diverged()
	}
	var again *failure
	func() {
		defer func() {
			if p := recover(); p != nil {
				again = &failure{kind: Panic, err: panicked(p)}
			}
		}()
		again = a.fail(step)
	}()
	switch {
	case again != nil && again.kind == f.kind:
		return &Counterexample[A]{Failure: f.kind, Steps: a.taken, Err: again.err}, nil
	case f.kind == Panic && a.Symmetry != nil:
		return nil, a.errorf(fmt.Sprintf("its Symmetry panics: %v", f.err))
	}
	return nil, a.diverged()
}

// fail judges the plain state, and takes the step with that index if it has one.
func (a *auditor[S, A]) fail(step int) *failure {
	var n node
	steps := a.judge(a.plain, &n, nil)
	for i := 0; i < len(steps) && len(a.Eventually) > 0; i++ {
		a.class(a.plain, steps[i])
	}
	if step < 0 || step >= len(steps) {
		return n.failure
	}
	a.taken, a.path = append(a.taken, steps[step]), append(a.path, step)
	if err := a.Do(a.plain, steps[step]); err != nil {
		return &failure{kind: Fault, err: err}
	}
	if a.Covers != nil {
		a.Covers(a.plain)
	}
	return nil
}

func (a *auditor[S, A]) confirmLivelock(l *lasso, path []int) (*Counterexample[A], error) {
	a.plain, a.taken, a.path = a.Start(), nil, nil
	goal := a.Eventually[l.goal]
	if !a.follow(path) || goal.Holds(a.plain) {
		return nil, a.diverged()
	}
	entry := a.codec.Append(nil, a.plain)
	for _, step := range l.loop {
		if !a.follow([]int{step}) || goal.Holds(a.plain) {
			return nil, a.diverged()
		}
	}
	if !slices.Equal(a.codec.Append(nil, a.plain), entry) {
		return nil, a.diverged()
	}
	n := len(path)
	return &Counterexample[A]{
		Failure: Livelock, Steps: a.taken[:n:n], Loop: a.taken[n:], Property: goal.Name,
		Err: fmt.Errorf("a fair run never again reaches %q", goal.Name),
	}, nil
}
