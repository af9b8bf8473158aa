package galt_test

import (
	"slices"
	"testing"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

func TestRemote(t *testing.T) {
	m := federation(galt.SlidingWindow{}, 1, 1)
	remote := galt.NewRemote(m, m)
	play(t, &remote, `
		A send 1 B 2, A NMR 10, B NMR 10, A TAR 11 -> InTimeAdvancingState, B gets m1@2, B at 2
		B queryLogicalTime, B queryGALT -> 2, unsupported
		B send 2 A 3, B send 3 A 9, B retract 3, B resign -> A gets m2@3, A at 3
		A NMR 10 -> A at 10
		C join, C enableTimeRegulation 2, C send 4 A 0 -> C regulates 10
		A TAR 11 -> A gets m4, A at 11`)
}

func TestPeers(t *testing.T) {
	peers := galt.NewPeers(federation(galt.NullMessage{}, 1, 1))
	play(t, &peers, `
		A send 1 B 2, A NMR 10, B NMR 10 -> B gets m1@2, B at 2
		B send 2 A 2, B retract 2 -> InvalidLogicalTime, unsupported
		B resign -> A at 10`)
}

// No null message guards a peer against itself, so its own message must not be overtaken by a grant.
func TestAPeerSendsToItself(t *testing.T) {
	peers := galt.NewPeers(federation(galt.NullMessage{}, 1, 9))
	play(t, &peers, "A send 1 A 2, A NMR 5, A grant -> A gets m1@2, A at 2")
}

func TestRemoteRaces(t *testing.T) {
	for name, story := range map[string]string{
		"a refused call goes no further, and an accepted one takes its time": `
			A TAR -1, A queryLITS, steps -> LogicalTimeAlreadyPassed, unsupported, []
			A modifyLookahead 4, A queryLookahead, steps -> 4, [A forward]
			B TARA 4 -> B at 4`,
		"a send made before regulation is known to have begun is in receive order": `
			C join, C enableTimeRegulation 1, C forward, C regulate, C send 1 A 5 -> C regulates 0
			A TAR 0 -> A gets m1, A at 0`,
		"resigning takes effect at once, and drops the callbacks in flight": `
			A TAR 0, A forward, A grant, steps, A resign, steps -> [A return], []`,
	} {
		t.Run(name, func(t *testing.T) {
			m := federation(galt.SlidingWindow{}, 1, 1)
			play(t, new(galt.NewRemote(m, m)), story)
		})
	}
}

func TestRemoteKeepsMessagesAtTheCentre(t *testing.T) {
	m := federation(galt.SlidingWindow{}, 1, 1)
	remote := galt.NewRemote(m, m)
	play(t, &remote, "A send 1 * 2, C join")
	if centre, local := m.Federates[1].Queue, remote.Local.Federates[1].Queue; len(centre) != 1 || len(local) != 0 || len(remote.Links) != 3 {
		t.Errorf("B has %v at the centre and %v locally, and there are %d links", centre, local, len(remote.Links))
	}
}

func TestPeersRefuseWhatNeedsACentre(t *testing.T) {
	peers := galt.NewPeers(federation(galt.NullMessage{}, 1, 1))
	for _, call := range []string{"C join", "A enableTimeRegulation 1", "A enableTimeConstrained", "A disableTimeConstrained", "A queryGALT", "A queryLITS"} {
		play(t, &peers, call+" -> unsupported")
	}
	play(t, &peers, "C TAR 1 -> FederateNotExecutionMember")
}

func TestPeersSendOnlyWhatIsNews(t *testing.T) {
	m := federation(galt.NullMessage{}, 1, 1, 1)
	play(t, m, "C disableTimeConstrained")
	peers := galt.NewPeers(m)
	expect := func(calls string, want ...spec.Time) {
		t.Helper()
		do(&peers, calls)
		var got times
		for i := range hla.Fed(3) {
			for _, c := range peers.To(i) {
				for _, letter := range c.InFlight {
					got = append(got, letter.Time)
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("after %s the stamps in flight are %v, want %v", calls, got, want)
		}
	}
	expect("A modifyLookahead 2", 2) // to B alone, for C is not constrained
	expect("A modifyLookahead 3", 3) // in place of the last
	expect("A send 1 B Z 9, A queryLookahead", 3, 9)
	expect("A modifyLookahead 4", 3, 9, 4)
	play(t, &peers, "B resign")
	if b := m.Federates[1]; len(b.Inbox)+len(b.Queue) > 0 {
		t.Errorf("a message was queued for a federate that had resigned: %+v", b)
	}
}

func TestAListeningPeerPromisesByWhatItHasHeard(t *testing.T) {
	peers := galt.NewPeers(federation(galt.NullMessage{}, 1, 1))
	do(&peers, "B TAR 4, A NMR 9, B arrive")
	if got := peers.GALT(1); got != spec.From(2) {
		t.Errorf("B's GALT is %v, want 2: A has heard only of 1", got)
	}
	play(t, &peers, "A arrive, steps -> [B arrive], B at 4")
}
