package conform

import (
	"cmp"
	"math"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// shrink returns a session that still shows a fault, and whose program no edit
// makes simpler unless it was stopped first. shows plays a program, and returns
// its session if that has the fault.
func shrink(best *session, shows func(calls) *session, stop func() bool) (_ *session, done bool) {
	tried := map[string]bool{}
	improve := func(edit edit) (improved bool) {
		for i := len(best.program) - 1; i >= 0 && !stop(); i = min(i, len(best.program)) - 1 {
			for _, p := range edit(best.program, i) {
				key := text(p)
				if len(p) == 0 || tried[key] || !simpler(p, best.program) || stop() {
					continue
				}
				tried[key] = true
				if s := shows(p); s != nil {
					best, improved = s, true
					break
				}
			}
		}
		return improved
	}
	improve(withoutFederate)
	improve(withoutService)
	for size := len(best.program) / 4; size > 1; size /= 2 {
		improve(withoutRun(size))
	}
	// The edits that have more to try come later, when the program is short.
	for improve(withoutCall) || improve(rescaled) || improve(withoutPast) || improve(mergedFederates) ||
		improve(earlierTimes) || improve(simplerCall) || improve(foldedCall) || improve(handedOver) || improve(withoutPair) {
		continue
	}
	if done = !stop(); done {
		best = cmp.Or(shows(renumbered(best.program)), best)
	}
	return best, done
}

func text(p calls) string {
	var b []byte
	for i := range p {
		b = logs.AppendCall(b, &p[i], hla.Names{})
	}
	return string(b)
}

// simpler orders programs, so that shrinking ends whatever the edits do.
func simpler(p, q calls) bool {
	return len(p) < len(q) || len(p) == len(q) && weight(p) < weight(q)
}

func weight(p calls) (sum float64) {
	number := func(t spec.Time) float64 {
		if t := float64(t); t != math.Floor(t) {
			return math.Abs(t) + 100
		}
		return math.Abs(float64(t))
	}
	for _, r := range p {
		sum += number(r.Time) + number(r.Lookahead) + float64(len(r.To)) + float64(r.Fed)/8
		if r.NoWait {
			sum++
		}
		if r.Op.IsAdvance() {
			sum += float64(r.Op - hla.TAR)
		}
	}
	return sum
}
