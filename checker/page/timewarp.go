package page

import (
	"errors"
	"slices"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A warp keeps the books of a Time Warp run: where each message is, and which
// events stand. It believes the log, and judges nothing.
type warp struct {
	*excerpt
	records   []tw.Record
	logged    [tw.Stuck + 1]bool // engines leave out different ops
	processes []process
	messages  map[tw.ID]*message // those that touch a lane
	unseen    message            // stands for any other
	gvt       spec.Time
	drawing
}

type process struct {
	clock  spec.Time // the stamp of the last event that stands
	peak   spec.Time // the clock before the rollback that is under way
	events []event   // that stand and are not committed
	// The stamps that are pending, in order. They are kept only while drawing.
	pending [places][]spec.Time
	hand    slot
}

type event struct {
	id           tw.ID
	time, before spec.Time
	sent         []*message
}

type message struct {
	name     string
	from, to tw.LP
	sentAt   spec.Time
	stamp    spec.Time

	sent, received, executed, committed bool
	straggler                           bool
	orphan                              bool // the event that sent it is undone
	cancelled, annihilated              bool

	arrow, anti, dot slot
	counted          tally
}

// The places in which a pending message may be.
const (
	inQueue = iota
	onItsWay
	antiOnItsWay
	places
)

func (r *reading) timeWarp() (*scene, error) {
	if r.Algorithm != nil {
		return nil, errors.New("a GALT algorithm is for a federation, and this is a Time Warp log")
	}
	var processes logs.Processes
	records, err := r.log.Causal(&processes)
	if err != nil {
		return nil, err
	}
	w := &warp{records: records, processes: make([]process, len(processes.Names)), messages: map[tw.ID]*message{}, gvt: -spec.Inf}
	for i := range records {
		w.logged[records[i].Op] = true
	}
	w.excerpt, err = r.excerpt(run{
		size: len(records), names: processes.Names, noun: "processes",
		at:      func(i int) spec.Place { return records[i].At },
		reaches: func(i int, t spec.Time) bool { return records[i].Op == tw.Execute && records[i].Time >= t },
		parties: func(i int, list []int) []int {
			switch r := &records[i]; r.Op {
			case tw.GVT, tw.End, tw.Stuck, tw.Census:
				return list
			case tw.Send:
				return append(list, int(r.LP), int(r.To))
			default:
				return append(list, int(r.LP))
			}
		},
	})
	if err != nil {
		return nil, err
	}
	if len(r.log.Files) > 1 {
		w.caveat("Ranks share no clock, so the steps are in one order that respects causes. The run may have taken another.")
	}
	if !w.logged[tw.Cancel] && w.logged[tw.Undo] {
		w.caveat("The log has no cancel lines, so no anti-message is drawn.")
	}
	return w.perform(w), nil
}

func (w *warp) follow(i int) {
	r := &w.records[i]
	switch r.Op {
	case tw.GVT:
		w.gvt = r.Time
		return
	case tw.End, tw.Stuck, tw.Census, tw.Coast:
		return
	}
	p, m := &w.processes[r.LP], w.message(r)
	switch r.Op {
	case tw.Send:
		m.from, m.to, m.sentAt, m.stamp, m.sent = r.LP, r.To, p.clock, r.Time, true
		p.adopt(m)
	case tw.Keep:
		m.orphan, m.sentAt = false, p.clock
		p.adopt(m)
	case tw.Receive:
		m.received, m.straggler = true, m.sent && m.stamp < p.clock && !m.cancelled
	case tw.Execute:
		w.execute(p, m, r)
	case tw.Undo:
		w.undo(p, m, r.ID)
	case tw.Cancel:
		m.cancelled = true
	case tw.Annihilate:
		m.cancelled, m.annihilated = true, true
	case tw.Commit:
		m.committed = true
		if k := slices.IndexFunc(p.events, func(e event) bool { return e.id == r.ID }); k >= 0 && k < len(p.events)-1 {
			p.events = p.events[k+1:]
		}
	}
	if w.redraw(m); m.committed || m.annihilated && !m.executed {
		delete(w.messages, r.ID)
	}
}

// message finds a record's message. One that touches no lane is not remembered.
func (w *warp) message(r *tw.Record) *message {
	if m := w.messages[r.ID]; m != nil {
		return m
	}
	if !w.shown(int(r.LP)) && (r.Op != tw.Send || !w.shown(int(r.To))) {
		w.unseen = message{from: r.LP, to: r.LP}
		return &w.unseen
	}
	m := &message{name: r.Message(), from: r.LP, to: r.LP}
	w.messages[r.ID] = m
	return m
}

func (p *process) adopt(m *message) {
	if last := len(p.events) - 1; last >= 0 && m.name != "" {
		p.events[last].sent = append(p.events[last].sent, m)
	}
}

func (w *warp) execute(p *process, m *message, r *tw.Record) {
	// Where arrivals are not logged, a straggler shows when it is first executed.
	if !m.received && r.Time < max(p.peak, p.clock) {
		m.straggler = true
	}
	m.to, m.stamp, m.received, m.executed = r.LP, r.Time, true, true
	p.events = append(p.events, event{id: r.ID, time: r.Time, before: p.clock})
	p.clock, p.peak = r.Time, r.Time
}

func (w *warp) undo(p *process, m *message, id tw.ID) {
	m.executed = false
	for k, e := range slices.Backward(p.events) {
		if e.id != id {
			continue
		}
		if p.events = slices.Delete(p.events, k, k+1); k == len(p.events) {
			p.clock = e.before
		}
		m.stamp = e.time
		for _, sent := range e.sent {
			sent.orphan = true
			w.redraw(sent)
		}
		return
	}
}

// void reports whether a message will never be executed again, as far as this log can show.
func (w *warp) void(m *message) bool {
	return m.annihilated || m.cancelled && !w.logged[tw.Annihilate] || m.orphan && !w.logged[tw.Cancel]
}
