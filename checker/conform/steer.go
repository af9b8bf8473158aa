package conform

import (
	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A situation is a call and as much of its caller's state as faults tend to depend on.
type situation struct {
	op                                    hla.Op
	regulation, constraint                hla.Switch
	advancing, zero, atEdge, legal, haste bool
}

// A hazard counts how often a situation has ended a federation.
type hazard struct{ met, fatal int }

// steer makes a call, but the more often such calls have ended federations in a
// fault already found, the less likely. So the faults behind that one are reached.
func (s *session) steer(call hla.Record, src choice.Source) {
	if s.over {
		return
	}
	f := &s.feds[call.Fed]
	key := situation{
		op: call.Op, regulation: f.Regulation, constraint: f.Constraint, advancing: f.Advancing(), zero: f.Lookahead == 0,
		atEdge: call.Time == f.Time || call.Time == f.SendFloor().Time, legal: f.Forbids(&call) == "", haste: call.NoWait,
	}
	h := s.hazards[key]
	if h == nil {
		h = new(hazard)
		s.hazards[key] = h
	}
	if src.IntN(h.met+1) < min(3*h.fatal, h.met*19/20) {
		return
	}
	s.call(call)
	if h.met++; s.over {
		h.fatal++
	}
}
