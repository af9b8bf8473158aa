package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/warpcheck/warpcheck/checker/history"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// An ending is the state in which a log ends, and what the log leaves open about it.
type ending struct {
	*history.History
	deadlock.Knowledge
	names   hla.Names
	files   []string
	members []member
	// tried is the same state under the algorithm that is tried.
	tried *galt.Manager
	gaps  []string
	// stranger is the last receive in timestamp order of a message that no file sends, unless a log is known to be missing.
	stranger *hla.Record
}

// A member is what the log last says about one federate.
type member struct {
	last    *hla.Record
	request *hla.Record    // its pending request to advance
	served  []spec.Time    // the stamps that it has received in timestamp order since then
	refused *hla.Record    // its last request to advance, if that was refused
	enables [2]*hla.Record // of regulation and of constraint
	moved   *hla.Record    // the callback that gave it its time
	maybe   *hla.Record    // a send that ends its NMR or NMRA sooner, if it was for this federate
	joined  int64          // when it began to, in a timed log
	again   bool           // it has resigned and rejoined
	cut     bool           // its file breaks off in mid-line
}

func replay(h *history.History, names hla.Names, log *logs.Log, algorithm galt.Algorithm) *ending {
	e := &ending{History: h, names: names, files: log.Files, members: make([]member, len(names.Feds))}
	e.Ragged = h.Order == hla.PerFederate
	e.follow(algorithm)
	e.promiseDelivered()
	e.Sure = e.tried.Clone()
	e.Sure.Algorithm = galt.SlidingWindow{}
	e.Possible = e.Sure.Clone()
	e.queueUndelivered()
	e.findGaps(log)
	return e
}

// follow lets the algorithm take over at the first regulator's NMR or NMRA that is
// never granted. The log shows that its stored GALTs did not stick before that.
func (e *ending) follow(algorithm galt.Algorithm) {
	for i := range e.Records {
		if r := &e.Records[i]; r.Op < hla.Quiet && r.Error == "" {
			e.members[r.Fed].note(r)
		} else if r.Op.IsAdvance() {
			e.members[r.Fed].refused = r
		}
	}
	m, begun := galt.New(galt.SlidingWindow{}), make([]bool, len(e.members))
	tookOver := false
	for i := range e.Records {
		r := &e.Records[i]
		if r.Op >= hla.Quiet || r.Error != "" {
			continue
		}
		if !begun[r.Fed] && r.Op != hla.Join {
			m.Follow(&hla.Record{Op: hla.Join, Fed: r.Fed})
			e.Headless = append(e.Headless, r.Fed)
		}
		begun[r.Fed] = true
		if !tookOver && r.Op.IsNext() && e.members[r.Fed].request == r && int(r.Fed) < len(m.Federates) && m.Federates[r.Fed].Regulating() {
			tookOver = true
			w := m.Window()
			for j := range m.Federates {
				m.Federates[j].GALT = w.GALT(hla.Fed(j))
			}
			m.Algorithm = algorithm
		}
		m.Follow(r)
	}
	m.Algorithm, e.tried = algorithm, m
	if len(e.Headless) > 0 {
		e.lack("no join is logged for %s, so the beginning of the log may be missing", report.Some(e.named(e.Headless)))
	}
}

// promiseDelivered notes that nothing may arrive below a stamp that has been delivered, unless by a flush.
func (e *ending) promiseDelivered() {
	for i := range e.tried.Federates {
		if f, served := &e.tried.Federates[i], e.members[i].served; len(served) > 0 && f.Constrained() && f.Request != hla.FQR {
			f.Promise = f.Promise.Max(spec.From(slices.Max(served)))
		}
	}
}

func (m *member) note(r *hla.Record) {
	switch m.last = r; {
	case r.Op == hla.Join:
		m.joined = r.Began
	case r.Op == hla.Resign:
		*m = member{last: r, again: true}
	case r.Op.IsAdvance():
		m.request, m.refused, m.served = r, nil, m.served[:0]
	case r.Op == hla.Receive && !r.ReceiveOrder && m.request != nil:
		m.served = append(m.served, r.Time)
	case r.Op == hla.EnableRegulation:
		m.enables[0] = r
	case r.Op == hla.EnableConstraint:
		m.enables[1] = r
	case r.Op == hla.Grant:
		m.request, m.refused, m.served, m.moved = nil, nil, m.served[:0], r
	case r.Op == hla.RegulationEnabled:
		m.moved = r
	}
}

// pending is the call in which a federate waits.
func (e *ending) pending(i hla.Fed) *hla.Record {
	switch f, m := &e.Sure.Federates[i], &e.members[i]; {
	case f.Advancing():
		return m.request
	case f.Constraint == hla.Pending:
		return m.enables[1]
	default:
		return m.enables[0]
	}
}

// queueUndelivered finds the message that ends each NMR, NMRA and flush, where
// following the records cannot: a send with no "to" may be for anybody, and
// per-federate logs do not show that a receiver was ready before the send.
func (e *ending) queueUndelivered() {
	type delivery struct {
		id hla.ID
		to hla.Fed
	}
	var sends []*hla.Record
	done, regulating := map[delivery]bool{}, make([]bool, len(e.members))
	const everybody = -1
	managers := []*galt.Manager{e.Sure, e.Possible, e.tried}
	// With no clock, a message to one that rejoined may have been lost when it resigned.
	mayBeLost := func(i hla.Fed) bool { return e.Ragged && !e.Timed && e.members[i].again }
	for _, i := range deadlock.Waiting(e.Sure) {
		for _, m := range managers {
			if f := &m.Federates[i]; f.Request.IsNext() && mayBeLost(i) {
				f.Queue = nil
			}
		}
	}
	listens := func(i hla.Fed, stamp spec.Time) bool {
		if int(i) >= len(e.Sure.Federates) {
			return false
		}
		f := &e.Sure.Federates[i]
		ends := f.Request == hla.FQR && stamp < f.Requested || f.Request.IsNext() && len(e.members[i].served) == 0 && stamp < f.Want()
		return ends && f.Constrained() && f.Promise.Admits(stamp)
	}
	for i := range e.Records {
		switch r := &e.Records[i]; {
		case r.Error != "":
		case r.Op == hla.RegulationEnabled, r.Op == hla.DisableRegulation, r.Op == hla.Resign:
			regulating[r.Fed] = r.Op == hla.RegulationEnabled
		case r.Op == hla.Send && regulating[r.Fed] && !r.Untimed && (e.Ragged || r.Unaddressed):
			sends = append(sends, r)
		case r.Op == hla.Retract:
			done[delivery{r.ID, everybody}] = true
		case r.Op == hla.Receive && (r.Untimed || listens(r.Fed, r.Time)):
			done[delivery{r.ID, r.Fed}] = true
		}
	}
	undelivered := func(r *hla.Record, i hla.Fed) bool {
		return listens(i, r.Time) && !done[delivery{r.ID, i}] && !done[delivery{r.ID, everybody}]
	}
	maybe := func(r *hla.Record, i hla.Fed) {
		if f := &e.Possible.Federates[i]; r.Time < f.Want() {
			f.Queue.Push(galt.Message{Time: r.Time, ID: r.ID})
			e.members[i].maybe = r
		}
	}
	for _, r := range sends {
		for _, i := range r.To {
			switch {
			case !undelivered(r, i):
			case mayBeLost(i):
				maybe(r, i)
			case r.Ended >= e.members[i].joined:
				for _, m := range managers {
					m.Federates[i].Queue.Push(galt.Message{Time: r.Time, ID: r.ID})
				}
			}
		}
	}
	sends = slices.DeleteFunc(sends, func(r *hla.Record) bool { return !r.Unaddressed })
	slices.SortStableFunc(sends, func(a, b *hla.Record) int { return cmp.Compare(a.Time, b.Time) })
	for _, i := range deadlock.Waiting(e.Sure) {
		f := &e.Possible.Federates[i]
		k, _ := slices.BinarySearchFunc(sends, f.Time, func(r *hla.Record, t spec.Time) int { return cmp.Compare(r.Time, t) })
		for ; f.Request.IsNext() && k < len(sends) && sends[k].Time < f.Want(); k++ {
			if r := sends[k]; r.Fed != i && undelivered(r, i) {
				maybe(r, i)
			}
		}
	}
}

// findGaps looks for signs that the logs are not the whole run.
func (e *ending) findGaps(log *logs.Log) {
	cut := log.Cut()
	if len(cut) > 0 {
		e.gaps = append(e.gaps, fmt.Sprintf("the last line is cut off in %s, as when a run is killed", report.Some(cut)))
	}
	for i := range e.members {
		m := &e.members[i]
		m.cut = m.last != nil && slices.Contains(cut, e.files[m.last.At.File()])
	}
	if !e.Ragged {
		if e.Records[len(e.Records)-1].Op != hla.Quiet {
			e.gaps = append(e.gaps, "the log ends without a quiet line, so callbacks may still have been on their way")
		}
		return
	}
	unlogged, regulators := map[string]bool{}, map[hla.Fed]bool{}
	var stranger *hla.Record
	empty := slices.Clone(e.files)
	for i := range e.Records {
		r := &e.Records[i]
		empty[r.At.File()] = ""
		for _, to := range r.To {
			if e.members[to].last == nil {
				unlogged[e.names.Fed(to)] = true
			}
		}
		if r.Op == hla.Receive && e.Strangers[r.ID] {
			if stranger = r; !r.ReceiveOrder {
				e.stranger = r
			}
		} else if r.Op == hla.RegulationEnabled {
			regulators[r.Fed] = true
		}
	}
	if empty = slices.DeleteFunc(empty, func(file string) bool { return file == "" }); len(empty) > 0 {
		e.lack("this federation has no record in %s", report.Some(empty))
	}
	if len(unlogged) > 0 {
		e.lack("messages are sent to %s, whose log is missing", report.Some(slices.Sorted(maps.Keys(unlogged))))
	}
	if len(empty)+len(unlogged) > 0 {
		e.stranger = nil // the missing log accounts for it
	}
	if stranger != nil {
		e.lack("%s receives %s, which no file sends, so its sender's log is missing or stops early", e.names.Fed(stranger.Fed), e.names.ID(stranger.ID))
	}
	for _, i := range deadlock.Waiting(e.Sure) {
		alone := len(regulators) == 0 || len(regulators) == 1 && regulators[i]
		if alone && !e.Partial && e.Sure.Federates[i].Constraint != hla.Off {
			e.lack("in these logs nobody regulates %s, so a federate's file may be missing", e.names.Fed(i))
		}
	}
}

// lack notes a sign that some regulator is unknown.
func (e *ending) lack(format string, args ...any) {
	e.Partial, e.gaps = true, append(e.gaps, fmt.Sprintf(format, args...))
}

func (e *ending) line(i hla.Fed, at spec.Place, format string, args ...any) Line {
	return Line{Fed: e.names.Fed(i), File: e.files[at.File()], Line: at.Line(), Message: fmt.Sprintf(format, args...)}
}

func (e *ending) named(feds []hla.Fed) []string {
	names := make([]string, len(feds))
	for k, i := range feds {
		names[k] = e.names.Fed(i)
	}
	return names
}
