package federation

import (
	"slices"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/report"
)

// Walk judges one run, in which the source picks every call and step, by every
// law that the policy does not ignore. If each is not nil it sees the world after
// every action, and may fail the run too. A failed run gives a *[Counterexample].
func (s Scenario) Walk(src choice.Source, policy report.Policy, each func(*World, Action) error) error {
	p, err := s.plan()
	if err != nil {
		return err
	}
	w := p.start(mode{judged: true, named: true, policy: policy})
	var taken, offered []Action
	spare, silent := openCalls*len(p.roles), 0
	for err = w.broken; err == nil; {
		offered = w.actions(offered[:0])
		if p.open != nil && spare <= 0 {
			offered = slices.DeleteFunc(offered, func(a Action) bool { return a.Op != 0 && !a.script })
		}
		if len(offered) == 0 {
			return nil
		}
		// Calls outnumber steps, and without this the manager would seldom rest.
		if len(w.steps) > 0 && src.IntN(2) == 0 {
			offered = offered[:len(w.steps)]
		}
		a := choice.Of(src, offered...)
		if taken, err = append(taken, a), w.do(a); err == nil && each != nil {
			err = each(w, a)
		}
		if silent++; a.Op != 0 || len(w.callbacks) > 0 {
			silent = 0
		}
		if a.Op != 0 && !a.script {
			spare--
		}
		if err == nil && silent > 0 && silent%patience == 0 {
			if w.restless() {
				return p.replay(taken, nil, w.mode, errRestless).or(ErrCreeping)
			}
			if silent >= patience*patience {
				return ErrCreeping
			}
		}
	}
	return p.replay(taken, nil, w.mode, err)
}

// patience is how many steps in a row a walk takes with no callback before it
// looks for a livelock, and how many times it looks before it gives up.
const patience = 128
