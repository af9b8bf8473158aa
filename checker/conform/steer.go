package conform

import (
	"slices"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// steering leads the random federations towards what has seldom been tried, and
// around the faults already found, so that those behind them are reached.
type steering struct {
	hazards map[situation]hazard
	tried   map[occasion]int
}

func newSteering() steering { return steering{map[situation]hazard{}, map[occasion]int{}} }

// A situation is a call and as much of its caller's state as faults tend to depend on.
type situation struct {
	op                                       hla.Op
	regulation, constraint                   hla.Switch
	advancing, zero, now, edge, legal, haste bool
}

// A hazard counts how often a situation has ended a federation.
type hazard struct{ met, fatal int }

// An occasion is a situation in more detail, and the state of the federate that it concerns.
type occasion struct {
	situation
	request, previous  hla.Op
	decreasing, strict bool
	other              struct {
		request           hla.Op
		decreasing, below bool
	}
}

func (s *session) occasion(call *hla.Record) occasion {
	f := &s.feds[call.Fed]
	timed := call.Op.IsAdvance() || call.Op == hla.Send
	o := occasion{
		situation: situation{
			op: call.Op, regulation: f.Regulation, constraint: f.Constraint, advancing: f.Advancing(), zero: f.Regulating() && f.Lookahead == 0,
			now: timed && call.Time == f.Time, edge: timed && call.Time == f.SendFloor().Time, legal: f.Forbids(call) == "", haste: call.NoWait,
		},
		request: f.Request, decreasing: f.ActualLookahead() > f.Lookahead, strict: f.Floor.Strict,
	}
	for _, r := range slices.Backward(s.program) {
		if r.Fed == call.Fed && !r.Op.IsQuery() {
			o.previous = r.Op
			break
		}
	}
	m := call
	if i := slices.IndexFunc(s.sent, func(r hla.Record) bool { return r.ID == call.ID }); call.Op == hla.Retract && i >= 0 {
		m = &s.sent[i]
	}
	if len(m.To) > 0 {
		g := &s.feds[m.To[0]]
		o.other.request, o.other.decreasing, o.other.below = g.Request, g.ActualLookahead() > g.Lookahead, m.Time < g.Requested
	}
	return o
}

// rarest returns whichever of some draws begins with the least tried call.
func (s *session) rarest(draws int, draw func() calls) (best calls) {
	least := 0
	for range draws {
		if p := draw(); len(p) > 0 && !s.lacks(&p[0]) {
			if n := s.steering.tried[s.occasion(&p[0])]; best == nil || n < least {
				best, least = p, n
			}
		}
	}
	return best
}

// steer makes a call, but the more often such calls have ended federations, the less likely.
func (s *session) steer(call hla.Record, src choice.Source) {
	if s.over {
		return
	}
	o := s.occasion(&call)
	s.steering.tried[o]++
	h := s.steering.hazards[o.situation]
	if src.IntN(h.met+1) < min(3*h.fatal, h.met*19/20) {
		return
	}
	s.call(call)
	if h.met++; s.over {
		h.fatal++
	}
	s.steering.hazards[o.situation] = h
}
