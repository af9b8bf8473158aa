package hla_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/internal/story"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// watch gives a story to a monitor as it is written, with no help from package check.
func watch(order hla.Order, text string) (m *hla.Monitor, records []hla.Record, found []spec.Finding) {
	m = hla.NewMonitor(order)
	records, _ = story.Parse(text)
	for i := range records {
		found = append(found, m.Observe(&records[i])...)
	}
	return m, records, append(found, m.End()...)
}

// As in a pair, the good story breaks nothing and the bad one exactly the listed kinds.
var byOrder = map[hla.Order][]pair{
	hla.Serial: {
		{"a send is queued at once", "delivery/lost", sender + "A send m1 B 1, B TARA 1, {B receive m1 1/}, B grant 1"},
		{"and not for one who joins later", "delivery/unsent", "A send m1 B -, B join {/, B get m1}"},
		{"but for one who has just joined", "delivery/lost", "A join, B join, A send m1 B - {, B get m1/} |"},
		{"a message has its stamp", "delivery/stamp", sender + "A send m1 B 3 |" + ahead + "B TAR 5, B receive m1 {3/4}, B grant 5"},
		{"disabling constraint takes effect at once", "delivery/order-type", sender + "A send m1 B 1, B TARA 1, B unconstrain, B {get/receive} m1 1, B grant 1"},
		{"and so does disabling asynchronous delivery", "advancing/receive-order", sender + "B async, A send m1 B -, {B get m1, B sync/B sync, B get m1}"},
		{"GALT is judged as it stands", "query/galt", sender + "B GALT? {1/2}"},
		{"a regulator that is about to be told may already count", "query/galt", "B constrained, {A/B} regulate 1, B GALT? 1"},
		{"an anonymous message has its stamp", "delivery/stamp", sender + "A send m0 B 3 |" + ahead + "B TAR 5, B receive m0 {3/4}, B grant 5"},
		{"and is taken for the one of its order type", "delivery/unsent",
			sender + "A send m0 B 3, A send m0 B - |" + ahead + "B TAR 5, B get m0 3, B receive m0 3 {/, B get m0}, B grant 5"},
		{"a named one is not taken for its twin", "delivery/unsent", sender + "A send m1 B 1, A send m2 B 1, B TARA 1, B receive m2 1, {/B receive m2 1,} B receive m1 1, B grant 1"},
		{"each retraction is of its own message", "retraction/accepted", sender + "A send m1 B 1, A send m2 B 6, A retract m2, A retract m1 {!/}"},
		{"GALT is the least of the others", "query/galt", "A regulates 1, B regulates 3, C regulates 2, D regulates 4, A GALT? {2/3}"},
		{"whatever a lower floor has asked for", "query/galt", "A regulates 1, B regulates 2, C regulates 1, C TAR 9, A GALT? {2/3}"},
		{"a queued message holds an NMR's output down", "grant-safety/grant",
			both + "C constrained, A send m1 B 2, B NMR 9, A TAR 9, C TARA {3/4}, C grant {3/4}"},
		{"until it gives up constraint", "", both + "C constrained, A send m1 B 1, B NMRA 5, B receive m1 1, B unconstrain, A TAR 9, C TAR 4, C grant 4, B grant 5"},
		{"which also gives up what was delivered early", "", sender + "A send m1 B 5," + ahead + "B TAR 9, B receive m1 5, B unconstrain, C regulates 1, B grant 9"},
		{"regulation may wait for a request that was pending when it was asked", "progress/enable-owed",
			sender + "C constrained, C TAR 9, {B regulate 1, C resign/C resign, B regulate 1} |"},
		{"a late regulator respects the furthest past", "enabling/regulation",
			"A constrained, B constrained, C constrained, B TAR 5, B grant 5, D regulate 1, D regulating {5/2}"},
		{"a flush granted low is unsafe for what was granted before it", "grant-safety/grant",
			zero + "B NMR 4, A FQR 8, {/B grant 4,} A grant 4"},
		{"a queued message does not shorten a TAR", "progress/grant-owed", both + "B send m1 A 1, A TAR 5, B TAR 3 {, B grant 3/} |"},
		{"nor a TARA", "progress/grant-owed", both + "B send m1 A 1, A TARA 5, B TAR 3 {, B grant 3/} |"},
		{"a wait is reported once, and the next one again", "progress/grant-owed progress/grant-owed", "A TAR 1 {/||}, A grant 1, A TAR 2 {/|}, A grant 2 |"},
		{"a queued message shortens an NMR, and so what others are owed", "", both + "B send m1 A 1, A NMR 5, B TAR 3, A receive m1 1, A grant 1 |"},
		{"a retracted one does not hide the one behind it", "delivery/lost",
			sender + "A send m1 B 2, A send m2 B 3, A retract m1 |" + ahead + "B TAR 5, {B receive m2 3/}, B grant 5"},
		{"what a flush delivered is not the past", "", sender + "A send m1 B 5, B FQR 9, B receive m1 5, B grant 1"},
		{"a late regulator's own past does not count against it", "", "A constrained, A TAR 1, A grant 1, A regulate 0, A regulating 1"},
		{"giving up regulation gives up the floor", "", "A regulates 9, A unregulate, A regulates 1, A send m1 B 1"},
		{"giving up constraint gives up the promise", "", "B constrained, B TAR inf, B grant inf, B unconstrain, A regulates 1"},
	},
	hla.PerFederate: {
		{"a recall is due by the end", "retraction/not-requested",
			started + "A send m1 B 6, A retract m1, B FQR 9, B receive m1 6, B grant 1, B TAR {6/9}, B grant {6/9}"},
		{"unless its holder is not held back", "", started + "A send m1 B 6, A retract m1, B FQR 9, B receive m1 6, B grant 1, B unconstrain, B TAR 9, B grant 9"},
		{"the earliest send that arrived proves the losses after it", "delivery/lost",
			started + "A send m1 B 4, A send m2 B 4, A send m3 B 3, B TAR 5, B receive m3 3, B receive m1 4, {B receive m2 4/}, B grant 5"},
		{"whichever arrived first", "delivery/lost",
			started + "A send m1 B 3, A send m2 B 4, A send m3 B 4, B TAR 5, B receive m1 3, B receive m3 4, {B receive m2 4/}, B grant 5"},
		{"news that comes twice counts from the first time", "delivery/lost delivery/lost",
			started + "B send m1 A -, A get m1, A send m2 B 4, B send m3 A -, A get m3, A send m4 B 4, B TAR 5, {B receive m2 4, B receive m4 4/}, B grant 5"},
		{"a second spell of constraint has proofs of its own", "delivery/lost",
			started + "B unconstrain, B constrained, B send m1 A -, A get m1, A send m2 B 4, B TAR 5, {B receive m2 4/}, B grant 5"},
		{"receive order is right from a sender that does not regulate", "", "B constrained, B send m1 A -, A get m1, A send m2 B 4, B TAR 5, B get m2, B grant 5"},
		{"and for a message with no stamp", "", started + "B send m1 A -, A get m1, A send m2 B -, B TAR 5, B get m2, B grant 5"},
		{"a federate's own messages are not judged", "", "A regulates 1, A constrained, A send m1 A 4, A send m2 A 4, A TAR 5, A get m1, A grant 5"},
	},
	hla.Delayed: {
		{"asynchronous delivery may outlast its disabling, until rest", "advancing/receive-order", sender + "B async, A send m1 B -, B sync {,/|} B get m1"},
		{"timestamp order may outlast constraint, until the grant", "delivery/order-type",
			sender + "A send m1 B 1, B TARA 1, B unconstrain, {B receive m1 1, B grant 1/B grant 1, B receive m1 1}"},
		{"or until regulation begins", "delivery/order-type",
			sender + "A send m1 B 1, B regulate 1, B unconstrain, {B receive m1 1, B regulating 1/B regulating 1, B receive m1 1}"},
		{"asynchronous delivery has ended once constraint begins", "advancing/receive-order",
			"A join, B async, A send m1 B -, B sync, {B get m1, B constrained/B constrained, B get m1}"},
		{"a message on its way holds an NMR's output down", "grant-safety/grant",
			both + "C constrained, A send m1 B 2, B NMR 9, A TAR 9, C TARA {3/4}, C grant {3/4}"},
		{"an anonymous message may overtake one of the other order type", "",
			sender + "A send m0 B 1 | A send m0 B -, A send m0 B -, B TARA 1, B get m0, B receive m0 1, B get m0, B grant 1"},
		{"an anonymous message is taken for one that is due", "delivery/lost", "A regulates 1, A send m0 B 2, B join, A send m0 B 2 {, B get m0 2/} |"},
		{"but not for one that cannot come in timestamp order", "",
			"A regulates 1, A send m0 B 1, B join, B constrained, A send m0 B -, B TARA 1, B receive m0 1, B get m0, B grant 1 |"},
		{"a grant covers a send that is on its way", "delivery/lost", sender + "A send m1 B 3, A TAR 9, B TAR 5, {B receive m1 3/}, B grant 5"},
		{"GALT binds only towards a constrained asker", "query/galt", "A regulates 1, B {join/constrained}, B GALT? 9"},
		{"which may have heard of no regulator yet, or of one that has left", "", sender + "B GALT? -, A resign, B GALT? 1"},
	},
	hla.LockStep: {
		{"constraint is enabled once", illegal, "A constrained | A constrain {!/, A constraining 0} |"},
		{"a lookahead is not negative from the start", illegal, "A regulate -1 {!/, A regulating 0} |"},
		{"a lookahead of zero is reported exactly", "lookahead/reported", "A regulates 0 | A TAR 1, A grant 1 | A lookahead? {0/1e-16} |"},
		{"an increase that is refused is no decrease", refused, "A regulates 1 | A lookahead 2 {/!} |"},
		{"while regulation is pending a send may be refused", "", "A regulate 5, A send m1 B 1 !, A regulating 0 |"},
		{"order is judged against the latest stamp", "order/out-of-order", sender + "A send m1 B 2 | A send m2 B 3 | A send m3 B 4 |" + ahead +
			"B TAR 5, B receive m1 2, {B receive m2 3, B receive m3 4/B receive m3 4, B receive m2 3}, B grant 5 |"},
		{"a message reported lost is not blamed again when it comes", "delivery/lost", "A join, B join | A send m1 B - {/||}, B get m1 |"},
		{"a subscriber listed twice hides no other", "delivery/lost", "A join, B join, C join | A send m1 BBC -, B get m1 {, C get m1/} |"},
		{"one that joins meanwhile is owed nothing", "", "A join | B join, A send m1 B - |"},
		{"nor is the sender", "", "A join | A send m1 A - |"},
		{"though it is granted and resigns", "", "A regulates 1, A constrained | A send m1 A 1, A TAR 5, A grant 5, A resign |"},
		{"nobody is owed a grant that relies on a pending flush", "progress/grant-owed", both + "B TAR 3 | A FQR 8 {, A grant 4, B grant 3/} |"},
		{"a send beside the start of constraint arrives in either order type", "",
			"A regulates 1, B join | B constrain, B constraining 0, A send m1 B 1 | B TARA 1, B get m1, B grant 1 |"},
		{"resigning forgets what was queued", "", sender + "A send m1 B 1 | B resign | B join | B constrained | B TARA 1, B grant 1 |"},
		{"and what could be recalled", "", sender + "A send m1 B 6 | B FQR 9, B receive m1 6, B grant 1 | B resign | A retract m1 |"},
		{"a grant keeps the promise of an earlier one at its time", "enabling/regulation",
			"B constrained | B {TARA/TAR} 1, B grant 1 | B TARA 1, B grant 1 | A regulate 1, A regulating 0 |"},
		{"infinity and undefined are one answer", "", "B constrained | B GALT? inf | A regulates 1 | A TAR inf, A grant inf | B GALT? - |"},
		{"an unconstrained asker may be beyond its GALT", "", "A regulates 1, B join | B TAR 5, B grant 5 | B GALT? 1 | B GALT? 0 |"},
		{"asynchronous delivery may outlast its disabling only beside another call", "advancing/receive-order",
			sender + "A send m1 B - | B async, B get m1 | {A send m2 B -, B sync, B get m2/B sync | A send m2 B -, B get m2} |"},
		{"a flush stops at the least stamp that it delivered", "grant-time/flush",
			sender + "A send m1 B 3 | A send m2 B 4 |" + ahead + "B FQR 9, B receive m1 3, B receive m2 4, B grant {3/4} |"},
		{"and at its own time", "grant-time/flush", sender + "A send m1 B 7 |" + ahead + "B FQR 5, B receive m1 7, B grant {5/7} |"},
		{"an NMR that gives up constraint after a delivery is granted its time", "",
			sender + "A send m1 B 1 | B NMRA 5, B receive m1 1, B unconstrain, B grant 5 |"},
		{"a grant covers a send written above it", "delivery/lost", sender + "A send m1 B 3, A TAR 9, A grant 9, B TAR 5, {B receive m1 3/}, B grant 5 |"},
		{"though the receiver gives up constraint and gets it then", "delivery/lost",
			sender + "A send m1 B 3, A TAR 9, A grant 9, B TAR 5, {B receive m1 3, B grant 5, B unconstrain/B grant 5, B unconstrain, B get m1} |"},
		{"but not a new regulator's", "", sender + "A send m1 B 2, A retract m1, A resign, C regulates 1, C send m2 B 3, B TAR 5, B grant 5, B unconstrain, B get m2 |"},
		{"nor one that is retracted further down", "", sender +
			"B TAR 5, B grant 5, B unconstrain, A send m1 B 3, B get m1, A retract m1, A TAR 9, A grant 9, B recall m1 |"},
		{"a loss is reported once", "delivery/lost", sender + "B TAR 5, B grant 5, A send m1 {C/B} 3, A TAR 9, A grant 9 | B TAR 6, B grant 6 |"},
		{"also if its receiver gives up constraint", "delivery/lost", sender + "B TAR 5, B grant 5, B unconstrain, A send m1 {C/B} 3, A TAR 9, A grant 9 |"},
		{"so is each unsafe grant", "grant-safety/grant grant-safety/grant", "A regulates {5/1}, B constrained, C constrained |" +
			"B TARA 5, B grant 5, B async, C TARA 5, C grant 5 | B GALT? {5/1} | D constrained | B resign |"},
		{"and an unsafe constraint", "enabling/constraint", "A regulates {5/1} | B TAR 5, B grant 5 | B constrain, B constraining 5, B async |"},
		{"and a regulator that begins beside a grant", "enabling/regulation", "B constrained | B TAR 10, B grant 10, A regulate 1, A regulating {10/0} |"},
		{"and a wait, though the adapter waits too", "progress/grant-owed", "A TAR 1 {, A grant 1/} | wait |"},
		{"and a missing join", illegal, "A {join/absent}, A async, A sync |"},
		{"a second join changes nothing", illegal, "A regulates 1 | A join {!/} | A lookahead? 1 |"},
		{"a federate is where it was told that it is", "enabling/time-moved", "A constrain, A constraining {0/1} | A time? {0/1} |"},
		{"a flush out of order is judged by all that it delivered", "order/out-of-order order/out-of-order grant-time/flush",
			sender + "A send m1 B 2, A send m2 B 3, A send m3 B 4 |" + ahead +
				"B FQR 9, {B receive m1 2, B receive m2 3, B receive m3 4, B grant 2/B receive m3 4, B receive m1 2, B receive m2 3, B grant 3} |"},
		{"a send that lists no subscribers is owed to none", "query/lits grant-time/next-message delivery/lost",
			sender + "A send m1 {?/} B 3 |" + ahead + "B LITS? 21 | B NMR 5, B grant 5 |"},
		{"and may be in any queue", "query/lits", sender + "A send m1 {?/C} 3 | A send m2 C - | A resign | B LITS? 3 |"},
		{"anonymous messages are told apart by stamp and order type", "delivery/stamp",
			sender + "A send m0 B -, A send m0 B 2, A send m0 B 3 |" + ahead + "B TAR 5, B receive m0 2, B get m0, B receive m0 {3/4}, B grant 5 |"},
		{"and are never duplicates", "delivery/unsent", "A join, B join | A send m0 B -, B get m0 {/, B get m0} |"},
		{"GALT may be what it was before two grants", "", both + "A NMRA 7 | B GALT? 8, B send m1 A 1, A receive m1 1, A grant 1, A TARA 1, A grant 1 |"},
		{"an unconstrained regulator is not held back by GALT", "progress/enable-owed", sender + "B TAR 9 | C regulate 1 {, C regulating 0/} |"},
		{"constraint is owed at infinity when nobody regulates", "progress/enable-owed", "A TAR inf, A grant inf | A constrain {, A constraining inf/} |"},
		{"a missed recall is reported once", "retraction/not-requested",
			sender + "A send m1 B 6 | B FQR 9, B receive m1 6, B grant 1 | A retract m1 {, B recall m1/} ||"},
		{"a message that was sent in receive order cannot be retracted", "retraction/accepted", sender + "A send m1 B - | A send m2 B 6 | A retract {m2/m1} |"},
		{"LITS is no more than GALT", "query/lits", sender + "A send m1 B 5 | B LITS? {1/5} |"},
		{"no time is safe after infinity", "progress/enable-owed", "B constrained | B TAR {inf/5}, B grant {inf/5} | A regulate 1 |"},
		{"a constrained regulator may wait to pass the furthest request", "progress/enable-owed",
			sender + "C constrained | {C TAR 9 |/} B regulate 1 |"},
	},
}

func TestEachOrderOfRecords(t *testing.T) {
	for order, pairs := range byOrder {
		for _, p := range pairs {
			for side, want := range map[string]string{"$1": "", "$2": p.kinds} {
				_, _, found := watch(order, choice.ReplaceAllString(p.text, side))
				unmet := want
				for _, f := range found {
					kind := strings.TrimPrefix(f.Kind.String(), "hla.")
					if !strings.Contains(unmet, kind) {
						unmet += "?"
					}
					unmet = strings.Replace(unmet, kind, "", 1)
				}
				if strings.TrimSpace(unmet) != "" {
					t.Errorf("%v, %s: want %q, got %v", order, p.rule, want, found)
				}
			}
		}
	}
}

func TestFindingsSayWhyAndCiteTheLinesThatShowIt(t *testing.T) {
	const (
		regulates   = "A timeRegulationEnabled(0)"
		constrained = "B timeConstrainedEnabled(0)"
		queued      = sender + "A send m1 B 2 | A send m2 B 3 |" + ahead
	)
	for _, c := range []struct{ text, says, cites string }{
		{sender + "B TAR 5 | B NMR 6", "it is advancing", constrained + ", B TAR(5)"},
		{"A regulates 1 | A lookahead 3 | A send m1 B 2", "3 or later", "A modifyLookahead(3)"},
		{both + "A NMRA 5 | A send m1 B 2", "6 or later", "A timeConstrainedEnabled(0), A NMRA(5)"},
		{"A regulates 1 | A TAR 5, A grant 5 | A send m1 B 2", "6 or later", "A timeAdvanceGrant(5)"},
		{"A join | A time? 1", "but it is 0", "A join"},
		{queued + "B TAR 5, B receive m2 3, B receive m1 2", "after one stamped 3", "B receive(m2, 3), A send(m1, 2)"},
		{queued + "B NMR 5, B receive m1 2, B receive m2 3", "ends at 2", "B NMR(5), B receive(m1, 2)"},
		{queued + "B NMR 5, B receive m1 2, B grant 1", "next message is stamped 2", "B NMR(5), B receive(m1, 2)"},
		{sender + "B NMR 5, B grant 0", "no message with that stamp", "B NMR(5)"},
		{queued + "B TAR 2, B grant 2 |", "without m1", "A send(m1, 2), B TAR(2)"},
		{queued + "B TAR 2, B get m1", "in receive order", "B enableTimeConstrained, A send(m1, 2)"},
		{queued + "B LITS? 9 |", "LITS is 9", "A send(m1, 2)"},
		{sender + "B GALT? 9 |", "GALT is 9", regulates},
		{sender + "A send m1 B 2 | B TAR 5, B receive m1 2 |", "1 or later", regulates + ", " + constrained + ", B receive(m1, 2)"},
		{sender + "A send m1 B 1 | A retract m1", "above 1", "A send(m1, 1), " + regulates},
		{sender + "A send m1 B 6 | A retract m1 | B FQR 0, B receive m1 6, B grant 0 |", "no requestRetraction", "A retract(m1)"},
		{sender + "B TARA 1 |", "the others can only send 1 or later", "B TARA(1), " + regulates},
		{sender + "B FQR 5 |", "a flush never has to wait", "B FQR(5), " + regulates},
		{"A regulates 1 | B TAR 5 |", "it is not constrained", "B TAR(5)"},
		{"B constrained | B TAR 5 |", "no other federate regulates", "B TAR(5)"},
		{"A regulate 1 |", "waiting to regulate", "A enableTimeRegulation(1)"},
		{"A constrain |", "to be constrained", "A enableTimeConstrained"},
	} {
		m, records, found := watch(hla.LockStep, c.text)
		if len(found) == 0 {
			t.Errorf("%s: nothing is found", c.text)
			continue
		}
		var cites []string
		for _, e := range found[0].Evidence {
			r := &records[e.At.Line()-1]
			cites = append(cites, m.Names.Fed(r.Fed)+" "+m.Names.Call(r))
		}
		if got := strings.Join(cites, ", "); got != c.cites || !strings.Contains(found[0].Message, c.says) {
			t.Errorf("%s\nwant %q, citing %s\ngot %v, citing %s", c.text, c.says, c.cites, found[0], got)
		}
	}
}

// A law that is counted as exercised, and was not, is a vacuous pass.
func TestALawIsExercisedOnlyByRecordsThatCouldBreakIt(t *testing.T) {
	const delivered = sender + "A send m1 B 1 | B TARA 1, B receive m1 1"
	for _, c := range []struct {
		law             spec.Law
		does, doesNotDo string
	}{
		{spec.HLAPrecondition, "A join", "|"},
		{spec.HLALookahead, "A regulates 1, A send m1 B 1", "A send m1 B 1"},
		{spec.HLALookahead, "A regulates 1, A lookahead? 1", "A regulates 1"},
		{spec.HLAOrder, delivered, sender + "A send m1 B - | B TARA 1, B get m1"},
		{spec.HLADelivery, delivered, sender},
		{spec.HLADelivery, sender + "A send m1 B 1 | B TARA 1, B grant 1", sender + "A send m1 B 1 | B TARA 1"},
		{spec.HLAAdvancing, delivered, "A join, B join | A send m1 B -, B get m1"},
		{spec.HLAGrantTime, "A TAR 1, A grant 1", "A TAR 1"},
		{spec.HLAGrantSafety, sender + "B TARA 1, B grant 1 |", sender},
		{spec.HLAGrantSafety, delivered + "|", "B constrained | B TAR 1, B grant 1 |"},
		{spec.HLAGrantSafety, sender + "B FQR 5, B grant 1 |", "A regulates 1 | B TAR 5, B grant 5 |"},
		{spec.HLAEnabling, "A regulates 1", "A regulate 1"},
		{spec.HLAEnabling, "A constrained", "A constrain"},
		{spec.HLARetraction, "A retract m1 !", sender + "A send m1 B 5"},
		{spec.HLAQuery, "A time? 0", "A join"},
		{spec.HLAQuery, "A GALT? -", "A regulates 1, A lookahead? 1"},
		{spec.HLAProgress, "A TAR 1, A grant 1 |", "A join |"},
		{spec.HLAProgress, "A regulates 1 |", "A regulates 1"},
		{spec.HLAProgress, "A TAR 1 |", "A TAR 1"},
	} {
		for text, want := range map[string]bool{c.does: true, c.doesNotDo: false} {
			if m, _, _ := watch(hla.LockStep, text); m.Exercised.Has(c.law) != want {
				t.Errorf("%s: exercises %v is %v", text, c.law, !want)
			}
		}
	}
}

func TestADeepQueueLosesNothingFromItsMiddle(t *testing.T) {
	var sends, arrivals strings.Builder
	for k := range 100 {
		fmt.Fprintf(&sends, "A send m%d B -,", 1+k)
		fmt.Fprintf(&arrivals, "B get m%d,", 1+(k*7+3)%100)
	}
	if _, _, found := watch(hla.LockStep, "A join, B join |"+sends.String()+arrivals.String()+"|"); found != nil {
		t.Error(found)
	}
}

func TestNames(t *testing.T) {
	n := hla.Names{Feds: []string{"radar"}, IDs: []string{"", "ping"}}
	records, _ := story.Parse("A send m1 B -, A get m2, A recall m0")
	got := []string{n.Fed(0), n.Fed(1), n.Fed(25), n.Fed(26), n.ID(-1), n.Call(&records[1]), n.Call(&records[2]), n.Call(&records[3])}
	if got := strings.Join(got, " "); got != "radar B Z F27 m-1 send(ping) receive(m2) requestRetraction(a message)" {
		t.Error(got)
	}
}
