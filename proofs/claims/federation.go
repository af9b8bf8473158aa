package claims

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// The paper's lemmas and theorems say "all federates". Its abstract and its
// section 4 do not, so they are read as speaking of any set of waiting federates.
func federationClaims() List {
	neverDeadlocks := func() Statement {
		return Statement{
			Text: "under the window no federate is ever deadlocked", Theorem: "Federation.window_never_deadlocks",
			property: window(someWait, noneDeadlocked),
		}
	}
	list := List{{
		ID: "two-federates", Source: "2.3",
		Statement: Statement{
			Text: "two federates with lookahead 0.5 can deadlock the conventional algorithm", Theorem: "Federation.two_federates_deadlock",
			possible: true, property: &property{galt.Conventional{}, []system{paperPair}, allWait, noneDeadlocked},
		},
	}, {
		ID: "lemma-1", Source: "lemma 1",
		Statement: Statement{
			Text: "if all federates are deadlocked, their GALTs are equal", Theorem: "Federation.deadlock_galts_equal",
			property: conventional(allDeadlocked, func(v *view) string { return differ("GALT", v.GALT, v.waiting) }),
		},
	}, {
		ID: "lemma-2", Source: "lemma 2",
		Statement: Statement{
			Text: "if all federates are deadlocked, their output times are equal", refutation: "Federation.lemmas_2_and_3_fail",
			property: conventional(allDeadlocked, func(v *view) string { return differ("output time", v.Output, v.waiting) }),
		},
		Nearest: &Statement{
			Text: "those that wait in NMR or NMRA have equal output times", Theorem: "Federation.listeners_outputs_equal",
			property: conventional(func(v *view) bool { return len(v.listeners) > 1 },
				func(v *view) string { return differ("output time", v.Output, v.listeners) }),
		},
		Note: "the paper's least stamp that a federate can send is read as its output time; read as want plus lookahead, " +
			"it differs in a deadlock of two, such as NMR(5) and NMR(7)",
	}, {
		ID: "lemma-3", Source: "lemma 3",
		Statement: Statement{
			Text:       "if a federate is left waiting in TAR or TARA, some federate is granted",
			refutation: "Federation.lemmas_2_and_3_fail", property: conventional(leftInTAR, someRuns),
		},
		Nearest: &Statement{
			Text: "if at most one federate waits in NMR or NMRA, none is deadlocked", Theorem: "Federation.deadlock_needs_two_listeners",
			property: conventional(func(v *view) bool { return someWait(v) && len(v.listeners) < 2 }, noneDeadlocked),
		},
	}}
	for k, c := range conditions {
		list = append(list, Claim{
			ID: fmt.Sprint("theorem-", k+1), Source: fmt.Sprint("theorem ", k+1),
			Statement: Statement{
				Text: fmt.Sprintf("if all federates are deadlocked, %s holds", c.name), Theorem: "Federation.deadlock_implies_conditions",
				property: conventional(allDeadlocked, c.metByWaiting),
			},
			Note: c.note,
		})
	}
	const trueOfAll = "the paper does not say which federates it means here; if it means all of them, as its theorems do, the claim is true"
	exclusion := removal(0, "mutual-exclusion", &Statement{
		Text: "the whole federation never meets it: when all wait, some request can be granted", Theorem: "Federation.window_progress",
		property: window(allWait, someGrant),
	})
	exclusion.Note = trueOfAll
	nearest := neverDeadlocks()
	list = append(list, Claim{
		ID: "sufficiency", Source: "abstract",
		Statement: Statement{
			Text:       "waiting federates that meet the four conditions are deadlocked",
			refutation: "Federation.conditions_not_sufficient", property: sufficiency(func(*view, []hla.Fed) bool { return true }),
		},
		Nearest: &Statement{
			Text:    "they are if they wait only for each other, as is so of a whole federation",
			Theorem: "Federation.conditions_sufficient_if_closed", property: sufficiency(closed),
		},
		Note: trueOfAll,
	}, exclusion, removal(1, "hold-and-wait", &Statement{
		Text: "every chain of hold and wait ends: each set has a member that waits for no member", Theorem: "Federation.window_chains_end",
		property: window(someWait, chainsEnd),
	}), removal(2, "no-preemption", &nearest), removal(3, "circular-wait", nil),
		Claim{ID: "window-no-deadlock", Source: "title and 4", Statement: neverDeadlocks()})
	for i := range list {
		list[i].Basis, list[i].Source = Reconstructed, "Zhou, Fang, Xu and Wang 2008, "+list[i].Source
		list[i].Assumes = federationsAssumed
	}
	return list
}

const federationsAssumed = "every federate regulates and is constrained from time 0 on, nothing is retracted, and calls and callbacks take effect at once"

type condition struct {
	name string
	of   func(*galt.Manager, []hla.Fed) deadlock.Condition
	note string // on its theorem
}

const lostTheorem = "the text of theorems 1 and 2 is lost; they are taken to follow the abstract's order of conditions"

var conditions = [...]condition{
	{"mutual exclusion", deadlock.MutualExclusion, lostTheorem},
	{"hold and wait", deadlock.HoldAndWait, lostTheorem},
	{"no preemption", deadlock.NoPreemption, "a deadlock of only some can lack it until the others' grants are made (Federation.partial_deadlock_can_be_preempted)"},
	{"circular wait", deadlock.CircularWait, ""},
}

func (c condition) metByWaiting(v *view) string {
	if met := c.of(v.Manager, v.waiting); !met.Holds {
		return met.Why(hla.Names{})
	}
	return ""
}

// removal is the claim that the window removes a condition, and what is left of it, if it is false.
func removal(k int, id string, nearest *Statement) Claim {
	c := conditions[k]
	s := Statement{Text: "under the window no waiting federates meet " + c.name, property: window(someHeld, func(v *view) string {
		for set := range v.sets {
			// No preemption is idle where nobody is held back.
			if met := c.of(v.Manager, set); met.Holds && slices.ContainsFunc(set, v.held) {
				return fmt.Sprintf("%s holds of %s: %s", c.name, list(set), met.Why(hla.Names{}))
			}
		}
		return ""
	})}
	if nearest == nil {
		s.Theorem = "Federation.window_acyclic"
	} else {
		s.refutation = "Federation.window_keeps_three_conditions"
	}
	return Claim{ID: "window-" + id, Source: fmt.Sprintf("4 (%d)", k+1), Statement: s, Nearest: nearest}
}
