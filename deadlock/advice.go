package deadlock

import (
	"maps"
	"slices"
	"sort"
	"strconv"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Advice is what one run shows about lookaheads. It is evidence, not a
// guarantee: another run may send sooner.
type Advice struct {
	// Regulators has every federate that ever regulated, first those that held others back most.
	Regulators []Regulator
	// Requests counts the requests to advance that GALT has a say in.
	Requests int
	// ZeroCycle lists the most constrained regulators that had zero lookahead at
	// once and declared no other later, if they are two or more. Each bounds the GALT
	// of all the others, whether or not it sends to them, so they form a cycle on
	// which null messages make no headway.
	ZeroCycle []hla.Fed
}

// A Regulator is the advice for one federate.
type Regulator struct {
	Fed hla.Fed
	// Declared is the last lookahead that it asked for.
	Declared spec.Time
	// Allowed is the largest lookahead that all its Sends in timestamp order
	// respect, and Tightest is the send that sets it. With none it is spec.Inf.
	Allowed  spec.Time
	Sends    int
	Tightest spec.Place
	// Held counts the others' requests for which it was the last to give way, or has yet to.
	Held int
}

// Advise reads one federation's records, in an order that respects causes. It
// takes as simultaneous what lies between two quiet lines of a lock-step log,
// and what happens at one logical time in a per-federate log. The waits are
// the diagnosis of the state in which the records end.
func Advise(records []hla.Record, order hla.Order, waits []Wait) Advice {
	a := adviser{hindsight: lookBack(records, waits), zeros: map[hla.Fed]bool{}}
	now := -spec.Inf
	for i := range records {
		r := &records[i]
		later := order == hla.PerFederate && r.Op == hla.Grant && r.Time > now
		if later {
			now = r.Time
		}
		if later || r.Op == hla.Quiet || order > hla.PerFederate {
			a.settle()
		}
		if r.Op < hla.Quiet && r.Error == "" {
			a.note(r, i)
		}
	}
	a.settle()
	return a.conclude(waits)
}

// With hindsight no output time falls, and nobody needs to know who subscribes to what.
type hindsight struct {
	granted  []spec.Time  // by record: the time at which a request was granted, or else could have been
	blocked  map[int]bool // the requests that are still held back at the end
	declared map[hla.Fed]spec.Time
}

func lookBack(records []hla.Record, waits []Wait) hindsight {
	h := hindsight{make([]spec.Time, len(records)), map[int]bool{}, map[hla.Fed]spec.Time{}}
	pending := map[hla.Fed]int{}
	for i := range records {
		r := &records[i]
		switch k, ok := pending[r.Fed]; {
		case r.Error != "":
		case r.Op == hla.EnableRegulation, r.Op == hla.ModifyLookahead:
			h.declared[r.Fed] = r.Lookahead
		case r.Op == hla.FQR: // until it is granted, it may be at any time
			h.granted[i], pending[r.Fed] = -spec.Inf, i
		case r.Op.IsAdvance():
			h.granted[i], pending[r.Fed] = r.Time, i
		case ok && r.Op == hla.Receive && !r.ReceiveOrder && records[k].Op.IsNext():
			h.granted[k] = min(h.granted[k], r.Time)
		case ok && r.Op == hla.Grant:
			h.granted[k] = r.Time
			delete(pending, r.Fed)
		case r.Op == hla.Resign:
			delete(pending, r.Fed)
		}
	}
	for _, w := range waits {
		if k, ok := pending[w.Fed]; ok {
			if h.blocked[k] = w.Standing == Blocked; records[k].Op.IsNext() && w.Need.Time > -spec.Inf {
				h.granted[k] = min(h.granted[k], w.Need.Time)
			}
		}
	}
	return h
}

type adviser struct {
	hindsight
	members  []member
	requests int
	// Two heaps, with the federate as the ID. Output times that no longer hold are skipped.
	outputs, needs galt.Queue
	moved          []hla.Fed // whose output times have risen in this moment
	zeros          map[hla.Fed]bool
	cycle          []hla.Fed // the most zeros that there have been
}

type member struct {
	hla.Federate
	Regulator
	regulated   bool
	stamp, from spec.Time // of the tightest send
	// Bounds are kept as the least stamps that they admit.
	output, before spec.Time // before: the least in this moment
	moved          bool
}

func (a *adviser) note(r *hla.Record, index int) {
	for int(r.Fed) >= len(a.members) {
		a.members = append(a.members, member{Regulator: Regulator{Fed: hla.Fed(len(a.members)), Allowed: spec.Inf}, output: spec.Inf})
	}
	m := &a.members[r.Fed]
	m.Apply(r)
	output := m.output
	switch {
	case r.Op == hla.Send && m.Regulating() && !r.Untimed:
		m.send(r)
	case r.Op.IsAdvance():
		if output = m.FloorAt(a.granted[index]).Least(); m.Constrained() && r.Op != hla.FQR {
			if a.requests++; !a.blocked[index] { // those are counted at the end
				a.needs.Push(galt.Message{Time: m.PromiseAt(a.granted[index]).Least(), ID: hla.ID(r.Fed)})
			}
		}
	case !m.Advancing():
		output = m.Floor.Least()
	}
	if m.Regulating() && m.Constrained() && m.Lookahead == 0 && a.declared[r.Fed] == 0 {
		a.zeros[r.Fed] = true
	} else if a.zeros[r.Fed] {
		a.keepCycle()
		delete(a.zeros, r.Fed)
	}
	if m.Regulating() {
		m.regulated, m.Declared = true, m.Lookahead
	} else {
		output = spec.Inf
	}
	if output > m.output && !m.moved {
		m.before, m.moved, a.moved = m.output, true, append(a.moved, r.Fed)
	}
	if output != m.output {
		m.output = output
		a.outputs.Push(galt.Message{Time: output, ID: hla.ID(r.Fed)})
	}
}

func (a *adviser) keepCycle() {
	if len(a.zeros) > max(1, len(a.cycle)) {
		a.cycle = slices.Sorted(maps.Keys(a.zeros))
	}
}

func (m *member) send(r *hla.Record) {
	from := m.Time
	if m.Advancing() {
		from = m.Requested
	}
	if m.Sends++; r.Time < spec.Inf && r.Time-from < m.Allowed {
		m.Allowed, m.Tightest, m.stamp, m.from = r.Time-from, r.At, r.Time, from
	}
}

// edge is the least output time. A federate's own is never less than its need,
// so a request must wait exactly if it needs more than this.
func (a *adviser) edge() spec.Time {
	for len(a.outputs) > 0 && a.outputs.Next() != a.members[a.outputs[0].ID].output {
		a.outputs.Pop()
	}
	return a.outputs.Next()
}

// settle ends a moment. The requests that it frees were held by those that moved in it.
func (a *adviser) settle() {
	var freed []spec.Time
	for edge := a.edge(); len(a.needs) > 0 && a.needs.Next() <= edge; {
		need := a.needs.Pop()
		freed = append(freed, need.Time)
		if m := &a.members[need.ID]; m.moved && m.before < need.Time {
			m.Held-- // it does not wait for itself
		}
	}
	for _, j := range a.moved {
		m := &a.members[j]
		k := sort.Search(len(freed), func(k int) bool { return freed[k] > m.before })
		m.Held, m.moved = m.Held+len(freed)-k, false
	}
	a.moved = a.moved[:0]
}

func (a *adviser) conclude(waits []Wait) Advice {
	for _, w := range waits {
		for _, j := range w.By {
			if m := &a.members[j]; m.output == a.members[w.By[0]].output && a.members[w.Fed].Advancing() {
				m.Held++
			}
		}
	}
	a.keepCycle()
	advice := Advice{Requests: a.requests, ZeroCycle: a.cycle}
	for _, m := range a.members {
		if m.Allowed < spec.Inf {
			m.Allowed = difference(m.stamp, m.from)
		}
		if m.regulated {
			advice.Regulators = append(advice.Regulators, m.Regulator)
		}
	}
	slices.SortStableFunc(advice.Regulators, func(x, y Regulator) int { return y.Held - x.Held })
	return advice
}

// difference is the shortest decimal that makes sum when it is added to part:
// 0.1 where subtracting would give 0.10000000000000009.
func difference(sum, part spec.Time) spec.Time {
	for digits := 1; digits < 17; digits++ {
		d, _ := strconv.ParseFloat(strconv.FormatFloat(float64(sum-part), 'g', digits, 64), 64)
		if part+spec.Time(d) == sum {
			return spec.Time(d)
		}
	}
	return sum - part
}
