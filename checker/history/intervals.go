package history

import (
	"fmt"
	"math"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// NeverEnded is the least Ended of a call that was logged and did not return.
const NeverEnded = 1 << 62

func timed(r hla.Record) bool { return r.Began != 0 || r.Ended != 0 }

// fillIntervals gives a record without an interval the widest that its
// federate's order allows, and refuses intervals that contradict that order.
func (h *History) fillIntervals(names hla.Names) (spec.Place, error) {
	began, untimed := map[hla.Fed]int64{}, map[hla.Fed][]*hla.Record{}
	for i := range h.Records {
		r := &h.Records[i]
		earliest, known := began[r.Fed]
		switch {
		case !known:
			earliest = math.MinInt64
		case timed(*r) && r.Ended < earliest:
			return r.At, fmt.Errorf("this record ended before an earlier one of %s began; take both from one monotonic clock, and write a call before the callbacks that it causes",
				names.Fed(r.Fed))
		}
		if !timed(*r) {
			r.Began, r.Ended = max(earliest, -NeverEnded), NeverEnded-1
			untimed[r.Fed] = append(untimed[r.Fed], r)
			continue
		}
		for _, u := range untimed[r.Fed] {
			u.Ended = min(u.Ended, r.Ended)
		}
		delete(untimed, r.Fed)
		began[r.Fed] = max(earliest, r.Began)
	}
	return 0, nil
}
