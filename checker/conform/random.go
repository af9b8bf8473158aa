package conform

import (
	"math"
	"slices"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A style is what one random federation is like. Each leaves out most services,
// because a fault that needs five sends and a flush is rarely met by a
// federation that does a little of everything.
type style struct {
	src        choice.Source
	federates  int
	ops        []hla.Op // to draw from, the commoner ones repeated
	lookaheads []spec.Time
	unit       spec.Time
	reach      int // how many units ahead a time may be
	burst      int // the most messages sent in a row to one federate
	illegal    bool
	nowait     bool
	unstamped  bool
}

func newStyle(src choice.Source) *style {
	y := &style{
		src: src, federates: choice.Of(src, 2, 2, 3, 3, 4, 4, 5),
		lookaheads: choice.Of(src, []spec.Time{1}, []spec.Time{0}, []spec.Time{0, 1}, []spec.Time{0.5, 1, 2, 3}, []spec.Time{0, 0.5, 1, 2, 5}),
		unit:       choice.Of[spec.Time](src, 1, 1, 0.5), reach: choice.Of(src, 2, 4, 8), burst: choice.Of(src, 1, 1, 3, 9),
		illegal: choice.OneIn(src, 3), nowait: choice.OneIn(src, 5), unstamped: choice.OneIn(src, 5),
	}
	some := func(oneIn, weight int, ops ...hla.Op) {
		if choice.OneIn(src, oneIn) {
			y.ops = append(y.ops, slices.Repeat(ops, weight)...)
		}
	}
	for len(y.ops) == 0 {
		for op := hla.TAR; op <= hla.FQR; op++ {
			some(2, 4, op)
		}
	}
	some(1, len(y.ops)*choice.Of(src, 1, 2, 4)/3, hla.Send)
	some(2, 2, hla.QueryGALT, hla.QueryLITS)
	some(4, 1, hla.QueryTime, hla.QueryLookahead)
	some(3, 2, hla.ModifyLookahead, hla.ModifyLookahead, hla.QueryLookahead)
	some(3, 4, hla.Retract)
	some(4, 1, hla.Resign)
	some(4, 2, hla.DisableRegulation, hla.EnableRegulation)
	some(4, 2, hla.DisableConstraint, hla.EnableConstraint)
	some(5, 1, hla.EnableAsynchronous, hla.EnableAsynchronous, hla.DisableAsynchronous)
	some(2, 2, hla.EnableRegulation, hla.EnableConstraint)
	return y
}

// improvise runs one random federation.
func improvise(s *session, src choice.Source) {
	y := newStyle(src)
	// A federate makes its opening calls at the start or, if it is late, on its turns.
	openings := make([][]hla.Record, y.federates)
	late, mixed := choice.OneIn(src, 3), choice.OneIn(src, 2)
	for i := range openings {
		if openings[i] = y.opening(hla.Fed(i), mixed); i == 0 || !late || choice.OneIn(src, 2) {
			s.play(openings[i])
			openings[i] = nil
		}
	}
	var landmarks []spec.Time
	id := hla.ID(0)
	for steps := 10 + src.IntN(15*y.federates); steps > 0 && !s.over; steps-- {
		fed := hla.Fed(src.IntN(y.federates))
		for again := 0; again < 2 && s.feds[fed].Waiting(); again++ {
			fed = hla.Fed(src.IntN(y.federates))
		}
		f := &s.feds[fed]
		if len(openings[fed]) == 0 && !f.Joined && choice.OneIn(src, 2) {
			openings[fed] = y.opening(fed, mixed)
		}
		if len(openings[fed]) > 0 {
			if len(s.program) > 3*y.federates || choice.OneIn(src, 3) {
				openings[fed][0].NoWait = y.nowait && choice.OneIn(src, 2)
				s.steer(openings[fed][0], src)
				openings[fed] = openings[fed][1:]
			}
			continue
		}
		for _, call := range y.calls(fed, f, landmarks, s.sent) {
			if call.Op == hla.Send {
				if id++; id > maxMessages {
					break
				}
				call.ID = id
			}
			s.steer(call, src)
			landmarks = append(landmarks[max(0, len(landmarks)-8):], call.Time, f.SendFloor().Time)
		}
	}
	drain(s)
}

func (y *style) opening(fed hla.Fed, mixed bool) []hla.Record {
	enables := []hla.Record{
		{Op: hla.EnableRegulation, Fed: fed, Lookahead: choice.Of(y.src, y.lookaheads...)},
		{Op: hla.EnableConstraint, Fed: fed},
	}
	if choice.OneIn(y.src, 2) {
		slices.Reverse(enables)
	}
	if mixed {
		enables = enables[:choice.Of(y.src, 2, 2, 1, 1, 1, 0)]
	}
	return append([]hla.Record{{Op: hla.Join, Fed: fed}}, enables...)
}

// calls draws a federate's next call, or a burst of sends. Landmarks are times
// that others have used, since faults gather where times are equal.
func (y *style) calls(fed hla.Fed, f *hla.Federate, landmarks []spec.Time, sent []hla.Record) []hla.Record {
	for range 8 {
		r := hla.Record{Op: choice.Of(y.src, y.ops...), Fed: fed, NoWait: y.nowait && choice.OneIn(y.src, 3)}
		illegal := y.illegal && choice.OneIn(y.src, 5)
		if illegal && choice.OneIn(y.src, 3) {
			r.Op = hla.EnableRegulation + hla.Op(y.src.IntN(int(hla.QueryLookahead-hla.Resign)))
		}
		switch {
		case r.Op == hla.Send:
			return y.sends(r, f, landmarks, illegal)
		case r.Op == hla.Retract:
			own := slices.DeleteFunc(slices.Clone(sent[max(0, len(sent)-10):]), func(m hla.Record) bool {
				return !illegal && (m.Fed != fed || m.Untimed || m.Time < f.SendFloor().Time)
			})
			if len(own) == 0 {
				continue
			}
			r.ID = choice.Of(y.src, own...).ID
		case r.Op.IsAdvance() && illegal && f.Time >= y.unit:
			r.Time = f.Time - y.unit
		case r.Op.IsAdvance():
			r.Time = y.time(spec.From(f.Time), landmarks)
		case illegal && choice.OneIn(y.src, 3) && (r.Op == hla.EnableRegulation || r.Op == hla.ModifyLookahead):
			r.Lookahead = -1
		case r.Op == hla.EnableRegulation:
			r.Lookahead = choice.Of(y.src, y.lookaheads...)
		case r.Op == hla.ModifyLookahead:
			r.Lookahead = choice.Of[spec.Time](y.src, 0, y.unit, 1, 2, 3, 5)
		}
		if illegal || f.Forbids(&r) == "" {
			return []hla.Record{r}
		}
	}
	return nil
}

func (y *style) sends(r hla.Record, f *hla.Federate, landmarks []spec.Time, illegal bool) (burst []hla.Record) {
	first := y.src.IntN(y.federates - 1)
	for i := range y.federates - 1 {
		if i == first || choice.OneIn(y.src, 4) {
			r.To = append(r.To, (r.Fed+1+hla.Fed(i))%hla.Fed(y.federates))
		}
	}
	slices.Sort(r.To)
	floor := spec.From(f.Time)
	if f.Regulating() {
		floor = f.SendFloor()
	}
	if illegal {
		// Each is where some mistaken rule would put the floor.
		r.Time = max(0, choice.Of(y.src, floor.Time, floor.Time-y.unit, f.Time, f.Floor.Time, f.Time+f.Lookahead, f.Requested))
		return []hla.Record{r}
	}
	for range 1 + y.src.IntN(y.burst) {
		if r.Time, r.Untimed = y.time(floor, landmarks), y.unstamped && choice.OneIn(y.src, 3); r.Untimed {
			r.Time = 0
		}
		burst = append(burst, r)
	}
	return burst
}

// time draws a time that floor admits.
func (y *style) time(floor spec.Bound, landmarks []spec.Time) spec.Time {
	t := y.unit * spec.Time(math.Floor(float64(floor.Time/y.unit))+float64(1+y.src.IntN(y.reach)))
	switch other := floor.Time; y.src.IntN(10) {
	case 0:
		t += 10
	case 1, 2, 3:
		if len(landmarks) > 0 {
			other = choice.Of(y.src, landmarks...)
		}
		fallthrough
	case 4, 5:
		if floor.Admits(other) {
			t = other
		}
	}
	return t
}

// drain makes every message fall due, so that a lost one shows: the federates
// advance past all stamps, and then give up their constraint.
func drain(s *session) {
	end := spec.Time(0)
	for _, r := range s.program {
		end = max(end, spec.Time(math.Ceil(float64(r.Time)))+1)
	}
	for _, op := range [...]hla.Op{hla.TAR, hla.TAR, hla.DisableConstraint} {
		for i := range s.feds {
			r, f := hla.Record{Op: op, Fed: hla.Fed(i)}, &s.feds[i]
			if op == hla.TAR {
				r.Time = end
			}
			if f.Forbids(&r) == "" && (op != hla.TAR || f.Time < end) {
				s.call(r)
			}
		}
	}
	s.settle()
}
