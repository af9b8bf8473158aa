package linear

import (
	"math"
	"slices"

	"github.com/warpcheck/warpcheck/spec/hla"
)

// A turn is a federate's nth record, with its interval narrowed to agree with
// that federate's order.
type turn struct {
	*hla.Record
	n            int32
	index        int // in the whole history
	began, ended int64
	likely       int64 // when it most likely took effect
}

// turns sorts records by federate.
func turns(records []hla.Record) (byFed [][]turn) {
	for i := range records {
		r := &records[i]
		for int(r.Fed) >= len(byFed) {
			byFed = append(byFed, nil)
		}
		// A cut must fit after the end.
		byFed[r.Fed] = append(byFed[r.Fed], turn{Record: r, n: int32(len(byFed[r.Fed])), index: i, ended: min(r.Ended, math.MaxInt64-1)})
	}
	for _, own := range byFed {
		for n := len(own) - 2; n >= 0; n-- {
			own[n].ended = min(own[n].ended, own[n+1].ended)
		}
		began, likely := int64(math.MinInt64), int64(math.MinInt64)
		for n := range own {
			t := &own[n]
			began = min(max(began, t.Began), t.ended)
			// What a federate does frees others, and what it is told depends on them.
			if likely = max(likely, began); t.Op.IsCallback() || t.Op.IsQuery() {
				likely = t.ended
			}
			t.began, t.likely = began, likely
		}
	}
	return byFed
}

// stretch is about how many records porcupine is given at once. Its memory is
// quadratic in that number.
const stretch = 256

// cuts are the moments that divide a history into stretches. All has ended before the last.
func cuts(byFed [][]turn) (cuts []int64) {
	var ends []int64
	for _, own := range byFed {
		for _, t := range own {
			ends = append(ends, t.ended)
		}
	}
	slices.Sort(ends)
	for part := range slices.Chunk(ends, stretch) {
		cuts = append(cuts, part[len(part)-1]+1)
	}
	return slices.Compact(cuts)
}
