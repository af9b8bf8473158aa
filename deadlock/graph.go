// Package deadlock says who waits for whom in a federation, and whether they
// will wait for ever. It has the wait-for graph, the four conditions of Zhou,
// Fang, Xu and Wang, and deadlock itself. Deadlock is judged by behaviour and
// no condition mentions it, so how they are related is a real question.
package deadlock

import (
	"fmt"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Waiting lists the federates with a pending request or enable.
func Waiting(m *galt.Manager) []hla.Fed {
	var waiting []hla.Fed
	for i := range m.Federates {
		if m.Federates[i].Waiting() {
			waiting = append(waiting, hla.Fed(i))
		}
	}
	return waiting
}

// A Graph is the wait-for graph of one state, by the algorithm in use.
type Graph struct {
	need, output []spec.Bound
}

// NewGraph returns the wait-for graph of the manager as it stands.
func NewGraph(m *galt.Manager) Graph {
	var g Graph
	for i := range hla.Fed(len(m.Federates)) {
		g.need, g.output = append(g.need, m.Need(i)), append(g.output, m.Output(i))
	}
	return g
}

// WaitsFor reports whether j's output time keeps i's request from being granted.
func (g Graph) WaitsFor(i, j hla.Fed) bool { return i != j && g.output[j].Less(g.need[i]) }

// Blockers lists the federates that i waits for.
func (g Graph) Blockers(i hla.Fed) []hla.Fed {
	var blockers []hla.Fed
	for j := range hla.Fed(len(g.output)) {
		if g.WaitsFor(i, j) {
			blockers = append(blockers, j)
		}
	}
	return blockers
}

// An Edge says that Waiter waits for Holder, and why.
type Edge struct {
	Waiter, Holder hla.Fed
	Need           spec.Bound // the GALT that Waiter needs
	Output         spec.Bound // Holder's output time, which is less
}

// Edge describes the edge from i to j.
func (g Graph) Edge(i, j hla.Fed) Edge { return Edge{i, j, g.need[i], g.output[j]} }

// Text tells the edge in words.
func (e Edge) Text(names hla.Names) string {
	return fmt.Sprintf("%s needs a GALT of %v, but %s's output time is %v", names.Fed(e.Waiter), e.Need, names.Fed(e.Holder), e.Output)
}

// Cycle returns a cycle among the federates of set, or nil if there is none.
func (g Graph) Cycle(set []hla.Fed) []Edge {
	const unseen, open, closed = 0, 1, 2
	state := make([]uint8, len(g.output))
	var path []Edge
	var search func(i hla.Fed) bool
	search = func(i hla.Fed) bool {
		state[i] = open
		for _, j := range set {
			if state[j] != closed && g.WaitsFor(i, j) {
				if path = append(path, g.Edge(i, j)); state[j] == open || search(j) {
					return true
				}
				path = path[:len(path)-1]
			}
		}
		state[i] = closed
		return false
	}
	for _, i := range set {
		if state[i] == unseen && search(i) {
			for path[0].Waiter != path[len(path)-1].Holder {
				path = path[1:]
			}
			return path
		}
	}
	return nil
}
