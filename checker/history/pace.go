package history

import (
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// pace keeps the federates abreast, so that no queue grows much longer than it
// was in the run: by the clock, or else by logical time. A federate that never
// advances is spread evenly over the others' time. No verdict depends on it.
func (h *History) pace() []float64 {
	pace := make([]float64, len(h.Records))
	if h.Timed {
		for i := range h.Records {
			pace[i] = float64(h.Records[i].Began - h.Records[0].Began)
		}
		return pace
	}
	type progress struct {
		now          spec.Time
		taken, total float64
	}
	feds, latest := map[hla.Fed]*progress{}, spec.Time(1)
	for i := range h.Records {
		r := &h.Records[i]
		if feds[r.Fed] == nil {
			feds[r.Fed] = new(progress)
		}
		f := feds[r.Fed]
		if (r.Op == hla.Grant || r.Op == hla.Receive && !r.ReceiveOrder) && r.Time < spec.Inf {
			f.now, latest = max(f.now, r.Time), max(latest, r.Time)
		}
		pace[i] = float64(f.now)
		f.total++
	}
	for i := range h.Records {
		if f := feds[h.Records[i].Fed]; f.now == 0 {
			pace[i] = float64(latest) * f.taken / f.total
			f.taken++
		}
	}
	return pace
}
