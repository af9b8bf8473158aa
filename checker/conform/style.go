package conform

import (
	"slices"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A style is what one random federation is like. Each leaves out most services,
// because a fault that needs five sends and a flush is rarely met by a
// federation that does a little of everything.
type style struct {
	scale
	src        choice.Source
	federates  int
	ops        []hla.Op    // to draw from, the commoner ones repeated
	lookaheads []spec.Time // before scaling
	unit       spec.Time
	steps      int
	stick      int // a federate has about so many turns in a row, beyond the first, in 4
	reach      int // how many units ahead a time may be
	stay       int // once in so many draws, a time is the earliest allowed
	burst      int // the most messages sent in a row to one federate
	audience   int // a message goes to each further federate once in so many times
	draws      int // of how many calls the rarest is made
	illegal    bool
	curious    bool // a call is followed by an inquiry
	haste      int  // of 3 calls, so many do not wait
	loops      bool // requests are often repeated
	unstamped  bool
}

func newStyle(src choice.Source) *style {
	y := &style{
		scale: newScale(src), src: src, federates: choice.Of(src, 2, 2, 3, 3, 4, 4, 5),
		lookaheads: choice.Of(src, []spec.Time{1}, []spec.Time{0}, []spec.Time{0}, []spec.Time{0, 1}, []spec.Time{0.5, 1, 2, 3}, []spec.Time{0, 0.5, 1, 2, 5}),
		unit:       choice.Of[spec.Time](src, 1, 1, 0.5), reach: choice.Of(src, 2, 4, 8), burst: choice.Of(src, 1, 1, 3, 9),
		audience: choice.Of(src, 1, 3, 3, 8, 8), draws: choice.Of(src, 1, 2, 4), curious: choice.OneIn(src, 4), loops: choice.OneIn(src, 3),
		illegal: choice.OneIn(src, 3), haste: choice.Of(src, 0, 0, 0, 0, 0, 0, 1, 2), stick: choice.Of(src, 1, 1, 3), unstamped: choice.OneIn(src, 5),
	}
	if y.stay = 5; y.lookaheads[0] == 0 {
		y.stay = choice.Of(src, 2, 4) // with zero lookahead, much can happen at one time
	}
	y.unit *= y.one
	if y.steps = 15 + src.IntN(15*y.federates); choice.OneIn(src, 50) {
		y.steps *= 8 // for what goes wrong only the nth time
	}
	some := func(oneIn, weight int, ops ...hla.Op) bool {
		used := choice.OneIn(src, oneIn)
		if used {
			y.ops = append(y.ops, slices.Repeat(ops, weight)...)
		}
		return used
	}
	for len(y.ops) == 0 {
		for op := hla.TAR; op <= hla.FQR; op++ {
			some(2, 4, op)
		}
	}
	some(1, len(y.ops)*choice.Of(src, 0, 1, 1, 2, 2, 4)/3, hla.Send)
	// A fault that needs two rare services is met where both are common.
	rare := func(oneIn, weight int, ops ...hla.Op) bool { return some(oneIn, weight*choice.Of(src, 1, 4), ops...) }
	some(2, 2, hla.QueryGALT, hla.QueryLITS)
	some(4, 1, hla.QueryTime, hla.QueryLookahead)
	if rare(3, 4, hla.ModifyLookahead) && choice.OneIn(src, 2) {
		y.lookaheads = append(y.lookaheads[:1], 4, 8) // so that a decrease lasts
	}
	rare(3, 4, hla.Retract, hla.Retract, hla.Send)
	rare(4, 2, hla.Resign)
	rare(4, 2, hla.DisableRegulation, hla.EnableRegulation)
	rare(4, 2, hla.DisableConstraint, hla.EnableConstraint)
	rare(5, 2, hla.EnableAsynchronous, hla.EnableAsynchronous, hla.DisableAsynchronous)
	some(2, 2, hla.EnableRegulation, hla.EnableConstraint)
	return y
}

func (y *style) opening(fed hla.Fed, mixed bool) calls {
	enables := calls{
		{Op: hla.EnableRegulation, Fed: fed, Lookahead: y.one * choice.Of(y.src, y.lookaheads...)},
		{Op: hla.EnableConstraint, Fed: fed},
	}
	if choice.OneIn(y.src, 2) {
		slices.Reverse(enables)
	}
	if mixed {
		enables = enables[:choice.Of(y.src, 2, 2, 1, 1, 1, 0)]
	}
	opening := calls{{Op: hla.Join, Fed: fed}}
	if y.start > 0 {
		opening = append(opening, hla.Record{Op: hla.TARA, Fed: fed, Time: y.start})
	}
	return append(opening, enables...)
}

func (y *style) hurries() bool { return y.src.IntN(3) < y.haste }

// calls draws a federate's next call, or a burst of sends. Landmarks are times
// that others have used, since faults gather where times are equal.
func (y *style) calls(fed hla.Fed, f *hla.Federate, landmarks []spec.Time, sent calls, illegal bool) calls {
	for range 8 {
		r := hla.Record{Op: choice.Of(y.src, y.ops...), Fed: fed, NoWait: y.hurries()}
		if illegal && choice.OneIn(y.src, 3) {
			r.Op = hla.EnableRegulation + hla.Op(y.src.IntN(int(hla.QueryLookahead-hla.Resign)))
		}
		switch {
		case r.Op == hla.Send:
			return y.sends(r, f, landmarks, illegal)
		case r.Op == hla.Retract:
			own := slices.DeleteFunc(slices.Clone(sent[max(0, len(sent)-10):]), func(m hla.Record) bool {
				return (m.Fed != fed || m.Untimed || m.Time < f.Floor.Time) && (!illegal || choice.OneIn(y.src, 2))
			})
			if len(own) == 0 {
				continue
			}
			r.ID = choice.Of(y.src, own...).ID
		case r.Op.IsAdvance() && illegal && f.Time >= y.unit && !f.Waiting():
			r.Time = f.Time - y.unit
		case r.Op.IsAdvance():
			r.Time = y.time(spec.From(f.Time), landmarks)
		case illegal && choice.OneIn(y.src, 3) && (r.Op == hla.EnableRegulation || r.Op == hla.ModifyLookahead):
			r.Lookahead = -1
		case r.Op == hla.EnableRegulation:
			r.Lookahead = y.one * choice.Of(y.src, y.lookaheads...)
		case r.Op == hla.ModifyLookahead:
			r.Lookahead = y.one * choice.Of[spec.Time](y.src, 0, 0, 0.5, 1, 2, 3, 6)
		}
		if illegal || f.Forbids(&r) == "" {
			return calls{r}
		}
	}
	return nil
}

func (y *style) sends(r hla.Record, f *hla.Federate, landmarks []spec.Time, illegal bool) (burst calls) {
	first := y.src.IntN(y.federates - 1)
	for i := range y.federates - 1 {
		if i == first || choice.OneIn(y.src, y.audience) {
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
		return calls{r}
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
	ahead := slices.DeleteFunc(slices.Clone(landmarks), func(t spec.Time) bool { return !floor.Admits(t) || !y.has(t) })
	steps := 1 + y.src.IntN(y.reach)
	switch {
	case !floor.Strict && choice.OneIn(y.src, y.stay):
		return floor.Time
	case len(ahead) > 0 && choice.OneIn(y.src, 2):
		return choice.Of(y.src, ahead...)
	case choice.OneIn(y.src, 4):
		steps += 10
	}
	return y.unit * (whole(floor.Time/y.unit) + spec.Time(steps))
}

// inquiry draws a call that shows what has just become of a federate: a query,
// or a send at the edge of what it may send.
func (y *style) inquiry(fed hla.Fed, feds *[maxFederates]hla.Federate) calls {
	other := (fed + 1 + hla.Fed(y.src.IntN(y.federates-1))) % hla.Fed(y.federates)
	floor := feds[fed].SendFloor()
	r := choice.Of(y.src,
		hla.Record{Op: hla.QueryGALT, Fed: other},
		hla.Record{Op: choice.Of(y.src, hla.QueryTime, hla.QueryLookahead, hla.QueryLITS), Fed: fed},
		hla.Record{Op: hla.Send, Fed: fed, To: []hla.Fed{other}, Time: floor.Time},
		hla.Record{Op: hla.Send, Fed: fed, To: []hla.Fed{other}, Time: max(0, floor.Time-y.unit)})
	if feds[r.Fed].Forbids(&r) != "" || r.Op == hla.Send && !feds[fed].Regulating() {
		return nil
	}
	return calls{r}
}
