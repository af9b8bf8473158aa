package hla

import (
	"slices"
	"sort"

	"github.com/warpcheck/warpcheck/spec"
)

// A retractable is a message that its sender's time has not yet reached.
type retractable struct {
	stamp   spec.Time
	id      ID
	holders []Fed      // to whom it has been delivered
	sent    spec.Place `explore:"-"`
	tick    int        `explore:"-"`
}

// A recall is a requestRetraction that a federate is owed.
type recall struct {
	stamp spec.Time
	id    ID
	cause spec.Place `explore:"-"`
}

// after counts the messages in the outbox stamped up to t.
func (f *Member) after(t spec.Time) int {
	return sort.Search(len(f.outbox), func(i int) bool { return f.outbox[i].stamp > t })
}

func (f *Member) keep(r *Record, tick int) {
	f.outbox = slices.Insert(f.outbox, f.after(r.Time), retractable{stamp: r.Time, id: r.ID, sent: r.At, tick: tick})
}

func (f *Member) expire() {
	if len(f.outbox) > 0 {
		f.outbox = cut(f.outbox, 0, f.after(f.Time))
	}
}

// sent returns the index of a message in the outbox, or -1.
func (m *Monitor) sent(f *Member, id ID) int {
	from, to := 0, len(f.outbox)
	if o := m.trail.origin(id); o.tick != 0 {
		from, to = sort.Search(to, func(i int) bool { return f.outbox[i].stamp >= o.stamp }), f.after(o.stamp)
		from += sort.Search(to-from, func(i int) bool { return f.outbox[from+i].tick >= o.tick })
		to = min(to, from+1)
	}
	if i := slices.IndexFunc(f.outbox[from:to], func(x retractable) bool { return x.id == id }); i >= 0 {
		return from + i
	}
	return -1
}

// unlessRetracted lets a retraction in the same segment excuse the last finding.
func (m *Monitor) unlessRetracted(x *message) {
	if m.order == LockStep && m.sent(&m.Members[x.from], x.id) >= 0 {
		m.suspend(anyCalls, x.id)
	}
}

func (m *Monitor) mayRetract(f *Member, r *Record) {
	m.Exercised.Add(spec.HLARetraction)
	why, i := "", m.sent(f, r.ID)
	switch {
	case !f.Regulating():
		why = "it is not regulating"
	case i < 0:
		why = "that is not a timestamp-order message of its own, still standing and ahead of its time"
	case f.outbox[i].stamp <= f.SendFloor().Time:
		why = "it may only retract stamps above " + f.SendFloor().Time.String()
	}
	var found *spec.Finding
	switch {
	case why != "" && r.Error == "":
		found = m.breach(retractAccepted, r.At, r.Fed, " retracted %s, although %s", m.Names.ID(r.ID), why)
	case why == "" && r.Error != "":
		found = m.breach(retractRefused, r.At, r.Fed, " may retract %s and was refused with %s", m.Names.ID(r.ID), r.Error)
	default:
		return
	}
	if i >= 0 {
		cite(found, f.outbox[i].sent, "it is sent, stamped %v", f.outbox[i].stamp)
		m.citeFloor(found, r.Fed)
	}
}

func (m *Monitor) retract(f *Member, r *Record) {
	i := m.sent(f, r.ID)
	if i < 0 {
		return
	}
	x := f.outbox[i]
	f.outbox = cut(f.outbox, i, i+1)
	m.segment.excuse(x.id)
	for _, h := range x.holders {
		m.Members[h].recalls = append(m.Members[h].recalls, recall{x.stamp, x.id, r.At})
	}
	for j := range m.Members {
		for _, q := range [...]queue{m.Members[j].queued, m.Members[j].coming} {
			for _, c := range [...]class{either, ordered} {
				if k := q.find(c, x.stamp, x.id, x.tick, false); k >= 0 {
					q[k].retracted, q[k].sent = true, r.At
				}
			}
		}
	}
}

// hold notes that a federate has been given a message that is, or may be, retracted.
func (m *Monitor) hold(f *Member, r *Record, x *message) {
	if x.retracted {
		f.recalls = append(f.recalls, recall{x.stamp, x.id, x.sent})
	} else if x.id != 0 {
		from := &m.Members[x.from]
		if i := m.sent(from, x.id); i >= 0 {
			from.outbox[i].holders = append(from.outbox[i].holders, r.Fed)
		}
	}
}

func (m *Monitor) forgetHolder(fed Fed) {
	for i := range m.Members {
		for j := range m.Members[i].outbox {
			out := &m.Members[i].outbox[j]
			out.holders = slices.DeleteFunc(out.holders, func(h Fed) bool { return h == fed })
		}
	}
}

func (m *Monitor) requestRetraction(f *Member, r *Record) {
	m.Exercised.Add(spec.HLARetraction)
	if i := slices.IndexFunc(f.recalls, func(x recall) bool { return x.id == r.ID }); i >= 0 {
		f.recalls = cut(f.recalls, i, i+1)
		return
	}
	m.breach(StrayRecall, r.At, r.Fed, " was asked to retract %s, which was not both delivered to it and retracted", m.Names.ID(r.ID))
}

func (m *Monitor) recallsAtRest(f *Member, fed Fed, at spec.Place) {
	for _, x := range f.recalls {
		m.unrecalled(fed, x, at)
	}
	f.recalls = f.recalls[:0]
}

func (m *Monitor) unrecalled(fed Fed, x recall, at spec.Place) {
	cite(m.breach(notRecalled, at, fed, " was given %s, which is retracted, and no requestRetraction followed", m.Names.ID(x.id)),
		x.cause, "%s is retracted", m.Names.ID(x.id))
}
