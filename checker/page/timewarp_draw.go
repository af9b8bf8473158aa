package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// drawing is what a warp needs once the excerpt has begun.
type drawing struct {
	opened    bool
	panel     panel
	line      slot // GVT
	first     *tw.Record
	last      *tw.Record
	committed int // in this step
}

// backdrop is the most messages from before the excerpt that are drawn before anything happens to them.
const backdrop = 400

func (w *warp) open() {
	w.opened, w.panel = true, panel{}
	w.Axis, w.Headings = "virtual time", []text{"process", "clock", "pending", "on the way"}
	if !w.logged[tw.Receive] {
		w.Headings = w.Headings[:3]
	}
	earlier := slices.SortedFunc(maps.Values(w.messages), func(a, b *message) int {
		return cmp.Or(cmp.Compare(a.stamp, b.stamp), cmp.Compare(a.name, b.name))
	})
	drawn := 0
	for _, m := range earlier {
		if w.count(m); m.stamp >= w.gvt && drawn < backdrop && (m.executed || !w.void(m)) {
			w.redraw(m)
			drawn++
		}
	}
	w.refresh()
}

// joins keeps together an event and its sends, an undo and its cancellations, and a GVT and its commits.
func (w *warp) joins(i int) bool {
	r, first := &w.records[i], w.first
	switch r.Op {
	case tw.Send, tw.Keep:
		return first.Op == tw.Execute && first.LP == r.LP && w.last.LP == r.LP
	case tw.Receive:
		return first.Op == tw.Send && first.ID == r.ID
	case tw.Commit:
		return first.Op == tw.GVT || first.Op == tw.Commit
	case tw.GVT:
		return first.Op == tw.GVT && first.Time == r.Time && w.committed == 0
	}
	return false
}

func (w *warp) play(i int) {
	r := &w.records[i]
	if w.now().Text == "" {
		w.first, w.committed = r, 0
	}
	switch r.Op {
	case tw.GVT, tw.End, tw.Stuck, tw.Census:
		w.follow(i)
		w.tellAll(r)
	default:
		m := w.message(r)
		w.follow(i)
		w.tellOne(r, m)
	}
	w.last = r
	w.refresh()
}

func (w *warp) tellAll(r *tw.Record) {
	rank := ""
	if len(w.log.Files) > 1 {
		rank = fmt.Sprintf("Rank %d: ", r.Rank)
	}
	switch {
	case r != w.first:
		w.now().Text = text("GVT is " + short(r.Time))
	case r.Op == tw.GVT:
		w.say("%sGVT is %s", rank, short(r.Time))
	case r.Op == tw.End:
		w.say("%sThe run ends", rank)
	case r.Op == tw.Stuck && r.Cycle:
		w.say("The run goes round like this for ever")
	case r.Op == tw.Stuck:
		w.say("The run cannot go on")
	case r.Sum == 0:
		w.say("Messages and anti-messages sum to zero")
	default:
		w.say("The copies of %s's message for %s at %s sum to %d", w.name(r.LP), w.name(r.To), short(r.Time), r.Sum)
	}
	if r.Op == tw.GVT {
		w.now().Time = instant(r.Time)
	}
}

func (w *warp) tellOne(r *tw.Record, m *message) {
	who, lane, stamp := w.name(r.LP), w.lanes[r.LP], short(m.stamp)
	if !m.sent && !m.received {
		stamp = m.name
	}
	from, to := " from "+w.name(m.from), " to "+w.name(m.to)
	if m.from == m.to {
		from, to = "", " to itself"
	}
	if r == w.first {
		w.now().Lane, w.now().Time = w.lanes[m.to], instant(m.stamp) // a stamp is drawn on its receiver's lane
	}
	tell := func(kind, words string) {
		if w.shown(int(r.LP)) {
			w.enter(lane, kind, "%s", words)
		}
		if r == w.first {
			w.say("%s %s", who, words)
		} else if r.Op != tw.Receive && len(w.now().Entries) <= 5 {
			w.say(", %s", words)
		}
	}
	switch r.Op {
	case tw.Send:
		tell("send", "sends "+stamp+to)
	case tw.Keep:
		tell("send", "keeps "+stamp+to)
	case tw.Receive:
		if m.straggler {
			tell("straggler", "receives "+stamp+from)
			w.say(": a straggler, since its clock reads %s", short(w.processes[r.LP].clock))
		} else {
			tell("receive", "receives "+stamp+from)
		}
	case tw.Execute:
		if m.straggler && !w.logged[tw.Receive] {
			tell("straggler", "handles the straggler "+stamp)
		} else {
			tell("execute", "handles "+stamp)
		}
	case tw.Coast:
		tell("receive", "coasts through "+stamp)
	case tw.Undo:
		tell("undo", "rolls back "+stamp)
		if w.shown(int(r.LP)) {
			w.add(point("undone", lane, m.stamp, fmt.Sprintf("%s rolled back %s, stamped %v", who, m.name, m.stamp)))
		}
	case tw.Cancel:
		tell("anti", "sends −"+stamp+to)
		w.say(", the anti-message of %s", stamp)
	case tw.Annihilate:
		tell("anti", "annihilates ±"+stamp)
		w.say(": the message and its anti-message meet")
	case tw.Commit:
		w.tellCommit(who, lane, stamp)
	}
}

func (w *warp) tellCommit(who string, lane int, stamp string) {
	w.enter(lane, "commit", "commits %s", stamp)
	switch w.committed++; {
	case w.now().Text == "":
		w.say("%s commits %s", who, stamp)
	case w.committed <= 3:
		w.say("; %s commits %s", who, stamp)
	case w.committed == 4:
		w.say("; and more")
	}
}

// name keeps a bare number from reading as a time.
func (w *warp) name(lp tw.LP) string {
	name := w.names[lp]
	if strings.Trim(name, "0123456789") == "" {
		return "LP " + name
	}
	return name
}

// redraw brings a message's marks up to date.
func (w *warp) redraw(m *message) {
	if !w.opened || m == &w.unseen {
		return
	}
	w.count(m)
	tip := fmt.Sprintf("%s, from %s at %v to %s at %v", m.name, w.name(m.from), m.sentAt, w.name(m.to), m.stamp)
	arrow := shape{Lane: w.lanes[m.from], Time: instant(m.sentAt), ToLane: w.lanes[m.to], ToTime: instant(m.stamp), Tip: text(tip)}
	anti, dot := shape{}, point("", w.lanes[m.to], m.stamp, tip)
	switch {
	case !m.sent, m.from == m.to && m.sentAt == 0: // a first message has no event to come from
	case m.cancelled || m.orphan:
		arrow.Kind = "void"
	case m.straggler:
		arrow.Kind = "straggler"
	case !m.received && w.logged[tw.Receive]:
		arrow.Kind = "flying"
	default:
		arrow.Kind = "message"
	}
	if m.sent && m.cancelled {
		anti = arrow
		anti.Kind, anti.Label, anti.Tip = "anti", text("−"+short(m.stamp)), "the anti-message of "+arrow.Tip
	}
	switch {
	case !w.shown(int(m.to)):
	case m.committed:
		dot.Kind = "committed"
	case m.executed:
		dot.Kind = "event"
	case m.counted.in[inQueue]:
		dot.Kind = "pending"
	}
	w.show(&m.arrow, arrow)
	w.show(&m.anti, anti)
	w.show(&m.dot, dot)
}

// count keeps a message's stamp in those of its receiver's lists where it belongs.
func (w *warp) count(m *message) {
	waits := (m.sent || m.received) && !m.executed && !m.committed && !w.void(m)
	arrived := m.received || !w.logged[tw.Receive]
	was := m.counted
	m.counted = tally{m.to, m.stamp, [places]bool{waits && arrived, waits && !arrived, m.sent && m.cancelled && !w.void(m)}}
	for place := range places {
		if stamps, k := w.after(was, place); was.in[place] {
			*stamps = slices.Delete(*stamps, k-1, k)
		}
		if stamps, k := w.after(m.counted, place); m.counted.in[place] {
			*stamps = slices.Insert(*stamps, k, m.stamp)
		}
	}
}

// A tally says which lists hold a message's stamp. A faulty log may execute it elsewhere, or at another time.
type tally struct {
	to    tw.LP
	stamp spec.Time
	in    [places]bool
}

// after finds the end of a stamp's run in a list.
func (w *warp) after(t tally, place int) (*[]spec.Time, int) {
	stamps := &w.processes[t.to].pending[place]
	return stamps, sort.Search(len(*stamps), func(k int) bool { return (*stamps)[k] > t.stamp })
}

// refresh brings the clocks, the pending stamps and GVT up to date.
func (w *warp) refresh() {
	for _, lp := range w.chosen {
		p, lane := &w.processes[lp], w.lanes[lp]
		coming := strings.Trim(stamps("", p.pending[onItsWay], 1)+", "+stamps("−", p.pending[antiOnItsWay], 1), ", ")
		row := []text{text(short(p.clock)), text(stamps("", p.pending[inQueue], 2)), text(coming)}
		w.panel.set(w.scene, lane, row[:len(w.Headings)-1]...)
		w.show(&p.hand, point("clock", lane, p.clock, ""))
	}
	if w.now().Status = "no GVT yet"; w.gvt > -spec.Inf {
		line := point("gvt", noLane, w.gvt, "")
		line.Label = "GVT " + line.Label
		w.show(&w.line, line)
		w.now().Status = line.Label
	}
}

// stamps lists the first few, and no fewer than least.
func stamps(sign string, list []spec.Time, least int) string {
	var words []string
	for k, width := 0, 0; k < len(list); k++ {
		if k >= least && width >= 9 {
			words = append(words, fmt.Sprintf("%d more", len(list)-k))
			break
		}
		words = append(words, sign+short(list[k]))
		width += len(words[k]) + 1
	}
	return strings.Join(words, ", ")
}
