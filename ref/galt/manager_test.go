package galt_test

import (
	"testing"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

type times = []spec.Time

var stories = []struct {
	name       string
	algorithm  string
	lookaheads times
	story      string
}{
	{"TAR waits at GALT and TARA does not", "", times{1, 1}, `
		A TARA 1 -> A at 1
		A TAR 1
		B TAR 0.5 -> A at 1, B at 0.5`},
	{"TAR delivers in order, up to its time", "", times{1, 1}, `
		B send 1 A 3, B send 2 A 2, B send 3 A 4, B send 4 A 1
		A TAR 3
		B TAR 9 -> A gets m4@1, A gets m2@2, A gets m1@3, A at 3`},
	{"NMR ends at the next stamp, with all that have it", "", times{1, 1}, `
		A NMR 9
		B send 1 A 2, B send 2 A 2, B send 3 A 3, B TARA 1 -> B at 1
		B TAR 2 -> A gets m1@2, A gets m2@2, A at 2, B at 2`},
	{"a flush is granted the least of its time, GALT and its stamps", "", times{2, 2}, `
		A FQR 1 -> A at 1
		B send 1 A 7, A FQR 9 -> A gets m1@7, A at 2
		B send 2 A 3, B TAR 8
		A FQR 9 -> A gets m2@3, A at 3`},
	{"a flush is served before those it could harm", "", times{0, 0}, `
		B NMR 4, A FQR 8 -> A at 4
		A send 1 B 4, A TAR 5 -> B gets m1@4, B at 4`},
	{"zero lookahead is strict after TAR, through later grants at that time", "", times{0}, `
		A TARA 1 -> A at 1
		A send 1 A 1, A TAR 1 -> A gets m1@1, A at 1
		A TARA 1 -> A at 1
		A send 2 A 1 -> InvalidLogicalTime`},
	{"a request raises the floor, and an earlier grant lowers it again", "", times{1, 1}, `
		A NMR 5, A send 1 B 5 -> InvalidLogicalTime
		B send 2 A 1, B TAR 3 -> A gets m2@1, A at 1
		A send 3 B 2`},
	{"lookahead rises at once and falls gradually", "", times{1}, `
		A modifyLookahead 4, A queryLookahead -> 4
		A modifyLookahead 1, A queryLookahead, A TAR 2 -> 4, A at 2
		A queryLookahead, A send 1 B 3.5 -> 2, InvalidLogicalTime
		A TAR 5 -> A at 5
		A queryLookahead, A queryLogicalTime -> 1, 5`},
	{"GALT counts the asker's own influence", "", times{0.5, 0.5}, `
		A queryGALT -> 0.5
		B NMR 7, A queryGALT, A queryLITS -> 1, 1
		B disableTimeRegulation, A queryGALT, A queryLITS -> undefined, undefined`},
	{"LITS counts the queue, and a strict bound is the next float", "", times{1, 0}, `
		B send 1 A 0.25, B TAR 0.5 -> B at 0.5
		A queryGALT, A queryLITS -> 0.5000000000000001, 0.25
		B resign, A queryGALT, A queryLITS -> undefined, 0.25
		A NMR 9 -> A gets m1@0.25, A at 0.25`},
	{"receive order waits for an advance or for asynchronous delivery", "", times{1, 1}, `
		A send 1 B
		B TAR 5 -> B gets m1
		B send 2 A
		A enableAsynchronousDelivery -> A gets m2
		A disableAsynchronousDelivery, B disableTimeRegulation, B send 3 A 7
		A TAR 0 -> A gets m3, A at 0`},
	{"giving up constraint turns the queue into receive order", "", times{1, 1}, `
		A send 1 B 8, B NMR 9
		B disableTimeConstrained -> B gets m1, B at 9
		A send 2 B 1 -> B gets m2
		B FQR 12 -> B at 12`},
	{"a message goes once to each subscriber that has joined", "", times{1, 1, 1}, `
		A send 1 B B D 1, A send 2 * 1, D join, A resign
		B FQR 0, C FQR 0 -> B gets m1@1, B gets m2@1, B at 0, C gets m2@1, C at 0`},
	{"late constraint waits for GALT", "", times{1}, `
		B join, B TAR 5 -> B at 5
		B enableTimeConstrained
		A TAR 4 -> A at 4, B constrained 5`},
	{"a late regulator is moved only if it must be", "", times{1}, `
		A TAR 5 -> A at 5
		B join, B enableTimeRegulation 6 -> B regulates 0
		C join, C enableTimeConstrained -> C constrained 0
		B send 1 C 6, A TAR 8, B TAR 8 -> A at 8, B at 8
		C enableTimeRegulation 1 -> C gets m1@6, C regulates 8`},
	{"a late regulator respects its own past", "", times{0}, `
		A disableTimeRegulation, A TAR 1 -> A at 1
		A enableTimeRegulation 0 -> A regulates 1.0000000000000002`},
	{"no time is safe after infinity", "", times{1}, `
		A TAR inf -> A at inf
		B join, B enableTimeRegulation 1
		A resign -> B regulates 0`},
	{"retraction drops what is queued and recalls what is not", "", times{1, 1, 1}, `
		A send 1 B C 5, A send 2 B 1, B FQR 0 -> B gets m2@1, B gets m1@5, B at 0
		A retract 2, B retract 1, A retract 0 -> MessageCanNoLongerBeRetracted, MessageCanNoLongerBeRetracted, InvalidMessageRetractionHandle
		A retract 1, A retract 1, C FQR 0 -> MessageCanNoLongerBeRetracted, B retracts m1, C at 0
		A send 3 B 5, A TAR 4, A retract 3 -> MessageCanNoLongerBeRetracted`},
	{"retraction reaches into receive order, and not to a federate that joined again", "", times{1, 1}, `
		A send 1 B 5, A send 2 B 6, A send 3 B 7, B disableTimeConstrained, A retract 2 -> B gets m1, B gets m3
		B resign, B join, A retract 1`},
	{"a message to everybody is not for its sender", "", times{1, 1}, `
		A send 1 * 1, A FQR 0, B FQR 0 -> A at 0, B gets m1@1, B at 0`},
	{"a subscriber that has not joined does not stop the rest", "", times{1, 1, 1}, `
		B resign, A send 1 B C 1, A send 2 C C 2, C FQR 0 -> C gets m1@1, C gets m2@2, C at 0`},
	{"only a regulator's stamps are held to a floor, and only its messages can be retracted", "", times{1, 1}, `
		A disableTimeRegulation, A send 1 B -1, A send 2 B 9, A enableTimeRegulation 1 -> A regulates 0
		A retract 2, B TAR 0 -> MessageCanNoLongerBeRetracted, B gets m1, B gets m2, B at 0`},
	{"a request for retraction does not bring receive-order messages with it", "", times{1, 1}, `
		A send 1 B 5, B FQR 0 -> B gets m1@5, B at 0
		A send 2 B, A retract 1 -> B retracts m1`},
	{"a late regulator that stays where it is receives nothing", "", times{0, 0}, `
		A disableTimeRegulation, B send 1 A 0, A enableTimeRegulation 1 -> A regulates 0`},
	{"a listener's reply bounds only an asker that can send to it", "", times{1, 1, 1}, `
		C resign, B TAR 7, A queryGALT -> 8
		A disableTimeRegulation -> B at 7
		B NMR 9, A queryGALT -> 10, B at 9
		A enableTimeRegulation 1, B disableTimeConstrained -> A regulates 0
		B NMR 20, A queryGALT -> 21, B at 20`},
	{"LITS is GALT if that is below the queue", "", times{1, 1}, `
		B send 1 A 5, A queryLITS -> 1`},
	{"no kind of advance may follow another", "", times{1, 1}, `
		A TAR 5, A TARA 6, A NMRA 6, A FQR 6 -> InTimeAdvancingState, InTimeAdvancingState, InTimeAdvancingState`},
	{"regulation that is pending is not on", "", times{}, `
		A join, A enableTimeRegulation 1, A disableTimeRegulation -> TimeRegulationIsNotEnabled, A regulates 0`},
	{"refusals", "", times{1, 1}, `
		C TAR 1, A join -> FederateNotExecutionMember, FederateAlreadyExecutionMember
		A enableTimeRegulation 1, A enableTimeConstrained -> TimeRegulationAlreadyEnabled, TimeConstrainedAlreadyEnabled
		A TAR -1, A modifyLookahead -1, A timeAdvanceGrant -> LogicalTimeAlreadyPassed, InvalidLookahead, RTIinternalError
		A TAR 5, A NMR 6, A modifyLookahead 2, A queryLookahead -> InTimeAdvancingState, InTimeAdvancingState, 1
		A disableAsynchronousDelivery, A enableAsynchronousDelivery, A enableAsynchronousDelivery -> AsynchronousDeliveryAlreadyDisabled, AsynchronousDeliveryAlreadyEnabled
		C join, C disableTimeRegulation, C queryLookahead, C retract 1 -> TimeRegulationIsNotEnabled, TimeRegulationIsNotEnabled, TimeRegulationIsNotEnabled
		C disableTimeConstrained, C enableTimeRegulation -1 -> TimeConstrainedIsNotEnabled, InvalidLookahead
		C TAR 3, C enableTimeRegulation 1, C enableTimeConstrained -> InTimeAdvancingState, InTimeAdvancingState, C at 3
		C enableTimeConstrained, C enableTimeConstrained, C TAR 4 -> RequestForTimeConstrainedPending, RequestForTimeConstrainedPending
		C enableTimeRegulation 1, C enableTimeRegulation 1, C TAR 4 -> RequestForTimeRegulationPending, RequestForTimeRegulationPending, C regulates 3`},

	{"the paper's deadlock", "conventional", times{0.5, 0.5}, `
		A NMR 5, B NMR 7
		A queryGALT, B queryGALT -> 0.5, 0.5`},
	{"one listener alone follows the others", "conventional", times{1, 1}, `
		A NMR 5, B TAR 3 -> B at 3`},
	{"a stored GALT falls as well as rises", "conventional", times{1, 3}, `
		B TAR 2, A NMR 9, steps -> [B grant], B at 2
		C join, C enableTimeRegulation 3, C regulate, steps -> C regulates 0, [A update]
		C resign, steps -> [A update]`},
	{"only a listener has a stored GALT to update", "conventional", times{1, 1}, `
		A TAR 5, steps -> []`},
	{"and only if the algorithm reads it", "window", times{1, 1}, `
		A NMR 5, steps -> []`},
	{"null messages creep out of it", "null-message", times{0.5, 0.5}, `
		A NMR 5, B NMR 7 -> A at 5`},
	{"but not with zero lookaheads", "null-message", times{0, 0}, `
		A NMR 5, B NMR 7`},
	{"the window slides out of both", "window", times{0, 0}, `
		A NMR 5, B NMR 7 -> A at 5
		A NMRA 7 -> A at 7
		A TAR 7 -> A at 7, B at 7`},
}

func TestStories(t *testing.T) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			a, err := galt.Named(s.algorithm)
			if err != nil {
				t.Fatal(err)
			}
			play(t, federation(a, s.lookaheads...), s.story)
		})
	}
}

// timid promises no more than that nothing is sent before time began.
type timid struct{ galt.SlidingWindow }

func (timid) Output(*galt.Federate) spec.Bound { return spec.From(0) }

func TestALowGALTTakesNobodyBack(t *testing.T) {
	m := federation(galt.SlidingWindow{}, 1, 1, 1)
	play(t, m, "C disableTimeConstrained, A TAR 5, B TAR 5, C TAR 5 -> A at 5, B at 5, C at 5")
	m.Algorithm = timid{}
	play(t, m, `
		A queryGALT, C queryGALT, A FQR 9 -> 5.000000000000001, 0, A at 5
		D join, D enableTimeConstrained -> D constrained 0
		D enableTimeRegulation 1`) // it must be moved to 5, and so waits for GALT

	do(m, "E join, E enableTimeRegulation 1, E enableTimeConstrained")
	if callbacks, _ := m.Rest(nil); len(callbacks) != 1 || show(callbacks[0]) != "E regulates 5" {
		t.Errorf("once E is moved its constraint must wait too, but got %v", callbacks)
	}
}

func TestNoFederateHasANegativeNumber(t *testing.T) {
	m, r := federation(galt.SlidingWindow{}, 1), hla.Record{Op: hla.Join, Fed: -1}
	m.Follow(&r)
	if m.Call(&r); r.Error != "RTIinternalError" {
		t.Errorf("joining gave %q", r.Error)
	}
}

func TestNamed(t *testing.T) {
	for _, name := range galt.Names() {
		if _, err := galt.Named(name); err != nil {
			t.Error(err)
		}
	}
	if _, err := galt.Named("optimistic"); err == nil {
		t.Error("an unknown name was accepted")
	}
}
