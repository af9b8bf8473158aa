// Package history prepares a federation log for the laws. It splits the log at
// its resets, works out how much order it knows, and puts its records in one
// order in which every cause comes before its effect.
package history

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A History is the records of one federation, from one reset to the next.
type History struct {
	Order hla.Order
	// Timed says that the records are per federate and carry intervals.
	Timed bool
	// Records keep each federate's order. An unaddressed send is addressed to
	// those that received it. A Quiet that a Wait calls into doubt is left out.
	Records []hla.Record
	// Strangers are the messages that are received and that no record sends.
	Strangers map[hla.ID]bool
}

// Of takes the records of a run's files, each file's in its order, and may
// change them. An error means bad input.
func Of(records []hla.Record, names hla.Names, files []string) ([]History, error) {
	order := hla.PerFederate
	if slices.ContainsFunc(records, func(r hla.Record) bool { return r.Op == hla.Quiet }) {
		order = hla.LockStep
	}
	histories := split(records, order)
	for i := range histories {
		h := &histories[i]
		if at, err := h.prepare(names); err != nil {
			if at.File() < len(files) {
				return nil, fmt.Errorf("%s:%d: %w", files[at.File()], at.Line(), err)
			}
			return nil, fmt.Errorf("record %d: %w", at.Line(), err)
		}
	}
	return histories, nil
}

// split joins the nth federation of each file to the nth of the others.
func split(records []hla.Record, order hla.Order) (histories []History) {
	n, file, declared := 0, -1, order
	for len(records) > 0 {
		if first := &records[0]; first.At.File() != file {
			n, file, declared = 0, first.At.File(), order
		}
		if first := &records[0]; first.Op == hla.Reset {
			if declared, records = first.Order, records[1:]; declared == hla.LockStep {
				declared = order
			}
			continue
		}
		end, acted := 0, false
		for ; end < len(records) && records[end].Op != hla.Reset && records[end].At.File() == file; end++ {
			acted = acted || records[end].Op < hla.Quiet
		}
		switch part := records[:end:end]; {
		case !acted:
			n--
		case n == len(histories):
			histories = append(histories, History{Order: declared, Records: part})
		default:
			histories[n].Records = append(histories[n].Records, part...)
		}
		n, records = n+1, records[end:]
	}
	return histories
}

func (h *History) prepare(names hla.Names) (spec.Place, error) {
	if at, err := h.address(names); err != nil {
		return at, err
	}
	switch h.Order {
	case hla.PerFederate:
		h.Records = slices.DeleteFunc(h.Records, func(r hla.Record) bool { return r.Op >= hla.Quiet })
		h.Timed = slices.ContainsFunc(h.Records, timed)
		if h.Timed {
			if at, err := h.fillIntervals(names); err != nil {
				return at, err
			}
		}
		arrange(h.Records, h.pace())
	case hla.LockStep:
		h.Records = LockStep(h.Records)
	}
	return 0, nil
}

// address matches receives to sends.
func (h *History) address(names hla.Names) (spec.Place, error) {
	sends := map[hla.ID]*hla.Record{}
	for i := range h.Records {
		r := &h.Records[i]
		if r.Op != hla.Send || r.ID == 0 {
			continue
		}
		switch first := sends[r.ID]; {
		case first == nil || first.Error != "":
			sends[r.ID] = r
		case r.Error == "":
			return r.At, fmt.Errorf("%s is sent again, after %s sent it on line %d; an id names one send in the whole federation, so put the sender's name and a count in it",
				names.ID(r.ID), names.Fed(first.Fed), first.At.Line())
		}
	}
	for i := range h.Records {
		r := &h.Records[i]
		if r.Op != hla.Receive {
			continue
		}
		switch send := sends[r.ID]; {
		case send == nil && h.Strangers == nil:
			h.Strangers = map[hla.ID]bool{r.ID: true}
		case send == nil:
			h.Strangers[r.ID] = true
		case send.Unaddressed:
			send.To = append(send.To, r.Fed)
		}
	}
	return 0, nil
}

// LockStep puts causes first between the Quiet markers, in place. It drops each
// Wait, and the Quiet that only callbacks part from it, which was a guess at rest.
func LockStep(records []hla.Record) []hla.Record {
	kept, start := records[:0], 0
	for i, r := range records {
		switch {
		case r.Op == hla.Wait:
		case r.Op != hla.Quiet:
			kept = append(kept, r)
		case !waits(records[i+1:]):
			arrange(kept[start:], nil)
			kept = append(kept, r)
			start = len(kept)
		}
	}
	arrange(kept[start:], nil)
	return kept
}

func waits(records []hla.Record) bool {
	i := slices.IndexFunc(records, func(r hla.Record) bool { return !r.Op.IsCallback() })
	return i >= 0 && records[i].Op == hla.Wait
}
