package proofs_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// This file writes the Go state as Federation/Twin.lean writes its own.

// record asks Lean to try the move, and to judge a random set of federates.
func (tr *transcript) record(src choice.Source, m *galt.Manager, v move, outcome string) {
	members, steps, graph := src.IntN(1<<len(m.Federates)), m.Steps(nil), deadlock.NewGraph(m)
	fmt.Fprintln(&tr.asked, v.kind, v.fed, v.to, v.ticks, members)
	b := []byte(outcome)
	var set []hla.Fed
	for i := range hla.Fed(len(m.Federates)) {
		b = appendFederate(b, m, i, steps, graph)
		if members>>i&1 == 1 {
			set = append(set, i)
		}
	}
	b, _ = tr.appendConditions(append(b, " | set "...), m, set)
	b, four := tr.appendConditions(append(b, " waiting "...), m, deadlock.Waiting(m))
	tr.answers = append(tr.answers, string(tr.appendDeadlocked(append(b, " deadlocked "...), m, four)))
}

func appendFederate(b []byte, m *galt.Manager, i hla.Fed, steps []galt.Step, graph deadlock.Graph) []byte {
	f := &m.Federates[i]
	request, stored, queue := 0, spec.Never, []int{}
	if f.Advancing() {
		request = int(f.Request-hla.TAR) + 1
	}
	if f.Listening() && m.Algorithm.StoresGALT() {
		stored = f.GALT
	}
	for _, msg := range f.Queue {
		queue = append(queue, ticks(msg.Time))
	}
	slices.Sort(queue)
	b = fmt.Appendf(b, " | time %d request %d %d lookahead %d floor %v promise %v stored %v queue %v output %v galt %v need %v waits ",
		ticks(f.Time), request, ticks(f.Requested), ticks(f.Lookahead), leanBound(f.Floor), leanBound(f.Promise),
		leanBound(stored), queue, leanBound(m.Output(i)), leanBound(m.GALT(i)), leanBound(m.Need(i).Max(spec.From(0))))
	for j := range hla.Fed(len(m.Federates)) {
		b = appendBit(b, graph.WaitsFor(i, j))
	}
	b = append(b, " enabled "...)
	probe := func(kind, at int) { b = appendBit(b, move{kind, i, i, max(0, at)}.enabled(m, steps)) }
	for _, kind := range []int{grantMove, updateMove, lookaheadMove} {
		probe(kind, 0)
	}
	for offset := -1; offset <= 1; offset++ {
		probe(sendMove, ticks(f.SendFloor().Time)+offset)
	}
	for kind := 1; kind < sendMove; kind++ {
		probe(kind, ticks(f.Time)-1)
		probe(kind, ticks(f.Time))
	}
	for _, s := range steps {
		if s.Fed == i && s.Kind != galt.Grant && s.Kind != galt.Update {
			b = fmt.Append(b, " and ", s.Kind)
		}
	}
	return b
}

func (tr *transcript) appendConditions(b []byte, m *galt.Manager, set []hla.Fed) (_ []byte, all bool) {
	all = true
	for _, c := range deadlock.Conditions(m, set) {
		tr.seen[fmt.Sprint(c.Name, " ", c.Holds)]++
		b, all = appendBit(b, c.Holds), all && c.Holds
	}
	return b, all
}

// appendDeadlocked gives deadlock.Deadlocked, for the two algorithms where a theorem says what it must be.
func (tr *transcript) appendDeadlocked(b []byte, m *galt.Manager, fourConditions bool) []byte {
	if m.Algorithm == (galt.NullMessage{}) {
		return append(b, strings.Repeat("?", len(m.Federates))...)
	}
	set, _ := deadlock.Deadlocked(m)
	tr.note("deadlock of all", len(set) == len(m.Federates))
	tr.note("deadlock of some", len(set) > 0 && len(set) < len(m.Federates))
	tr.note("four conditions and no deadlock", fourConditions && len(set) == 0)
	// The float64 after t is the first stamp that is later than t, and can wake an
	// NMRA from an edge of "later than t". Lean has no stamp so close.
	nextFloat := m.Algorithm.StoresGALT() && m.Window().Edge.Strict &&
		slices.ContainsFunc(m.Federates, func(f galt.Federate) bool { return f.Request == hla.NMRA })
	for i := range hla.Fed(len(m.Federates)) {
		if stuck := slices.Contains(set, i); !stuck && nextFloat {
			b = append(b, '?')
		} else {
			b = appendBit(b, stuck)
		}
	}
	return b
}

func leanBound(b spec.Bound) any {
	switch {
	case b == spec.Never:
		return "never"
	case b.Strict:
		return 2*ticks(b.Time) + 1
	}
	return 2 * ticks(b.Time)
}

func appendBit(b []byte, bit bool) []byte {
	if bit {
		return append(b, '1')
	}
	return append(b, '0')
}
