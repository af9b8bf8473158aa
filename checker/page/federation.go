package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/checker/explain"
	"github.com/warpcheck/warpcheck/checker/history"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A federation has the reference time manager follow a log, and draws its state.
type federation struct {
	*excerpt
	hla.Names
	records []hla.Record
	manager *galt.Manager
	sends   map[hla.ID]*sending
	asked   []spec.Time // by each federate, last
	sheet
}

// A sending is a message, with an arrow to each lane that it goes to.
type sending struct {
	*hla.Record
	from   spec.Time
	arrows map[int]*slot
}

func (r *reading) federation() (*scene, error) {
	records, names, err := r.log.Federation()
	if err != nil {
		return nil, err
	}
	histories, err := history.Of(records, names, r.log.Files)
	if err != nil {
		return nil, err
	}
	at, err := r.wanted()
	if err != nil {
		return nil, err
	}
	part := len(histories) - 1
	for at != 0 && part > 0 && !slices.ContainsFunc(histories[part].Records, func(r hla.Record) bool { return r.At.File() == at.File() && r.At <= at }) {
		part--
	}
	h := &histories[part]
	ending := explain.History(h, names, r.log, r.Algorithm)
	if h.Order == hla.PerFederate && !h.Timed {
		joinFirst(h.Records)
	}
	f := &federation{Names: names, records: h.Records, sends: map[hla.ID]*sending{}, asked: make([]spec.Time, len(names.Feds))}
	f.manager = galt.New(cmp.Or[galt.Algorithm](r.Algorithm, galt.SlidingWindow{}))
	if f.excerpt, err = r.excerpt(f.outline(ending)); err != nil {
		return nil, err
	}
	if len(histories) > 1 {
		f.caveat("The log holds %d federations, and this is number %d. --at chooses another.", len(histories), part+1)
		f.dropNotesOutside()
	}
	if h.Order == hla.PerFederate {
		f.caveat("The log has no global order, so the steps are in one order that respects causes. The run may have taken another.")
	}
	algorithm := "window"
	if ending.Algorithm != nil {
		algorithm = ending.Algorithm.Name
	}
	f.caveat("GALT and all that follows from it are the reference's, by the %s algorithm. The RTI may have known less.", algorithm)
	for line := range strings.Lines(ending.String()) {
		f.Ending = append(f.Ending, text(strings.TrimSuffix(line, "\n")))
	}
	return f.perform(f), nil
}

// joinFirst moves to the front what each federate does to join and enable,
// which follows no cause. Otherwise one would seem to start before another exists.
func joinFirst(records []hla.Record) {
	var openings []hla.Record
	begun := map[hla.Fed]bool{}
	rest := slices.DeleteFunc(records, func(r hla.Record) bool {
		switch r.Op {
		case hla.Join, hla.EnableRegulation, hla.EnableConstraint, hla.ConstraintEnabled, hla.RegulationEnabled:
			begun[r.Fed] = begun[r.Fed] || r.Time > 0
		default:
			begun[r.Fed] = true
		}
		if !begun[r.Fed] {
			openings = append(openings, r)
		}
		return !begun[r.Fed]
	})
	copy(records, slices.Concat(openings, rest))
}

func (f *federation) outline(ending *explain.Explanation) run {
	var stuck []string
	for _, root := range ending.Roots[:min(len(ending.Roots), maxLanes/4)] {
		stuck = append(stuck, root.Fed)
	}
	for _, grant := range ending.Owed {
		stuck = append(stuck, grant.Fed)
	}
	for _, request := range slices.Concat(ending.Blocked, ending.Unsure) {
		stuck = append(stuck, request.Fed)
	}
	return run{
		size: len(f.records), names: f.Feds, noun: "federates", stuck: stuck,
		at:      func(i int) spec.Place { return f.records[i].At },
		reaches: func(i int, t spec.Time) bool { return f.records[i].Op == hla.Grant && f.records[i].Time >= t },
		parties: func(i int, list []int) []int {
			if r := &f.records[i]; r.Op < hla.Quiet {
				list = append(list, int(r.Fed))
				for _, to := range r.To {
					list = append(list, int(to))
				}
			}
			return list
		},
	}
}

func (f *federation) follow(i int) {
	r := f.records[i]
	if r.Op == hla.Send && r.Error == "" {
		f.sends[r.ID] = &sending{Record: &f.records[i], from: f.state(r.Fed).Time}
	} else if r.Op.IsAdvance() && r.Error == "" {
		f.asked[r.Fed] = r.Time
	}
	r.Unaddressed = false // its To has those that received it
	if f.manager.Follow(&r); f.opened && r.Error == "" {
		f.mark(&r)
	}
}

func (f *federation) state(i hla.Fed) *galt.Federate {
	if int(i) >= len(f.manager.Federates) {
		return &galt.Federate{}
	}
	return &f.manager.Federates[i]
}

func (f *federation) joins(i int) bool { return f.records[i].Op >= hla.Quiet }

func (f *federation) play(i int) {
	r := &f.records[i]
	f.follow(i)
	if r.Op >= hla.Quiet {
		if f.now().Text == "" {
			f.say("The federation is at rest")
		}
		f.refresh()
		return
	}
	f.now().Lane, f.now().Time = f.lanes[r.Fed], instant(f.state(r.Fed).Time)
	kind, words := f.describe(r)
	if r.Error != "" {
		kind, words = "undo", fmt.Sprintf("is refused %s: %s", f.Call(r), r.Error)
	} else if r.Op == hla.Receive {
		f.now().Time = instant(f.stamp(r))
	}
	if f.shown(int(r.Fed)) {
		f.enter(f.lanes[r.Fed], kind, "%s", words)
	}
	f.say("%s %s", f.Fed(r.Fed), words)
	f.refresh()
}

// describe gives the kind of a record's entry, and what it says of its federate.
func (f *federation) describe(r *hla.Record) (kind, words string) {
	id, stamped := f.ID(r.ID), ""
	if !r.Untimed {
		stamped = ", stamped " + short(r.Time)
	}
	switch {
	case r.Op.IsAdvance():
		return "request", fmt.Sprintf("asks %s(%s)", r.Op.Short(), short(r.Time))
	case r.Op == hla.QueryLookahead:
		return "commit", fmt.Sprintf("calls %v: %s", r.Op, short(r.Lookahead))
	case r.Op.IsQuery() && r.Untimed:
		return "commit", fmt.Sprintf("calls %v: undefined", r.Op)
	case r.Op.IsQuery():
		return "commit", fmt.Sprintf("calls %v: %s", r.Op, short(r.Time))
	}
	switch r.Op {
	case hla.Join, hla.Resign:
		return "commit", r.Op.String() + "s"
	case hla.EnableRegulation:
		return "request", "asks to regulate, lookahead " + short(r.Lookahead)
	case hla.EnableConstraint:
		return "request", "asks to be constrained"
	case hla.RegulationEnabled:
		return "grant", "regulates from " + short(r.Time)
	case hla.ConstraintEnabled:
		return "grant", "is constrained from " + short(r.Time)
	case hla.Grant:
		return "grant", "is granted " + short(r.Time)
	case hla.Send:
		return "send", "sends " + id + f.receivers(r) + stamped
	case hla.Receive:
		if r.ReceiveOrder {
			stamped += ", in receive order"
		}
		return "receive", "receives " + id + stamped
	case hla.Retract:
		return "anti", "retracts " + id
	case hla.RequestRetraction:
		return "anti", "is asked to retract " + id
	}
	return "commit", "calls " + f.Call(r)
}

func (f *federation) receivers(r *hla.Record) string {
	switch n := len(r.To); {
	case n == 0 || r.Unaddressed:
		return ""
	case n == 1:
		return " to " + f.Fed(r.To[0])
	case n == 2:
		return " to " + f.Fed(r.To[0]) + " and " + f.Fed(r.To[1])
	default:
		return fmt.Sprintf(" to %d federates", n)
	}
}
