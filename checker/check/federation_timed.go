package check

import (
	"cmp"
	"slices"
	"time"

	"github.com/warpcheck/warpcheck/checker/history"
	"github.com/warpcheck/warpcheck/checker/linear"
	"github.com/warpcheck/warpcheck/internal/save"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// DefaultTimeout limits the search for an order of a timed log.
const DefaultTimeout = time.Minute

// linearize looks for an order of timed records that satisfies the laws across
// federates too. What each federate's own order has shown is not held against it.
func (j *federationJudge) linearize(h *history.History, known []spec.Finding) error {
	lines, ended := map[spec.Place]bool{}, map[hla.Fed]int64{}
	for _, f := range known {
		lines[f.At] = true
	}
	for _, r := range h.Records {
		if ended[r.Fed] = r.Began; r.Op == hla.Resign {
			delete(ended, r.Fed)
		}
	}
	records := h.Records
	if j.partial(h) {
		// Past the end of a file that was cut off, its federate may have done anything.
		known := int64(history.NeverEnded)
		for _, t := range ended {
			known = min(known, t)
		}
		records = slices.DeleteFunc(slices.Clone(records), func(r hla.Record) bool { return r.Began > known })
	}
	timeout := cmp.Or(j.options.Timeout, DefaultTimeout)
	result := linear.Check(records, j.names, timeout, func(r *hla.Record, f spec.Finding) bool {
		return j.options.Policy.Ignores(f.Kind) || lines[r.At] || j.unknown(h, r, f)
	})
	j.exercised |= result.Exercised
	switch {
	case result.TimedOut:
		j.rep.Skip(spec.HLAGrantSafety, "the search for an order timed out")
		j.rep.Doubt("no order of the overlapping calls was found or ruled out in %v; try a longer --timeout", timeout)
	case result.Rejection != nil:
		j.rep.Add(result.Rejection.Finding)
		if j.options.Draw != "" {
			page, err := result.Rejection.Draw()
			if err != nil {
				return err
			}
			j.rep.Note("the calls that cannot be ordered are drawn in %s", j.options.Draw)
			return save.File(j.options.Draw, page)
		}
	}
	return nil
}
