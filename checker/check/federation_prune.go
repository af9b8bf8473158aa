package check

import (
	"slices"

	"github.com/warpcheck/warpcheck/checker/history"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// prune takes from each send the subscribers that never receive it and that no
// law will miss it at. Their copies would pile up in the monitor's queues, as
// when "to" lists every federate, the sender and those that have resigned too.
func prune(h *history.History) {
	granted, asked := map[hla.Fed]spec.Time{}, map[hla.Fed]spec.Time{}
	for i := range h.Records {
		switch r := &h.Records[i]; {
		case r.Op == hla.Grant || r.Op == hla.RegulationEnabled:
			granted[r.Fed] = max(granted[r.Fed], r.Time)
		case r.Op.IsAdvance():
			asked[r.Fed] = max(asked[r.Fed], r.Time)
		}
	}
	needless := func(send *hla.Record, to hla.Fed) bool {
		if h.Order != hla.PerFederate {
			return to == send.Fed && (send.Untimed || send.Time < granted[to])
		}
		return to == send.Fed || send.Untimed || send.Time > max(granted[to], asked[to])
	}
	type delivery struct {
		id hla.ID
		to hla.Fed
	}
	unreceived := map[delivery]bool{}
	for i := range h.Records {
		switch r := &h.Records[i]; {
		case r.Op == hla.Receive:
			delete(unreceived, delivery{r.ID, r.Fed})
		case r.Op == hla.Send && r.ID != 0 && r.Error == "":
			for _, to := range r.To {
				if needless(r, to) {
					unreceived[delivery{r.ID, to}] = true
				}
			}
		}
	}
	for i := 0; i < len(h.Records) && len(unreceived) > 0; i++ {
		if r := &h.Records[i]; r.Op == hla.Send {
			r.To = slices.DeleteFunc(slices.Clone(r.To), func(to hla.Fed) bool { return unreceived[delivery{r.ID, to}] })
		}
	}
}
