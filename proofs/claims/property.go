package claims

import (
	"fmt"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A property says that wherever its hypothesis holds, so does its conclusion.
type property struct {
	algorithm  galt.Algorithm
	systems    []system
	hypothesis func(*view) bool
	// conclusion is empty if it holds, and otherwise says what is so instead.
	conclusion func(*view) string
}

func conventional(hypothesis func(*view) bool, conclusion func(*view) string) *property {
	return &property{galt.Conventional{}, smallFederations, hypothesis, conclusion}
}

func window(hypothesis func(*view) bool, conclusion func(*view) string) *property {
	return &property{galt.SlidingWindow{}, smallFederations, hypothesis, conclusion}
}

// A view is a state of the time manager, with what several properties ask of it.
type view struct {
	*galt.Manager
	graph                          deadlock.Graph
	waiting, listeners, deadlocked []hla.Fed
}

func newView(m *galt.Manager) *view {
	v := &view{Manager: m, graph: deadlock.NewGraph(m), waiting: deadlock.Waiting(m)}
	v.deadlocked, _ = deadlock.Deadlocked(m) // only null messages leave it undecided
	v.listeners = slices.DeleteFunc(slices.Clone(v.waiting), func(i hla.Fed) bool { return !m.Federates[i].Listening() })
	return v
}

// sets yields each set of waiting federates but the empty one. It reuses the slice.
func (v *view) sets(yield func([]hla.Fed) bool) {
	set := make([]hla.Fed, 0, len(v.waiting))
	for members := 1; members < 1<<len(v.waiting); members++ {
		set = set[:0]
		for k, i := range v.waiting {
			if members>>k&1 == 1 {
				set = append(set, i)
			}
		}
		if !yield(set) {
			return
		}
	}
}

func (v *view) held(i hla.Fed) bool { return v.GALT(i).Less(v.Need(i)) }

func someWait(v *view) bool      { return len(v.waiting) > 0 }
func someHeld(v *view) bool      { return slices.ContainsFunc(v.waiting, v.held) }
func allWait(v *view) bool       { return len(v.waiting) == len(v.Federates) }
func allDeadlocked(v *view) bool { return len(v.deadlocked) == len(v.Federates) }

// leftInTAR holds if a TAR or TARA is pending though the time manager has nothing left to do.
func leftInTAR(v *view) bool {
	return len(v.Steps(nil)) == 0 && slices.ContainsFunc(v.waiting, func(i hla.Fed) bool {
		return v.Federates[i].Request == hla.TAR || v.Federates[i].Request == hla.TARA
	})
}

func noneDeadlocked(v *view) string {
	if len(v.deadlocked) == 0 {
		return ""
	}
	return list(v.deadlocked) + " are deadlocked"
}

func someRuns(v *view) string {
	if !allWait(v) {
		return ""
	}
	return list(v.waiting) + " all wait, and the time manager has nothing left to do"
}

func someGrant(v *view) string {
	if slices.ContainsFunc(v.Steps(nil), func(s galt.Step) bool { return s.Kind == galt.Grant }) {
		return ""
	}
	return "no request can be granted"
}

func chainsEnd(v *view) string {
	for set := range v.sets {
		if !slices.ContainsFunc(set, func(i hla.Fed) bool {
			return !slices.ContainsFunc(set, func(j hla.Fed) bool { return v.graph.WaitsFor(i, j) })
		}) {
			return "each of " + list(set) + " waits for another"
		}
	}
	return ""
}

// differ tells of two federates of the set whose bounds are not equal.
func differ(what string, of func(hla.Fed) spec.Bound, set []hla.Fed) string {
	for _, i := range set {
		if a, b := of(set[0]), of(i); a.Less(b) || b.Less(a) {
			return fmt.Sprintf("%s's %s is %v, and %s's is %v", list(set[:1]), what, a, hla.Names{}.Fed(i), b)
		}
	}
	return ""
}

// sufficiency says that the sets of a kind are deadlocked if they meet the four conditions.
func sufficiency(kind func(*view, []hla.Fed) bool) *property {
	meets := func(v *view, set []hla.Fed) bool {
		return v.graph.Cycle(set) != nil && kind(v, set) &&
			!slices.ContainsFunc(conditions[:], func(c condition) bool { return !c.of(v.Manager, set).Holds })
	}
	first := func(v *view, wanted func([]hla.Fed) bool) []hla.Fed {
		for set := range v.sets {
			if wanted(set) && meets(v, set) {
				return set
			}
		}
		return nil
	}
	return conventional(func(v *view) bool { return first(v, func([]hla.Fed) bool { return true }) != nil }, func(v *view) string {
		free := func(i hla.Fed) bool { return !slices.Contains(v.deadlocked, i) }
		set := first(v, func(set []hla.Fed) bool { return slices.ContainsFunc(set, free) })
		if set == nil {
			return ""
		}
		return fmt.Sprintf("%s meet all four conditions, yet %s can still be granted", list(set), hla.Names{}.Fed(set[slices.IndexFunc(set, free)]))
	})
}

// closed reports whether the members wait only for each other.
func closed(v *view, set []hla.Fed) bool {
	outsider := func(j hla.Fed) bool { return !slices.Contains(set, j) }
	return !slices.ContainsFunc(set, func(i hla.Fed) bool { return slices.ContainsFunc(v.graph.Blockers(i), outsider) })
}

// list gives "A", "A and B" or "A, B and C".
func list(set []hla.Fed) string {
	var names []string
	for _, i := range set {
		names = append(names, hla.Names{}.Fed(i))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}
