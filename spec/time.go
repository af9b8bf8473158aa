package spec

import (
	"math"
	"strconv"
)

// Time is a point of simulated time, or a length of it. It is never NaN.
type Time float64

// Inf is later than every finite time.
var Inf = Time(math.Inf(1))

// String gives the shortest text that reads back as t, and "inf" for Inf.
func (t Time) String() string {
	switch size := math.Abs(float64(t)); {
	case t == Inf:
		return "inf"
	case t == -Inf:
		return "-inf"
	case size < 1e-6 || size >= 1e15:
		return strconv.FormatFloat(float64(t), 'g', -1, 64)
	}
	return strconv.FormatFloat(float64(t), 'f', -1, 64)
}

// A Bound is a lower limit on stamps: "5 or later", or when strict "later
// than 5". Zero lookahead needs both. Compare bounds with Less, not ==.
type Bound struct {
	Time   Time
	Strict bool
}

// Never admits no stamp. It is the bound of a federate that cannot send, and
// the value of an undefined GALT.
var Never = After(Inf)

// From is the bound "t or later".
func From(t Time) Bound { return Bound{Time: t} }

// After is the bound "later than t".
func After(t Time) Bound { return Bound{Time: t, Strict: true} }

// Admits reports whether a message may be stamped t.
func (b Bound) Admits(t Time) bool { return t > b.Time || t == b.Time && !b.Strict }

// Less reports whether b admits a stamp that c does not. Real RTIs write
// "later than 5" as the next float64, so those two bounds are equal here.
func (b Bound) Less(c Bound) bool { return b.rank() < c.rank() }

// rank numbers the float64s consecutively and gives the first that b admits.
func (b Bound) rank() int64 {
	n := int64(math.Float64bits(float64(b.Time)))
	if n < 0 {
		n = math.MinInt64 - n
	}
	if b.Strict {
		n++
	}
	return n
}

// Min returns the weaker of two bounds.
func (b Bound) Min(c Bound) Bound {
	if c.Less(b) {
		return c
	}
	return b
}

// Max returns the stronger of two bounds.
func (b Bound) Max(c Bound) Bound {
	if b.Less(c) {
		return c
	}
	return b
}

// Least is the earliest stamp that b admits, and Inf for Never.
func (b Bound) Least() Time {
	if b.Strict {
		return Time(math.Nextafter(float64(b.Time), math.Inf(1)))
	}
	return b.Time
}

// String gives "5 or later" or "later than 5".
func (b Bound) String() string {
	if b.Strict {
		return "later than " + b.Time.String()
	}
	return b.Time.String() + " or later"
}
