package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A sheet holds the marks that show the manager's state.
type sheet struct {
	opened bool
	panel  panel
	window slot
	marks  []laneMarks
}

type laneMarks struct {
	clock, request, output, galt, node slot
	edges                              []slot // by the lane that it waits for
}

func (f *federation) open() {
	f.opened, f.Axis, f.Graph, f.panel = true, "logical time", true, panel{}
	f.Headings = []text{"federate", "time", "waits in", "lookahead", "output", "GALT"}
	if len(f.Lanes) > tangle {
		f.caveat("The graph has only each federate's tightest edge.")
	}
	f.marks = make([]laneMarks, len(f.Lanes))
	for lane := range f.marks {
		f.marks[lane].edges = make([]slot, len(f.Lanes))
	}
	for _, i := range f.chosen {
		queue := f.state(hla.Fed(i)).Queue
		for _, m := range queue[:min(len(queue), backdrop/maxLanes)] {
			f.arrow(f.sends[m.ID], hla.Fed(i), "flying", m.Time)
		}
	}
	f.refresh()
}

// mark draws what an accepted record leaves behind.
func (f *federation) mark(r *hla.Record) {
	lane, s := f.lanes[r.Fed], f.sends[r.ID]
	switch {
	case r.Op == hla.Grant && f.shown(int(r.Fed)):
		f.add(point("grant", lane, r.Time, fmt.Sprintf("%s is granted %v", f.Fed(r.Fed), r.Time)))
	case r.Op == hla.Send:
		for _, to := range r.To {
			f.arrow(s, to, "flying", f.stamp(r))
		}
	case r.Op == hla.Receive:
		if r.ReceiveOrder {
			f.arrow(s, r.Fed, "unordered", f.stamp(r))
		} else {
			f.arrow(s, r.Fed, "message", r.Time)
		}
	case r.Op == hla.Retract && s != nil:
		for _, to := range s.To {
			f.arrow(s, to, "retracted", s.Time)
		}
	}
}

// stamp is where an arrow ends: a message without a stamp ends at its federate's time.
func (f *federation) stamp(r *hla.Record) spec.Time {
	if r.Untimed {
		return f.state(r.Fed).Time
	}
	return r.Time
}

func (f *federation) arrow(s *sending, to hla.Fed, kind string, t spec.Time) {
	if s == nil || !f.shown(int(s.Fed)) && !f.shown(int(to)) {
		return
	}
	lane := f.lanes[to]
	if s.arrows == nil {
		s.arrows = map[int]*slot{}
	}
	if s.arrows[lane] == nil {
		s.arrows[lane] = &slot{}
	}
	_, words := f.describe(s.Record)
	f.show(s.arrows[lane], shape{
		Kind: kind, Lane: f.lanes[s.Fed], Time: instant(s.from), ToLane: lane, ToTime: instant(t),
		Label: text(f.ID(s.ID)), Tip: text(f.Fed(s.Fed) + " " + words),
	})
}

// refresh brings the panel, the window and the wait-for graph up to date.
func (f *federation) refresh() {
	w, g := f.manager.Window(), deadlock.NewGraph(f.manager)
	window := shape{}
	if f.now().Status = "nobody regulates, so there is no window"; w.Holder >= 0 {
		from := min(w.From, w.Edge.Time)
		window = shape{Kind: "window", Lane: noLane, ToLane: noLane, Time: instant(from), ToTime: instant(w.Edge.Time), Label: "window"}
		f.now().Status = text(fmt.Sprintf("window from %s to %s, held by %s", short(from), bound(w.Edge), f.Fed(w.Holder)))
		if w.Edge.Time < w.From { // only a stored GALT lags so
			window.Kind, window.Label = "edge", "window shut"
			f.now().Status = text(fmt.Sprintf("window shut: its edge, %s, is short of %s", bound(w.Edge), short(w.From)))
		}
	}
	f.show(&f.window, window)
	for _, i := range f.chosen {
		f.refreshLane(hla.Fed(i), w, g)
	}
	if f.others != noLane {
		f.show(&f.marks[f.others].node, shape{Kind: "running", Lane: f.others})
	}
}

// tangle is the most lanes between which every edge can be followed.
const tangle = 6

func (f *federation) blockers(g deadlock.Graph, i hla.Fed) []hla.Fed {
	all := g.Blockers(i)
	if len(f.Lanes) <= tangle || len(all) == 0 {
		return all
	}
	return []hla.Fed{slices.MinFunc(all, func(j, k hla.Fed) int { return cmp.Compare(g.Edge(i, j).Output.Least(), g.Edge(i, k).Output.Least()) })}
}

func (f *federation) refreshLane(i hla.Fed, w galt.Window, g deadlock.Graph) {
	lane, state := f.lanes[i], f.state(i)
	m := &f.marks[lane]
	var clock, request, output, galt, node shape
	row := []text{"–", "", "", "", ""}
	waitsFor := make([]shape, len(f.Lanes))
	if state.Joined {
		clock, node = point("clock", lane, state.Time, ""), shape{Kind: "running", Lane: lane, Label: "running"}
		row[0] = clock.Label
	}
	if state.Waiting() {
		if row[1] = "enable"; state.Advancing() {
			row[1] = text(fmt.Sprintf("%s(%s)", state.Request.Short(), short(f.asked[i])))
			request = shape{Kind: "request", Lane: lane, ToLane: lane, Time: instant(state.Time), ToTime: instant(f.asked[i]), Label: row[1]}
		}
		node.Kind, node.Label = "grantable", row[1]
		for _, j := range f.blockers(g, i) {
			node.Kind = "blocked"
			waitsFor[f.lanes[j]] = shape{Kind: "waits", Lane: lane, ToLane: f.lanes[j]}
		}
	}
	if state.Regulating() {
		out := f.manager.Output(i)
		row[2], row[3] = text(short(state.ActualLookahead())), text(bound(out))
		output = shape{Kind: "output", Lane: lane, ToLane: lane, Time: instant(min(state.Want(), out.Time)), ToTime: instant(out.Time),
			Tip: text(fmt.Sprintf("%s's output time is %v", f.Fed(i), out))}
	}
	if b := w.GALT(i); state.Constrained() && b != spec.Never {
		row[4] = text(bound(b))
		galt = point("galt", lane, b.Time, fmt.Sprintf("%s's GALT is %v", f.Fed(i), b))
		galt.Label = "GALT " + row[4]
	}
	f.panel.set(f.scene, lane, row...)
	f.show(&m.clock, clock)
	f.show(&m.request, request)
	f.show(&m.output, output)
	f.show(&m.galt, galt)
	f.show(&m.node, node)
	for j := range waitsFor {
		f.show(&m.edges[j], waitsFor[j])
	}
}
