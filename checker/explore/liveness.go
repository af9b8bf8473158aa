package explore

import (
	"context"
	"math"
	"slices"
)

// A graph keeps the steps of the states in which some Eventually property
// does not hold.
type graph struct {
	goals    int
	vertices column[vertex]
	targets  column[uint32]
	classes  column[int8]
}

type vertex struct {
	firstEdge int
	unmet     uint64 // none in a state that was cut, of whose future nothing is known
}

// bytes includes what finding the components may take.
func (g *graph) bytes() int64 {
	if g == nil {
		return 0
	}
	return g.vertices.bytes()*5/2 + g.targets.bytes() + g.classes.bytes()
}

// add appends the states of a batch, and the steps of those that lack a goal.
func (g *graph) add(b *batch) {
	for i, goals := range b.goals {
		v := vertex{firstEdge: g.targets.len, unmet: ^goals & (1<<g.goals - 1)}
		g.vertices.add(v)
		end := len(b.numbers)
		if i+1 < len(b.firsts) {
			end = int(b.firsts[i+1])
		}
		for step := int(b.firsts[i]); v.unmet != 0 && step < end; step++ {
			g.targets.add(b.numbers[step])
			g.classes.add(b.classes[step])
		}
	}
}

func (g *graph) edges(v uint32) (from, to int) {
	if to = g.targets.len; int(v)+1 < g.vertices.len {
		to = g.vertices.at(int(v) + 1).firstEdge
	}
	return g.vertices.at(int(v)).firstEdge, to
}

// class gives the class of an edge as a set, which is empty for an unfair step.
func (g *graph) class(edge int) uint64 { return 1 << uint8(g.classes.at(edge)) }

func (g *graph) enabled(v uint32) (classes uint64) {
	for e, end := g.edges(v); e < end; e++ {
		classes |= g.class(e)
	}
	return classes
}

// A lasso is a fair run in which a goal never holds from some state on.
type lasso struct {
	goal  int
	state int
	loop  []int // indices of steps
}

// livelock returns the lasso whose state is nearest to the start, or nil.
func (g *graph) livelock(ctx context.Context) (best *lasso) {
	for goal := range g.goals {
		c := components{graph: g, goal: goal, rank: make([]uint32, g.vertices.len), entry: math.MaxUint32}
		for v := range uint32(g.vertices.len) {
			if c.waits(v) && c.rank[v] == 0 && !c.search(ctx, v) {
				return best
			}
		}
		if c.fair != nil && (best == nil || int(c.entry) < best.state) {
			best = &lasso{goal, int(c.entry), c.loop()}
		}
	}
	return best
}

// components finds the strongly connected components among the states that
// wait for a goal, by Tarjan's algorithm.
type components struct {
	*graph
	goal  int
	rank  []uint32 // 0 if unvisited, then the lowest depth in stack that it reaches, then finished
	stack []uint32
	calls []call

	fair  []uint32 // the fair component with the lowest state
	entry uint32   // that state
}

type call struct{ v, rank, edges uint32 }

const finished = math.MaxUint32

func (c *components) waits(v uint32) bool {
	return int(v) < c.vertices.len && c.vertices.at(int(v)).unmet>>c.goal&1 != 0
}

func (c *components) enter(v uint32) {
	c.stack = append(c.stack, v)
	c.rank[v] = uint32(len(c.stack))
	c.calls = append(c.calls, call{v: v, rank: c.rank[v]})
}

// search reports whether it ran to its end.
func (c *components) search(ctx context.Context, root uint32) bool {
	for c.enter(root); len(c.calls) > 0 && ctx.Err() == nil; {
		top := &c.calls[len(c.calls)-1]
		if first, end := c.edges(top.v); first+int(top.edges) < end {
			to := c.targets.at(first + int(top.edges))
			if c.waits(to) && c.rank[to] == 0 {
				c.enter(to) // and look at this edge again afterwards
				continue
			}
			if top.edges++; c.waits(to) {
				c.rank[top.v] = min(c.rank[top.v], c.rank[to])
			}
			continue
		}
		if c.rank[top.v] == top.rank {
			component := c.stack[top.rank-1:]
			c.judge(component)
			for _, v := range component {
				c.rank[v] = finished
			}
			c.stack = c.stack[:top.rank-1]
		}
		c.calls = c.calls[:len(c.calls)-1]
	}
	return len(c.calls) == 0
}

// judge keeps the component if a fair run can stay in it: if each class is
// either disabled in one of its states or taken on one of its edges. A state
// with no fair step is such a component by itself, since a run may stop there.
func (c *components) judge(component []uint32) {
	if slices.Min(component) > c.entry {
		return
	}
	owed := uint64(math.MaxUint64)
	for _, v := range component {
		owed &= c.enabled(v)
		for e, end := c.edges(v); e < end; e++ {
			// An unfinished state that the component reaches is in it.
			if to := c.targets.at(e); c.waits(to) && c.rank[to] != finished {
				owed &^= c.class(e)
			}
		}
	}
	if owed == 0 {
		c.fair, c.entry = slices.Clone(component), slices.Min(component)
	}
}

// loop goes from the entry to the nearest step that settles a class still
// owed, and so on, and then back.
func (c *components) loop() (steps []int) {
	slices.Sort(c.fair)
	at := c.entry
	for owed := c.enabled(at); owed != 0 || at != c.entry; {
		settles := func(e int) uint64 { return owed & (c.class(e) | ^c.enabled(c.targets.at(e))) }
		for _, e := range c.route(at, func(e int) bool { return settles(e) != 0 || owed == 0 && c.targets.at(e) == c.entry }) {
			first, _ := c.edges(at)
			steps, at, owed = append(steps, e-first), c.targets.at(e), owed&^settles(e)
		}
	}
	return steps
}

// route gives the edges of the shortest path in the fair component whose last edge is wanted.
func (c *components) route(from uint32, wanted func(edge int) bool) (edges []int) {
	type visit struct {
		v            uint32
		edge, before int
	}
	seen := make([]bool, len(c.fair))
	queue := []visit{{v: from}}
	for i := 0; ; i++ {
		for e, end := c.edges(queue[i].v); e < end; e++ {
			to := c.targets.at(e)
			j, inside := slices.BinarySearch(c.fair, to)
			if inside && wanted(e) {
				for edges = append(edges, e); i > 0; i = queue[i].before {
					edges = append(edges, queue[i].edge)
				}
				slices.Reverse(edges)
				return edges
			}
			if inside && !seen[j] {
				seen[j], queue = true, append(queue, visit{to, e, i})
			}
		}
	}
}
