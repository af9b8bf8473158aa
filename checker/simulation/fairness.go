package simulation

import (
	"slices"
	"sync"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec/tw"
)

const fairness = "every packet arrives in the end, and a process that stays able to execute, or to start on GVT, does so"

// A duty is a class of steps that a fair run does not put off for ever.
type duty struct {
	kind     timewarp.StepKind
	lp, from tw.LP
	signal   string
}

// duties numbers the classes as they are met. The model checker has only 64,
// so any beyond those bind no run. That, and one class for all messages, never
// hide a fair loop. They may let an unfair one through, for unfair to catch.
type duties struct {
	sync.Mutex
	met []duty
}

func dutyOf[S comparable](k *timewarp.Kernel[S], step timewarp.Step) duty {
	if step.Kind != timewarp.Deliver {
		return duty{kind: step.Kind, lp: step.LP}
	}
	if packet := &k.Network[step.LP][step.Packet]; packet.Kind == timewarp.Control {
		return duty{step.Kind, step.LP, packet.From, packet.Signal.Kind}
	}
	return duty{kind: step.Kind, lp: -1}
}

// class looks in a worker's own copy of the list before it takes the lock.
func (d *duties) class(copied *[]duty, of duty) int {
	i := slices.Index(*copied, of)
	if i < 0 {
		d.Lock()
		if i = slices.Index(d.met, of); i < 0 {
			i, d.met = len(d.met), append(d.met, of)
		}
		*copied = slices.Clone(d.met)
		d.Unlock()
	}
	if i > 63 {
		return explore.Unfair
	}
	return i
}

// unfair reports whether a loop puts off for ever a step that stays enabled.
func (s *System[S]) unfair(steps, loop []timewarp.Step) bool {
	type move struct {
		step   timewarp.Step
		packet timewarp.Packet
	}
	ignore := func(timewarp.Action) {}
	k := timewarp.New(s.Model, s.Options, ignore)
	moveOf := func(step timewarp.Step) move {
		m := move{step: timewarp.Step{Kind: step.Kind, LP: step.LP}}
		if step.Kind == timewarp.Deliver {
			m.packet = k.Network[step.LP][step.Packet]
		}
		return m
	}
	for _, step := range steps {
		k.Do(step, ignore)
	}
	passedOver := map[move]int{}
	for _, taken := range loop {
		for step := range k.Steps() {
			if step != taken {
				passedOver[moveOf(step)]++
			}
		}
		k.Do(taken, ignore)
	}
	for _, times := range passedOver {
		if times == len(loop) {
			return true
		}
	}
	return false
}
