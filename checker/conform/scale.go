package conform

import (
	"math"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/spec"
)

// Small whole times hide an RTI's narrow types, tolerances and rounding. All sums
// of these are exact: right RTIs round inexact ones differently, by a last bit.
const (
	vast    = 1<<33 + 1 // its multiples are exact in a float64, and not in 32 bits
	tiny    = 0x1p-40   // below any absolute tolerance
	uneven  = 5.0 / 16  // off any coarse grid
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
	return choice.Of(src, scale{one: vast}, scale{one: tiny}, scale{one: uneven}, scale{one: 1, start: distant})
}

// has is false of the float after a time, to which an RTI may move a federate. That is
// its way of writing a strict bound, and it need not expect a call to use it.
func (s scale) has(t spec.Time) bool { return math.Mod(float64(t), float64(s.one/2)) == 0 }
