package deadlock

import (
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
	// ZeroCycle lists the constrained regulators with zero lookahead, if there
	// are two or more. Each bounds the GALT of all the others, whether or not it
	// sends to them, so they form a cycle on which null messages make no headway.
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
	a := adviser{granted: grants(records)}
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

// grants gives each request the time at which it was granted, or failing that
// the time asked for or received. With this hindsight no output time falls,
// and nobody needs to know who subscribes to what.
func grants(records []hla.Record) []spec.Time {
	granted, pending := make([]spec.Time, len(records)), map[hla.Fed]int{}
	for i := range records {
		r := &records[i]
		if r.Op.IsAdvance() && r.Error == "" {
			granted[i], pending[r.Fed] = r.Time, i
		} else if r.Op == hla.Grant || r.Op == hla.Receive && !r.ReceiveOrder {
			if k, ok := pending[r.Fed]; ok && (r.Op == hla.Grant || records[k].Op.IsNext()) {
				granted[k] = r.Time
				delete(pending, r.Fed)
			}
		}
	}
	return granted
}

type adviser struct {
	granted  []spec.Time
	members  []member
	requests int
	// Two heaps, with the federate as the ID. Output times that no longer hold are skipped.
	outputs, needs galt.Queue
	moved          []hla.Fed // whose output times have risen in this moment
}

type member struct {
	hla.Federate
	Regulator
	regulated, cyclic bool
	stamp, from       spec.Time // of the tightest send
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
			a.needs.Push(galt.Message{Time: m.PromiseAt(a.granted[index]).Least(), ID: hla.ID(r.Fed)})
			a.requests++
		}
	case !m.Advancing():
		output = m.Floor.Least()
	}
	if m.Regulating() {
		m.regulated, m.Declared, m.cyclic = true, m.Lookahead, m.Lookahead == 0 && (m.cyclic || m.Constrained())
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
	advice := Advice{Requests: a.requests}
	for _, m := range a.members {
		if m.Allowed < spec.Inf {
			m.Allowed = difference(m.stamp, m.from)
		}
		if m.regulated {
			advice.Regulators = append(advice.Regulators, m.Regulator)
		}
		if m.cyclic {
			advice.ZeroCycle = append(advice.ZeroCycle, m.Fed)
		}
	}
	if len(advice.ZeroCycle) < 2 {
		advice.ZeroCycle = nil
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
