package conform

import (
	"math"
	"slices"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// An edit proposes programs that are like p but for its ith call. They need not
// make sense: a session leaves out the calls of a federate that has not joined.
type edit func(p calls, i int) []calls

func without(p calls, drop func(j int, r hla.Record) bool) (q calls) {
	for j, r := range p {
		if !drop(j, r) {
			q = append(q, r)
		}
	}
	return q
}

func changed(p calls, change func(j int, r *hla.Record)) calls {
	q := slices.Clone(p)
	for j := range q {
		change(j, &q[j])
	}
	return q
}

func withoutCall(p calls, i int) []calls { return []calls{slices.Concat(p[:i], p[i+1:])} }

func withoutFederate(p calls, i int) []calls {
	return []calls{without(p, func(_ int, r hla.Record) bool { return r.Fed == p[i].Fed })}
}

func withoutService(p calls, i int) []calls {
	if opens(p[i].Op) {
		return nil
	}
	return []calls{without(p, func(j int, r hla.Record) bool { return r.Op == p[i].Op && j < len(p)-1 })}
}

// opens tells the calls without which a federate's other calls mean little.
func opens(op hla.Op) bool {
	return op == hla.Join || op == hla.EnableRegulation || op == hla.EnableConstraint
}

func withoutRun(size int) edit {
	return func(p calls, i int) []calls {
		if i%size != 0 {
			return nil
		}
		return []calls{without(p, func(j int, r hla.Record) bool { return i <= j && j < min(i+size, len(p)-1) && !opens(r.Op) })}
	}
}

// withoutPair drops two calls that need each other, such as an enable and its disable.
func withoutPair(p calls, i int) (qs []calls) {
	for j := i - 1; j >= 0; j-- {
		if p[j].Op != hla.Join && p[i].Op != hla.Join && len(p) > tidy || p[j].Fed == p[i].Fed && j > 0 {
			qs = append(qs, slices.Concat(p[:j], p[j+1:i], p[i+1:]))
		}
	}
	return qs
}

// withoutPast begins the federation at the time that a request reaches.
func withoutPast(p calls, i int) []calls {
	if !p[i].Op.IsAdvance() {
		return nil
	}
	then := p[i].Time
	earlier := func(_ int, r *hla.Record) { r.Time = max(0, r.Time-then) }
	return []calls{
		changed(without(p, func(j int, r hla.Record) bool { return j <= i && r.Op.IsAdvance() && r.Time <= then }), earlier),
		changed(withoutCall(p, i)[0], earlier),
	}
}

// foldedCall has an earlier call of the same federate do the work of this one.
func foldedCall(p calls, i int) (qs []calls) {
	for j, r := range p[:i] {
		q := withoutCall(p, i)[0]
		switch {
		case r.Fed != p[i].Fed:
			continue
		case r.Op.IsAdvance() && p[i].Op.IsAdvance():
			q[j].Time = p[i].Time
		case r.Op == hla.EnableRegulation && p[i].Op == hla.ModifyLookahead:
			q[j].Lookahead = p[i].Lookahead
		case r.Op == hla.Send && p[i].Op == hla.Send:
			q[j].To = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.To, p[i].To))))
		default:
			continue
		}
		qs = append(qs, q)
	}
	return qs
}

// mergedFederates has another federate make the calls of the one that joins at i.
func mergedFederates(p calls, i int) (qs []calls) {
	for j, other := range p {
		if p[i].Op == hla.Join && other.Op == hla.Join && j < i && other.Fed != p[i].Fed {
			qs = append(qs, renamed(withoutCall(p, i)[0], func(f hla.Fed) hla.Fed {
				if f == p[i].Fed {
					return other.Fed
				}
				return f
			}))
		}
	}
	return qs
}

// handedOver has an earlier federate make a send, which may leave its sender with nothing to do.
func handedOver(p calls, i int) (qs []calls) {
	for fed := range p[i].Fed {
		if p[i].Op == hla.Send && len(p) > tidy && !slices.Contains(p[i].To, fed) {
			q := slices.Clone(p)
			q[i].Fed = fed
			qs = append(qs, q)
		}
	}
	return qs
}

func renamed(p calls, name func(hla.Fed) hla.Fed) calls {
	q := changed(p, func(j int, r *hla.Record) {
		r.Fed, r.To = name(r.Fed), nil
		for _, to := range p[j].To {
			if to = name(to); to != r.Fed && !slices.Contains(r.To, to) {
				r.To = append(r.To, to)
			}
		}
	})
	return without(q, func(_ int, r hla.Record) bool { return r.Op == hla.Send && len(r.To) == 0 })
}

// renumbered names federates and messages in the order of their appearance.
func renumbered(p calls) calls {
	feds, ids := map[hla.Fed]hla.Fed{}, map[hla.ID]hla.ID{0: 0}
	name := func(f hla.Fed) hla.Fed {
		if _, known := feds[f]; !known {
			feds[f] = hla.Fed(len(feds))
		}
		return feds[f]
	}
	for _, r := range p {
		name(r.Fed)
	}
	return changed(renamed(p, name), func(_ int, r *hla.Record) {
		if r.Op == hla.Send {
			ids[r.ID] = hla.ID(len(ids))
		}
		r.ID = ids[r.ID]
	})
}

func simplerCall(p calls, i int) (qs []calls) {
	with := func(change func(*hla.Record)) {
		q := slices.Clone(p)
		change(&q[i])
		qs = append(qs, q)
	}
	r := p[i]
	with(func(r *hla.Record) { r.NoWait = false })
	for j := 0; j < len(r.To) && len(r.To) > 1; j++ {
		with(func(r *hla.Record) { r.To = slices.Concat(r.To[:j], r.To[j+1:]) })
	}
	for op := hla.TAR; op < r.Op && r.Op.IsAdvance(); op++ {
		with(func(r *hla.Record) { r.Op = op })
	}
	for _, t := range smaller(r.Time) {
		with(func(r *hla.Record) { r.Time = t })
	}
	for _, l := range smaller(r.Lookahead) {
		with(func(r *hla.Record) { r.Lookahead = l })
	}
	return qs
}

// smaller lists whole times to try for t. It leaves out 0 where 1 will do,
// because zero is the special case in this field.
func smaller(t spec.Time) []spec.Time {
	switch {
	case t == 0:
		return nil
	case t < 0:
		return []spec.Time{-1}
	case t < 1:
		return []spec.Time{1, 0}
	case t > 100:
		// Steps of 1 would take for ever to reach the least time that shows a fault.
		return []spec.Time{1, 2, leadingDigit(t / 2), leadingDigit(t - 1), whole(t + 0.75)}
	}
	return []spec.Time{1, 2, max(1, whole(t/2)), max(1, whole(t-0.25)), whole(t + 0.75)}
}

func leadingDigit(t spec.Time) spec.Time {
	power := spec.Time(math.Pow10(int(math.Log10(float64(t)))))
	return power * whole(t/power)
}

func whole(t spec.Time) spec.Time { return spec.Time(math.Floor(float64(t))) }

// earlierTimes moves a time down together with all that are as late, or later,
// which keeps ties and gaps; and then with the lookaheads that reach as far.
func earlierTimes(p calls, i int) (qs []calls) {
	from := max(p[i].Time, p[i].Lookahead)
	for _, lookaheads := range [...]bool{false, true} {
		if !lookaheads && p[i].Lookahead > 0 {
			continue // it would stay, and move a large time down by the same step without end
		}
		for _, to := range smaller(from) {
			qs = append(qs, changed(p, func(_ int, r *hla.Record) {
				if r.Time >= from && from > 0 {
					r.Time += to - from
				}
				if r.Lookahead >= from && from > 0 && lookaheads {
					r.Lookahead += to - from
				}
			}))
		}
	}
	return qs
}

// rescaled measures every time and lookahead in another unit.
func rescaled(p calls, i int) (qs []calls) {
	for _, unit := range [...]spec.Time{vast, vast / 2.0, tiny, tiny / 2, uneven, uneven / 2, max(p[i].Time, p[i].Lookahead), 2, 0.5} {
		exact := unit > 0
		q := changed(p, func(_ int, r *hla.Record) {
			r.Time, r.Lookahead = r.Time/unit, r.Lookahead/unit
			exact = exact && r.Time == whole(r.Time) && r.Lookahead == whole(r.Lookahead)
		})
		if exact {
			qs = append(qs, q)
		}
	}
	return qs
}
