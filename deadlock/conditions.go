package deadlock

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A Condition is one of the four, as it stands for a set of waiting federates.
type Condition struct {
	Name  string
	Holds bool

	// Edges witness a condition that holds: one from each member for mutual
	// exclusion, one between members for hold and wait, a cycle for circular wait.
	// Where no preemption fails, it is the edge whose output time Step raises.
	Edges []Edge
	// Free is a member that waits for nobody, where mutual exclusion fails.
	Free hla.Fed
	// Step raises an output time, where no preemption fails.
	Step galt.Step
}

const (
	mutualExclusion = "mutual exclusion"
	holdAndWait     = "hold and wait"
	noPreemption    = "no preemption"
	circularWait    = "circular wait"
)

// Conditions computes all four, in the paper's order.
func Conditions(m *galt.Manager, set []hla.Fed) [4]Condition {
	return [...]Condition{MutualExclusion(m, set), HoldAndWait(m, set), NoPreemption(m, set), CircularWait(m, set)}
}

// MutualExclusion holds if every member waits for some federate, member or not.
func MutualExclusion(m *galt.Manager, set []hla.Fed) Condition {
	g, c := NewGraph(m), Condition{Name: mutualExclusion, Holds: true}
	for _, i := range set {
		blockers := g.Blockers(i)
		if len(blockers) == 0 {
			return Condition{Name: mutualExclusion, Free: i}
		}
		c.Edges = append(c.Edges, g.Edge(i, blockers[0]))
	}
	return c
}

// HoldAndWait holds if some member waits for another member, which is waiting too.
func HoldAndWait(m *galt.Manager, set []hla.Fed) Condition {
	g := NewGraph(m)
	for _, j := range set {
		if e, held := g.heldBy(j, set); held && m.Federates[j].Waiting() {
			return Condition{Name: holdAndWait, Holds: true, Edges: []Edge{e}}
		}
	}
	return Condition{Name: holdAndWait}
}

// NoPreemption holds if no enabled step raises the output time of a federate,
// member or not, that some member waits for.
func NoPreemption(m *galt.Manager, set []hla.Fed) Condition {
	g := NewGraph(m)
	for _, s := range m.Steps(nil) {
		if e, held := g.heldBy(s.Fed, set); held {
			next := m.Clone()
			if next.Take(s, nil); e.Output.Less(next.Output(s.Fed)) {
				return Condition{Name: noPreemption, Edges: []Edge{e}, Step: s}
			}
		}
	}
	return Condition{Name: noPreemption, Holds: true}
}

// CircularWait holds if the wait-for graph on the members has a cycle.
func CircularWait(m *galt.Manager, set []hla.Fed) Condition {
	cycle := NewGraph(m).Cycle(set)
	return Condition{Name: circularWait, Holds: cycle != nil, Edges: cycle}
}

// heldBy finds a member that waits for j.
func (g Graph) heldBy(j hla.Fed, set []hla.Fed) (Edge, bool) {
	k := slices.IndexFunc(set, func(i hla.Fed) bool { return g.WaitsFor(i, j) })
	if k < 0 {
		return Edge{}, false
	}
	return g.Edge(set[k], j), true
}

// Why tells the witness in one line.
func (c Condition) Why(names hla.Names) string {
	switch {
	case c.Name == mutualExclusion && c.Holds:
		return "each needs time that another federate's output time still holds"
	case c.Name == mutualExclusion:
		return names.Fed(c.Free) + " waits for nobody"
	case c.Name == holdAndWait && c.Holds:
		return fmt.Sprintf("%s waits while it holds %s back", names.Fed(c.Edges[0].Holder), names.Fed(c.Edges[0].Waiter))
	case c.Name == holdAndWait:
		return "none of them holds another back"
	case c.Name == noPreemption && c.Holds:
		return "no step of the time manager raises an output time that holds them back"
	case c.Name == noPreemption:
		return fmt.Sprintf("the time manager's next %v for %s raises the output time that holds %s back",
			c.Step.Kind, names.Fed(c.Step.Fed), names.Fed(c.Edges[0].Waiter))
	case !c.Holds:
		return "the wait-for graph on them has no cycle"
	}
	text := names.Fed(c.Edges[0].Waiter) + " waits for " + names.Fed(c.Edges[0].Holder)
	for _, e := range c.Edges[1:] {
		text += ", which waits for " + names.Fed(e.Holder)
	}
	return text
}
