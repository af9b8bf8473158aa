package conform

import (
	"math"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/spec"
)

// Small whole times hide an RTI's narrow types, tolerances and rounding.
const (
	vast    = 1<<33 + 1 // its multiples are exact in a float64, and not in 32 bits
	tiny    = 0x1p-40   // below any absolute tolerance
	decimal = 0.1       // its sums are rounded
	distant = 1 << 40   // a time from which a step of 1 is below any relative tolerance
)

// A scale is the kind of numbers that one random federation uses.
type scale struct {
	one   spec.Time // what stands for 1
	start spec.Time // where a federate goes when it has joined
}

func newScale(src choice.Source) scale {
	if !choice.OneIn(src, 4) {
		return scale{one: 1}
	}
	return choice.Of(src, scale{one: vast}, scale{one: tiny}, scale{one: decimal}, scale{one: 1, start: distant})
}

func (s scale) rounds() bool { return s.one == decimal }

// lookahead scales l. Rounding makes neighbouring floats, and with a zero
// lookahead an RTI would have to tell those from a strict bound.
func (s scale) lookahead(l spec.Time) spec.Time {
	if s.rounds() {
		l++
	}
	return l * s.one
}

// has is false of the float after a time, to which an RTI may move a federate. That is
// its way of writing a strict bound, and it need not expect a call to use it.
func (s scale) has(t spec.Time) bool {
	return s.rounds() || math.Mod(float64(t), float64(s.one/2)) == 0
}
