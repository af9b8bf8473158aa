package deadlock

import (
	"slices"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Knowledge is what logs show of the state in which a federation ended.
type Knowledge struct {
	// Sure has queued the messages that are known to be on their way, and
	// Possible also those whose subscribers are not known. Both run the
	// [galt.SlidingWindow], which waits only where it must.
	Sure, Possible *galt.Manager
	// Partial says that there may be regulators which the managers lack.
	Partial bool
	// Headless lists those whose beginning is not known, and which may be constrained though the managers do not say so.
	Headless []hla.Fed
	// Ragged says that one federate's log may stop sooner than another's.
	Ragged bool
}

// A Standing says why a request has not been granted, or why that is not known.
type Standing uint8

// Only Blocked and Owed are certain: they hold in every state that the knowledge allows.
const (
	Blocked      Standing = iota // it must wait
	Owed                         // it could safely be granted
	Subscription                 // it depends on what Wait.About subscribes to
	Behind                       // Wait.About did more than is known, since Wait.Witness got past its output time
	Missing                      // nothing known holds it, and what is unknown may
	Discretion                   // it is an enable, which an RTI may rightly give or keep waiting
)

// A Wait is a pending request or enable.
type Wait struct {
	Fed      hla.Fed
	Standing Standing
	// Need is the least GALT that could free it.
	Need spec.Bound
	// By lists those that a Blocked request waits for, the least output time
	// first. Whoever they wait for is in the list too, so the first is the root
	// of the chain.
	By             []hla.Fed
	About, Witness hla.Fed
}

// Diagnose says how each pending request stands, the least need first.
func Diagnose(k Knowledge) []Wait {
	d := diagnosis{Knowledge: k, sure: NewGraph(k.Sure), possible: k.Possible.Window(), furthest: -spec.Inf}
	for i := range hla.Fed(len(k.Sure.Federates)) {
		f := &k.Sure.Federates[i]
		if f.Regulating() {
			d.regulators = append(d.regulators, i)
		}
		if f.Constrained() {
			d.constrained = append(d.constrained, i)
		}
		d.furthest = max(d.furthest, f.Time, f.Requested)
	}
	slices.SortStableFunc(d.regulators, func(i, j hla.Fed) int { return compare(d.sure.output[i], d.sure.output[j]) })
	slices.SortStableFunc(d.constrained, func(i, j hla.Fed) int { return compare(k.Sure.Federates[j].Promise, k.Sure.Federates[i].Promise) })
	d.steps = k.Sure.Steps(nil)
	var waits []Wait
	for _, i := range Waiting(k.Sure) {
		waits = append(waits, d.wait(i))
	}
	slices.SortStableFunc(waits, func(a, b Wait) int { return compare(a.Need, b.Need) })
	return waits
}

type diagnosis struct {
	Knowledge
	sure        Graph
	possible    galt.Window
	regulators  []hla.Fed // the least output time first
	constrained []hla.Fed // the furthest promise first
	furthest    spec.Time // that anybody has reached or asked for
	steps       []galt.Step
}

func (d *diagnosis) wait(i hla.Fed) Wait {
	w := Wait{Fed: i, Need: d.Possible.Need(i), About: i}
	if d.behind(i, &w) {
		return w
	}
	for _, j := range d.regulators {
		if !d.sure.output[j].Less(w.Need) {
			break
		}
		if j != i && !d.behind(j, &w) {
			w.By = append(w.By, j)
		}
	}
	switch f, galt := &d.Sure.Federates[i], d.possible.GALT(i); {
	case len(w.By) > 0:
		w.Standing = Blocked
	case w.Standing == Behind:
	case galt.Less(d.sure.need[i]):
		if w.Standing = Subscription; !w.Need.Less(d.sure.need[i]) {
			w.About = d.tightest(i)
		}
	case !f.Advancing() && !d.enableOwed(i, galt):
		w.Standing = Discretion
	case f.Request != hla.FQR && (d.Partial && f.Constraint != hla.Off || slices.Contains(d.Headless, i)):
		w.Standing = Missing
	default:
		w.Standing = Owed
	}
	return w
}

// behind reports whether another federate has been given a time that j's
// output time does not allow. A right RTI did that only after j had moved on.
func (d *diagnosis) behind(j hla.Fed, w *Wait) bool {
	k := slices.IndexFunc(d.constrained, func(i hla.Fed) bool { return i != j })
	if !d.Ragged || k < 0 || !d.sure.output[j].Less(d.Sure.Federates[d.constrained[k]].Promise) {
		return false
	}
	w.Standing, w.About, w.Witness = Behind, j, d.constrained[k]
	return true
}

// tightest is the other federate whose output time may be the least.
func (d *diagnosis) tightest(i hla.Fed) hla.Fed {
	galt := d.possible.GALT(i)
	return d.regulators[slices.IndexFunc(d.regulators, func(j hla.Fed) bool { return j != i && !galt.Less(d.Possible.Output(j)) })]
}

// enableOwed is stricter than the reference: an RTI may choose any safe time
// for a new regulator, and may keep constraint waiting at exactly GALT.
func (d *diagnosis) enableOwed(i hla.Fed, galt spec.Bound) bool {
	f := &d.Sure.Federates[i]
	if f.Regulation != hla.Pending {
		return galt.Time > f.Time || galt == spec.Never
	}
	return (f.Constraint == hla.Off || !galt.Less(spec.After(d.furthest))) && slices.Contains(d.steps, regulate(i))
}

func regulate(i hla.Fed) galt.Step { return galt.Step{Kind: galt.Regulate, Fed: i} }

func compare(a, b spec.Bound) int {
	switch {
	case a.Less(b):
		return -1
	case b.Less(a):
		return 1
	}
	return 0
}

// Release gives the times that a running federate may ask for, with a TAR, so
// that its output time reaches need.
func Release(f hla.Federate, need spec.Bound) spec.Bound {
	if f.Request = hla.TAR; need.Time == spec.Inf {
		return spec.From(spec.Inf)
	}
	t := max(f.Time, difference(need.Time, f.Lookahead))
	return spec.Bound{Time: t, Strict: f.FloorAt(t).Less(need)}
}
