package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/checker/history"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A holding is the requests that one federate holds back, from the least need to the greatest.
type holding struct {
	first, last *deadlock.Wait
	count       int
}

// diagnose puts into words how each request stands.
func (e *ending) diagnose(x *Explanation, waits []deadlock.Wait) {
	cases, held := map[hla.Fed]Case{}, make([]holding, len(e.members))
	x.graph = graph{names: e.names, labels: map[hla.Fed]label{}}
	var holders, byName []hla.Fed
	for j := range hla.Fed(len(e.members)) {
		byName = append(byName, j)
	}
	slices.SortFunc(byName, func(i, j hla.Fed) int { return cmp.Compare(e.names.Fed(i), e.names.Fed(j)) })
	g := deadlock.NewGraph(e.Sure)
	for k := range waits {
		w := &waits[k]
		r, name := e.pending(w.Fed), e.names.Fed(w.Fed)
		call, wants := e.names.Call(r), e.wants(w.Fed)
		opening := name + " waits in " + call
		for _, j := range w.By {
			h := &held[j]
			if h.last, h.count = w, h.count+1; h.first == nil {
				h.first, holders = w, append(holders, j)
			}
			x.graph.add(g.Edge(w.Fed, j))
		}
		switch w.Standing {
		case deadlock.Blocked:
			if r.Op.IsNext() && wants < r.Time {
				opening += ", with a message stamped " + wants.String() + ","
			}
			by := e.named(w.By)
			line := e.line(w.Fed, r.At, "%s for %s", opening, report.Some(by))
			by = by[:0] // and again in the order of names: to sort each list is too slow for thousands
			for _, j := range byName {
				if held[j].last == w {
					by = append(by, e.names.Fed(j))
				}
			}
			x.Blocked = append(x.Blocked, Request{line, call, Time(wants), by})
			cases[w.Fed] = blocked
		case deadlock.Owed:
			x.Owed = append(x.Owed, Grant{e.line(w.Fed, r.At, "%s, which could safely be %s", opening, e.due(w.Fed, wants)), call, Time(wants)})
			cases[w.Fed] = Owed
		default:
			x.Unsure = append(x.Unsure, Request{Line: e.line(w.Fed, r.At, "%s; %s", opening, e.doubt(w)), Call: call, Wants: Time(wants)})
			cases[w.Fed] = Unknown
		}
		x.graph.labels[w.Fed] = label{call, cases[w.Fed]}
	}
	var idle []hla.Fed
	for _, j := range holders {
		if cases[j] == blocked {
			continue
		}
		root := e.root(j, cases[j])
		root.Holds = held[j].count
		if x.Roots = append(x.Roots, root); cases[j] == "" {
			idle = append(idle, j)
			x.graph.labels[j] = label{"at " + e.Sure.Federates[j].Time.String() + ", no request", root.Case}
		}
	}
	e.conclude(x, idle)
	e.prescribe(x, waits, idle, held)
}

func (e *ending) wants(i hla.Fed) spec.Time {
	switch f := &e.Sure.Federates[i]; {
	case f.Request == hla.FQR && f.Constrained():
		return max(f.Time, slices.Min(append([]spec.Time{f.Requested, e.Possible.GALT(i).Time, f.Queue.Next()}, e.members[i].served...)))
	case f.Advancing():
		return f.Want()
	default:
		return max(f.Time, e.Sure.Need(i).Time)
	}
}

// due completes "could safely be".
func (e *ending) due(i hla.Fed, t spec.Time) string {
	switch f, maybe := &e.Sure.Federates[i], e.members[i].maybe; {
	case !f.Advancing():
		return "enabled"
	case maybe != nil && maybe.Unaddressed:
		return fmt.Sprintf("granted %v, or %v if it subscribes to %s", t, maybe.Time, e.names.ID(maybe.ID))
	case maybe != nil:
		return fmt.Sprintf("granted %v, or %v if it had rejoined when %s was sent", t, maybe.Time, e.names.ID(maybe.ID))
	}
	return "granted " + t.String()
}

func (e *ending) doubt(w *deadlock.Wait) string {
	i, about := w.Fed, e.names.Fed(w.About)
	switch w.Standing {
	case deadlock.Subscription:
		r := e.members[w.About].maybe
		text := fmt.Sprintf(`%s subscribes to %s, which %s stamped %v and sent with no "to"`, about, e.names.ID(r.ID), e.names.Fed(r.Fed), r.Time)
		if !r.Unaddressed {
			text = fmt.Sprintf("%s had rejoined when %s sent it %s, stamped %v", about, e.names.Fed(r.Fed), e.names.ID(r.ID), r.Time)
		}
		if w := e.Sure.Window(); w.Edge.Less(e.Sure.Need(i)) {
			return fmt.Sprintf("%s holds it back, unless %s", e.names.Fed(w.Holder), text)
		}
		return "it could be granted, unless " + text
	case deadlock.Behind:
		return fmt.Sprintf("%s's log stops early, or else the RTI was wrong to let %s reach %v", about, e.names.Fed(w.Witness), e.Sure.Federates[w.Witness].Promise.Time)
	case deadlock.Missing:
		if slices.Contains(e.Headless, i) && e.Sure.Federates[i].Constraint == hla.Off {
			return "the logs do not show whether it is constrained"
		}
		return "nobody in these logs holds it back, but they are incomplete"
	}
	return "the standard leaves it to the RTI whether that may wait"
}

func (e *ending) root(j hla.Fed, c Case) Root {
	f, m, name := &e.Sure.Federates[j], &e.members[j], e.names.Fed(j)
	reach := fmt.Sprintf("it may still send a message stamped %v", e.Sure.Output(j))
	if c != "" {
		return Root{Line: e.line(j, e.pending(j).At, "until %s is granted and asks again, %s", name, reach), Case: c}
	}
	line := e.line(j, m.moved.At, "%s is at %v and has not asked to advance; with lookahead %v %s", name, f.Time, f.ActualLookahead(), reach)
	if r := m.refused; r != nil {
		line.Message += fmt.Sprintf("; its %s on line %d was refused (%s)", e.names.Call(r), r.At.Line(), r.Error)
	}
	switch {
	case m.cut:
		line.Message += "; but its log breaks off in mid-line, so it did more than is known"
		return Root{Line: line, Case: Unknown}
	case e.stranger != nil && e.stranger.Fed != j && e.Sure.Output(j).Admits(e.stranger.Time):
		line.Message += fmt.Sprintf("; but it may have sent %s, and then it did more than is known", e.names.ID(e.stranger.ID))
		return Root{Line: line, Case: Unknown}
	case m.last.Ended >= history.NeverEnded:
		line.Message += fmt.Sprintf("; its %s on line %d never returned", e.names.Call(m.last), m.last.At.Line())
	}
	return Root{Line: line, Case: Idle}
}

func (e *ending) conclude(x *Explanation, idle []hla.Fed) {
	var owed, unsure, certain, waiters []string
	for _, r := range x.Unsure {
		unsure = append(unsure, r.Fed)
	}
	for _, g := range x.Owed {
		owed = append(owed, g.Fed)
	}
	for _, r := range x.Roots {
		if r.Case == Idle {
			certain = append(certain, r.Fed)
		}
	}
	for _, r := range x.Blocked {
		if slices.ContainsFunc(certain, func(root string) bool { _, ok := slices.BinarySearch(r.By, root); return ok }) {
			waiters = append(waiters, r.Fed)
		}
	}
	switch {
	case len(owed) > 0:
		x.Case, x.Summary = Owed, fmt.Sprintf("%s owed to %s", number(len(owed), "A grant is", "Grants are"), report.Some(owed))
	case len(certain) > 0:
		x.Case, x.Summary = Idle, report.Some(certain)+number(len(certain), " has not asked to advance and holds back ", " have not asked to advance and hold back ")+report.Some(waiters)
	case len(idle) > 0:
		x.Case, x.Summary = Unknown, "The logs cannot tell whether "+report.Some(e.named(idle))+" asked to advance"
	case len(x.Unsure) > 0:
		x.Case, x.Summary = Unknown, "The logs cannot tell why "+report.Some(unsure)+number(len(unsure), " waits", " wait")
	default:
		x.Case, x.Summary = None, "Nobody is waiting"
	}
	if (e.Ragged || len(e.gaps) > 0) && x.Case != Unknown {
		x.Summary += ", as far as the logs go"
	}
	x.Summary += "."
}

// prescribe gives the cure of each case that is present.
func (e *ending) prescribe(x *Explanation, waits []deadlock.Wait, idle []hla.Fed, held []holding) {
	cure := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(x.Cures, text) {
			x.Cures = append(x.Cures, text)
		}
	}
	if k := slices.IndexFunc(waits, func(w deadlock.Wait) bool { return w.Standing == deadlock.Owed }); k >= 0 {
		i := waits[k].Fed
		name := e.names.Fed(i)
		cure("to unblock: %s needs the answer that the reference would give. Either the RTI is at fault, or a log was not flushed, or %[1]s no longer takes callbacks", name)
		if m := &e.members[i]; m.cut {
			cure("to learn more, flush the logs: %s's log breaks off in mid-line, and the grant may be in what is lost", name)
		} else if m.last.Ended >= history.NeverEnded {
			cure("to unblock: %s's %s must return, which it never did", name, e.names.Call(m.last))
		}
		if e.Ragged && e.Sure.Federates[i].Constraint != hla.Off {
			cure("to be sure, give every regulating federate's log: one that is left out could hold %s back unseen", name)
		}
		if f := &e.Sure.Federates[i]; e.Ragged && !e.Timed && f.Request.IsNext() && f.Want() < f.Requested {
			cure("to be sure, check that %s had joined when %s was sent to it, which these logs do not show", name, e.names.ID(f.Queue[0].ID))
		}
	}
	for _, j := range idle[:min(len(idle), report.Few)] {
		f, first, last := e.Sure.Federates[j].Federate, held[j].first, held[j].last
		least, all := deadlock.Release(f, first.Need), deadlock.Release(f, last.Need)
		text := fmt.Sprintf("%s must ask for %s", e.names.Fed(j), times(least))
		if least != all {
			text += fmt.Sprintf(" to release %s, and for %s to hold nobody back", e.names.Fed(first.Fed), times(all))
		}
		cure("to unblock: %s; or raise its lookahead, disable regulation or resign", text)
	}
	if len(idle) > report.Few {
		cure("to unblock: likewise %s", report.Some(e.named(idle[report.Few:])))
	}
	if slices.ContainsFunc(idle, func(j hla.Fed) bool { return x.graph.labels[j].Case == Unknown }) {
		cure(flush)
	}
	for _, w := range waits {
		switch w.Standing {
		case deadlock.Subscription:
			if e.members[w.About].maybe.Unaddressed {
				cure(`to learn more, give each send its "to"`)
			} else {
				cure(`to learn more, give each record its "began" and "ended"`)
			}
		case deadlock.Behind:
			cure(flush)
		case deadlock.Missing:
			cure("to learn more, give the whole log of every federate")
		case deadlock.Discretion:
			cure("to learn more, let the regulating federates advance beyond every time that has been asked for; then the enable is owed")
		}
	}
}

const flush = "to learn more, flush each log after every line and run again"

func times(b spec.Bound) string {
	switch {
	case b.Time == spec.Inf:
		return "inf"
	case b.Strict:
		return "a time beyond " + b.Time.String()
	}
	return b.String()
}
