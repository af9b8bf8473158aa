package explain

import (
	"fmt"
	"reflect"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
)

// A Trial is what one GALT algorithm would make of the requests with which a log ends.
type Trial struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// Decided is false if stored GALTs were still creeping when the trial gave up.
	Decided bool `json:"decided"`
	// Deadlocked lists those that it would never grant, whatever the others did.
	Deadlocked []string `json:"deadlocked"`
	// Cycle has each federate wait for the next, and the last for the first.
	Cycle []string `json:"cycle"`
	// Conditions are about the deadlocked federates or, with none, all that wait.
	Conditions []Condition `json:"conditions"`
}

// A Condition is one of the four conditions of deadlock.
type Condition struct {
	Name     string   `json:"name"`
	Holds    bool     `json:"holds"`
	Why      string   `json:"why"`
	Evidence []string `json:"evidence"`
}

func (e *ending) try(x *Explanation) {
	m := e.tried
	t := &Trial{Name: nameOf(m.Algorithm), Deadlocked: []string{}, Cycle: []string{}, Conditions: []Condition{}}
	x.Algorithm = t
	set, decided := deadlock.Deadlocked(m)
	// The conditions are about a manager that has done what it can: where that ends in no deadlock, short of granting.
	stuck := decided && len(set) > 0
	m.RestWith(nil, func(s galt.Step, _ spec.Bound) bool { return stuck || s.Kind == galt.Update })
	switch t.Decided = decided; {
	case stuck:
		t.Deadlocked, t.Summary = e.named(set), report.Some(e.named(set))+" would be deadlocked"
	case !decided:
		t.Summary = "stored GALTs would go on creeping, and " + report.Some(e.named(set)) + " would not be granted for a very long time, if ever"
	default:
		t.Summary, set = "nobody would be deadlocked", deadlock.Waiting(m)
	}
	t.Summary = fmt.Sprintf("With the %s algorithm %s.", t.Name, t.Summary)
	if len(set) == 0 {
		return
	}
	conditions := deadlock.Conditions(m, set)
	cycle := conditions[len(conditions)-1].Edges
	for _, c := range conditions {
		told := Condition{Name: c.Name, Holds: c.Holds, Why: c.Why(e.names), Evidence: []string{}}
		for _, edge := range c.Edges {
			told.Evidence = append(told.Evidence, edge.Text(e.names))
		}
		t.Conditions = append(t.Conditions, told)
	}
	for _, edge := range cycle {
		t.Cycle = append(t.Cycle, e.names.Fed(edge.Waiter))
	}
	e.draw(x, cycle)
}

// draw replaces the graph with the algorithm's own.
func (e *ending) draw(x *Explanation, cycle []deadlock.Edge) {
	g := deadlock.NewGraph(e.tried)
	x.graph = graph{names: e.names, labels: x.graph.labels}
	for _, i := range deadlock.Waiting(e.tried) {
		blockers := g.Blockers(i)
		for _, j := range blockers {
			x.graph.add(g.Edge(i, j))
		}
		if len(blockers) > 0 {
			x.graph.labels[i] = label{x.graph.labels[i].text, blocked}
		}
	}
	x.graph.embolden(cycle)
}

func nameOf(a galt.Algorithm) string {
	for _, name := range galt.Names() {
		if builtIn, _ := galt.Named(name); builtIn == a {
			return name
		}
	}
	return reflect.TypeOf(a).String()
}
