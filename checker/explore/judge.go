package explore

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/warpcheck/warpcheck/checker/explore/state"
)

// A node is the judgement of one state.
type node struct {
	met, goals uint64 // the Sometimes and the Eventually properties that hold
	covered    uint64
	cut        bool
	failure    *failure
}

var errDeadlock = errors.New("no step is enabled")

// judge fills in what the model says of a state, and appends the steps to explore.
func (m *Model[S, A]) judge(s *S, n *node, steps []A) []A {
	if m.Invariant != nil {
		if err := m.Invariant(s); err != nil {
			n.failure = &failure{kind: Broken, err: err, step: -1}
			return steps
		}
	}
	n.met, n.goals = holding(m.Sometimes, s), holding(m.Eventually, s)
	if n.cut = m.Within != nil && !m.Within(s); n.cut {
		return steps
	}
	if steps = m.Steps(s, steps); len(steps) > 0 {
		return steps
	}
	err := errDeadlock
	if m.End != nil {
		err = m.End(s)
	}
	if m.Covers != nil {
		n.covered = m.Covers(s)
	}
	if err != nil {
		n.failure = &failure{kind: Deadlock, err: err, step: -1}
	}
	return steps
}

func holding[S any](properties []Property[S], s *S) (set uint64) {
	for i := range properties {
		if properties[i].Holds(s) {
			set |= 1 << i
		}
	}
	return set
}

func (m *Model[S, A]) class(s *S, step A) int8 {
	if m.Fair == nil {
		return 0
	}
	class := m.Fair(s, step)
	if class < Unfair || class > 63 {
		panic(state.Error(fmt.Sprintf("its Fair gives %v the class %d, which is not from 0 to 63", step, class)))
	}
	return int8(class)
}

// panicked is called while the stack is still that of the panic.
func panicked(p any) error {
	if bad, ok := p.(state.Error); ok {
		return bad
	}
	return fmt.Errorf("%v\n%s", p, debug.Stack())
}
