package conform

import (
	"iter"
	"math"
	"slices"
	"time"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// shrinkLimit keeps a slow adapter from turning one fault into a long wait.
const shrinkLimit = 30 * time.Second

type calls = []hla.Record

// shrink returns a program that still shows a fault and that no edit below makes
// simpler. shows returns the calls that a program made up to the fault, or nil.
func shrink(best calls, shows func(calls) calls) calls {
	deadline := time.Now().Add(shrinkLimit)
	// An edit is given a position and yields simpler programs, until one is taken.
	improve := func(edit func(p calls, i int) iter.Seq[calls]) (improved bool) {
		for i := len(best) - 1; i >= 0; i = min(i-1, len(best)-1) {
			for p := range edit(best, i) {
				if time.Now().After(deadline) {
					return false
				}
				if p = shows(p); p != nil {
					best, improved = p, true
					break
				}
			}
		}
		return improved
	}
	improve(withoutFederate)
	for size := len(best) / 4; size > 1; size /= 2 {
		improve(withoutRun(size))
	}
	for improve(withoutRun(1)) || improve(simplerCall) || improve(mergedFederates) || improve(earlierTimes) || improve(withoutPair) {
		continue
	}
	if p := shows(renumbered(best)); p != nil {
		return p
	}
	return best
}

func withoutRun(size int) func(calls, int) iter.Seq[calls] {
	return func(p calls, i int) iter.Seq[calls] {
		return func(yield func(calls) bool) {
			if i%size == 0 && len(p) > size {
				// Without its join a federate's other calls go too, which a long run rarely survives.
				run := slices.DeleteFunc(slices.Clone(p[i:min(i+size, len(p))]), func(r hla.Record) bool { return size == 1 || r.Op > hla.EnableConstraint })
				if len(run) < min(size, len(p)-i) {
					yield(slices.Concat(p[:i], run, p[min(i+size, len(p)):]))
				}
			}
		}
	}
}

// withoutPair drops two calls that need each other, such as an enable and its disable.
func withoutPair(p calls, i int) iter.Seq[calls] {
	return func(yield func(calls) bool) {
		for j := i - 1; j >= 0 && len(p) > tidy/2; j-- {
			if p[j].Op != hla.Join || p[i].Op == hla.Resign {
				if !yield(slices.Concat(p[:j], p[j+1:i], p[i+1:])) {
					return
				}
			}
		}
	}
}

func withoutFederate(p calls, i int) iter.Seq[calls] {
	return func(yield func(calls) bool) {
		if p[i].Op == hla.Join {
			yield(slices.DeleteFunc(slices.Clone(p), func(r hla.Record) bool { return r.Fed == p[i].Fed }))
		}
	}
}

// mergedFederates has another federate make the calls of the one that joins at i.
func mergedFederates(p calls, i int) iter.Seq[calls] {
	return func(yield func(calls) bool) {
		for _, other := range p {
			if p[i].Op == hla.Join && other.Op == hla.Join && other.Fed != p[i].Fed {
				q := renamed(p, func(f hla.Fed) hla.Fed {
					if f == p[i].Fed {
						return other.Fed
					}
					return f
				})
				if !yield(q) {
					return
				}
			}
		}
	}
}

func renamed(p calls, name func(hla.Fed) hla.Fed) calls {
	q := slices.Clone(p)
	for i := range q {
		r := &q[i]
		r.Fed, r.To = name(r.Fed), nil
		for _, to := range p[i].To {
			if to = name(to); to != r.Fed && !slices.Contains(r.To, to) {
				r.To = append(r.To, to)
			}
		}
	}
	return slices.DeleteFunc(q, func(r hla.Record) bool { return r.Op == hla.Send && len(r.To) == 0 })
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
	q := renamed(p, name)
	for i := range q {
		if q[i].Op == hla.Send {
			ids[q[i].ID] = hla.ID(len(ids))
		}
		q[i].ID = ids[q[i].ID]
	}
	return q
}

func simplerCall(p calls, i int) iter.Seq[calls] {
	return func(yield func(calls) bool) {
		with := func(change func(*hla.Record)) bool {
			q := slices.Clone(p)
			change(&q[i])
			return yield(q)
		}
		r := p[i]
		if r.NoWait && !with(func(r *hla.Record) { r.NoWait = false }) {
			return
		}
		for j := 0; j < len(r.To) && len(r.To) > 1; j++ {
			if !with(func(r *hla.Record) { r.To = slices.Concat(r.To[:j], r.To[j+1:]) }) {
				return
			}
		}
		if r.Op.IsAdvance() && r.Op != hla.TAR && !with(func(r *hla.Record) { r.Op = hla.TAR }) {
			return
		}
		for _, t := range simpler(r.Time) {
			if !with(func(r *hla.Record) { r.Time = t }) {
				return
			}
		}
		for _, l := range simpler(r.Lookahead) {
			if !with(func(r *hla.Record) { r.Lookahead = l }) {
				return
			}
		}
	}
}

// simpler lists smaller whole times. It leaves out 0 where 1 will do, because
// zero is the special case in this field.
func simpler(t spec.Time) []spec.Time {
	floor := func(t spec.Time) spec.Time { return spec.Time(math.Floor(float64(t))) }
	times := []spec.Time{1, 2, floor(t / 2), floor(t - 0.25)}
	if t > 0 && t < 1 {
		return []spec.Time{1, 0}
	}
	slices.Sort(times)
	return slices.DeleteFunc(slices.Compact(times), func(u spec.Time) bool { return u < 1 || u >= t })
}

// earlierTimes moves a time down together with all that are as late, or later,
// which keeps ties and gaps.
func earlierTimes(p calls, i int) iter.Seq[calls] {
	return func(yield func(calls) bool) {
		from := p[i].Time
		if slices.IndexFunc(p, func(r hla.Record) bool { return r.Time == from }) != i || from <= 1 {
			return
		}
		for _, to := range simpler(from) {
			q := slices.Clone(p)
			for j := range q {
				if q[j].Time >= from {
					q[j].Time = to + (q[j].Time - from)
				}
			}
			if !yield(q) {
				return
			}
		}
	}
}
