package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A graph is as much of the wait-for graph as can be drawn.
type graph struct {
	names    hla.Names
	labels   map[hla.Fed]label
	size     int             // how many edges it has
	first    []deadlock.Edge // of those, up to a tangle
	tightest []deadlock.Edge // each waiter's edge in the cycle, or else to the least output time
	cycle    []deadlock.Edge
}

// add takes each waiter's edges together.
func (g *graph) add(edge deadlock.Edge) {
	if g.size++; g.size <= tangle {
		g.first = append(g.first, edge)
	}
	if last := len(g.tightest) - 1; last < 0 || g.tightest[last].Waiter != edge.Waiter {
		g.tightest = append(g.tightest, edge)
	} else if edge.Output.Less(g.tightest[last].Output) {
		g.tightest[last] = edge
	}
}

// embolden comes after the edges.
func (g *graph) embolden(cycle []deadlock.Edge) {
	g.cycle = cycle
	for _, edge := range cycle {
		g.tightest[slices.IndexFunc(g.tightest, func(e deadlock.Edge) bool { return e.Waiter == edge.Waiter })] = edge
	}
}

// A label is what a federate is doing.
type label struct {
	text string
	Case
}

// tangle is the most edges that anybody can read. 500 federates may have 250,000.
const tangle = 60

// DOT gives the wait-for graph for Graphviz: the algorithm's, if one was tried.
// Roots are boxes, and the edges of a cycle are bold.
func (e *Explanation) DOT() string {
	g, title := &e.graph, []string{e.Summary}
	if e.Algorithm != nil {
		title[0] = e.Algorithm.Summary
	}
	edges := g.first
	if g.size > tangle {
		edges, title = g.tightest, append(title, fmt.Sprintf("Of %d edges, each federate's tightest is drawn.", g.size))
	}
	nodes := maps.Clone(g.labels)
	for _, edge := range edges {
		if _, ok := nodes[edge.Holder]; !ok {
			nodes[edge.Holder] = label{"running", Idle}
		}
	}
	var b strings.Builder
	fmt.Fprintf(&b, "digraph waits {\n\tlabel=%s;\n\trankdir=LR;\n", quote(title...))
	for _, i := range slices.Sorted(maps.Keys(nodes)) {
		l, shape := nodes[i], ""
		switch l.Case {
		case Idle:
			shape = ", shape=box, style=bold"
		case Owed:
			l.text, shape = l.text+", owed", ", shape=box, peripheries=2"
		case Unknown:
			l.text, shape = l.text+", cannot tell", ", shape=box, style=dashed"
		}
		fmt.Fprintf(&b, "\tf%d [label=%s%s];\n", i, quote(g.names.Fed(i), l.text), shape)
	}
	for _, edge := range edges {
		style := ""
		if slices.Contains(g.cycle, edge) {
			style = ", style=bold"
		}
		fmt.Fprintf(&b, "\tf%d -> f%d [label=%s%s];\n", edge.Waiter, edge.Holder, quote("may send "+edge.Output.String()), style)
	}
	return b.String() + "}\n"
}

// quote makes lines one DOT string. Graphviz would obey a backslash, and read "&lt;" as "<".
func quote(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(report.Printable(line))
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}
