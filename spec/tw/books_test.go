package tw

import (
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/spec"
)

func TestAFiniteMonitorForgetsAMessageWhenNothingIsLeftOfIt(t *testing.T) {
	for _, lines := range []string{
		"undo A 1; cancel A 2; annihilate B 2",
		"undo A 1; annihilate B 2; cancel A 2",
		"cancel A 2; annihilate B 2; undo A 1",
		"execute B 2 4; undo A 1; cancel A 2; annihilate B 2; undo B 2",
	} {
		m := NewMonitor(1)
		m.Finite = true
		records := parse(sends + lines)
		for i, r := range records {
			observe(t, m, r)
			if last := i == len(records)-1; i >= 2 && m.Knows(2) == last || m.Exercised.Has(spec.TWAnnihilation) != last {
				t.Errorf("%s: after line %d, the message is known: %v", lines, i+1, m.Knows(2))
			}
		}
	}
}

func TestAFiniteMonitorSettlesAtOnceAtAnySize(t *testing.T) {
	m := NewMonitor(2 * smallRun)
	m.Finite = true
	observe(t, m, parse("send A 1 A 2; execute A 1 2")...)
	for rank := range int32(2 * smallRun) {
		observe(t, m, Record{Op: GVT, Rank: rank, Time: spec.Inf})
	}
	if m.Knows(1) {
		t.Error("GVT has passed a message, and it is still on the books")
	}
}

func TestOnlyARollbackCanBeConfirmed(t *testing.T) {
	for story, want := range map[string]bool{"gvt 1": false, "execute A 1 2": false, "execute A 1 2; undo A 1": true} {
		m := NewMonitor(1)
		observe(t, m, parse(story)...)
		if m.Confirm(0, 0); m.Exercised.Has(spec.TWRestore) != want {
			t.Errorf("%s: the restore is confirmed: %v", story, !want)
		}
	}
}

func TestACensusMatchesHalvesByAllThatTheyHold(t *testing.T) {
	for _, anti := range []Half{{From: 1}, {To: 1}, {Time: 1}, {Content: 1}} {
		if anti.Anti = true; (Ledger{}).Census([]Half{anti, {}}).Sum != 1 {
			t.Errorf("%+v annihilates another message", anti)
		}
	}
	var twins Ledger
	twins.Collect(Half{})
	if twins.Collect(Half{}); twins.Census(nil).Sum != 2 {
		t.Errorf("of two equal messages collected, the ledger holds %v", twins)
	}
}

func TestAnEventMayBeUndoneFromTheMiddleOfALongQueue(t *testing.T) {
	m := NewMonitor(1)
	for id := range ID(100) {
		observe(t, m, Record{Op: Execute, ID: id})
	}
	if got := cited(observe(t, m, parse("undo A 1; undo A 0; undo A 99")...)); strings.Count(got, "undo-order") != 2 || strings.Contains(got, "not-standing") {
		t.Errorf("got %s, want the first two out of order", got)
	}
}

func TestAnOpOfAKernelsOwnCanBePrinted(t *testing.T) {
	if got := Op(128).String() + ", " + Undo.String(); got != "op 128, undo" {
		t.Error(got)
	}
}
