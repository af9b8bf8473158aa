package conform

import (
	"slices"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// improvise runs one random federation.
func improvise(s *session, src choice.Source) {
	y := newStyle(src)
	// A federate makes its opening calls at the start or, if it is late, on its turns.
	openings := make([]calls, y.federates)
	late, mixed := choice.OneIn(src, 3), choice.OneIn(src, 2)
	for i := range openings {
		if openings[i] = y.opening(hla.Fed(i), mixed); i == 0 || !late || choice.OneIn(src, 2) {
			s.play(openings[i])
			openings[i] = nil
		}
	}
	fed, sends := hla.Fed(0), hla.ID(0)
	var requests [maxFederates]hla.Record // the last of each
	perform := func(p calls) {
		for _, call := range p {
			if !y.has(call.Time) {
				continue
			}
			if call.Op == hla.Send {
				if sends++; sends > maxMessages {
					return
				}
				call.ID = sends
			}
			s.steer(call, src)
		}
	}
	for steps := y.steps; steps > 0 && !s.over && !s.past(0); steps-- {
		// Often a federate goes on, and one that waits has fewer turns, unless it is to be refused.
		illegal := y.illegal && choice.OneIn(src, 5)
		for again := 0; again < 3 && (s.feds[fed].Waiting() && !illegal || again == 0 && src.IntN(4) >= y.stick); again++ {
			fed = hla.Fed(src.IntN(y.federates))
		}
		f := &s.feds[fed]
		if len(openings[fed]) == 0 && !f.Joined && choice.OneIn(src, 2) {
			openings[fed] = y.opening(fed, mixed)
		}
		if len(openings[fed]) > 0 {
			if len(s.program) > 3*y.federates || choice.OneIn(src, 3) {
				openings[fed][0].NoWait = y.hurries()
				s.steer(openings[fed][0], src)
				openings[fed] = openings[fed][1:]
			}
			continue
		}
		landmarks, before := s.landmarks(fed), len(s.log)
		p := s.rarest(y.draws, func() calls { return y.calls(fed, f, landmarks, s.sent, illegal) })
		if len(p) > 0 && p[0].Op.IsAdvance() {
			// An event loop makes one request over and over, while its queue lasts.
			if last := requests[fed]; y.loops && last.Op != 0 && last.Time >= f.Time && choice.OneIn(src, 2) {
				p[0] = last
			}
			requests[fed] = p[0]
		}
		perform(p)
		for _, r := range s.log[before:] {
			if y.curious && s.judged == len(s.log) && (r.Op.IsCall() && !r.Op.IsQuery() && r.Op != hla.Send || r.Op == hla.Grant) {
				perform(y.inquiry(r.Fed, &s.feds))
			}
		}
	}
	if !s.past(0) {
		drain(s)
	}
}

// landmarks are the times at which a federate's next call would meet another's,
// since faults gather where times are equal.
func (s *session) landmarks(fed hla.Fed) (times []spec.Time) {
	for i := range s.feds {
		g := &s.feds[i]
		if g.Regulating() && hla.Fed(i) != fed {
			times = append(times, g.SendFloor().Time)
		}
		if g.Advancing() {
			times = append(times, g.Requested, g.Requested-s.feds[fed].Lookahead)
		}
	}
	for _, m := range s.sent[max(0, len(s.sent)-3):] {
		times = append(times, m.Time, s.feds[m.To[0]].FloorAt(m.Time).Time)
	}
	return times
}

// drain makes every message and request fall due, so that a lost one shows: the
// federates advance past all times, and then give up their constraint.
func drain(s *session) {
	s.settle()
	end := spec.Time(0)
	for _, r := range s.program {
		end = max(end, whole(r.Time)+2)
	}
	for _, op := range [...]hla.Op{hla.TAR, hla.TAR, hla.DisableConstraint} {
		for i := range s.feds {
			r, f := hla.Record{Op: op, Fed: hla.Fed(i)}, &s.feds[i]
			if op == hla.TAR {
				r.Time = end
			}
			if f.Forbids(&r) == "" && (op == hla.TAR && f.Time < end || op != hla.TAR && s.awaits(r.Fed)) {
				s.call(r)
			}
		}
	}
}

// awaits reports whether more has been sent to a federate than it has received.
func (s *session) awaits(fed hla.Fed) bool {
	n := 0
	for i := range s.log {
		if r := &s.log[i]; r.Op == hla.Receive && r.Fed == fed {
			n--
		} else if r.Error == "" && slices.Contains(r.To, fed) {
			n++
		}
	}
	return n > 0
}
