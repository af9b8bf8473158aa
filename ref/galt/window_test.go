package galt_test

import (
	"testing"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
)

var from, after = spec.From, spec.After

func TestOutputTimes(t *testing.T) {
	for _, c := range []struct {
		lookahead                         spec.Time
		calls                             string
		window, conventional, nullMessage spec.Bound // of A
	}{
		{1, "A TAR 5", from(6), from(6), from(6)},
		{1, "A NMR 5", from(6), from(1), from(2)},
		{1, "A NMRA 5", from(6), from(1), from(2)},
		{1, "B TAR 8, A NMR 5", from(6), from(6), from(6)},
		{1, "B send 1 A 3, B TAR 8, A NMR 5", from(4), from(4), from(4)},
		{1, "A disableTimeConstrained, A NMR 5", from(6), from(6), from(6)},
		{1, "A FQR 5", from(1), from(1), from(1)},
		{1, "A disableTimeRegulation, A NMR 5", spec.Never, spec.Never, spec.Never},
		{0, "A NMR 5", after(5), from(0), after(0)},
		{0, "B TAR 2, A NMRA 5", from(5), after(2), after(2)},
	} {
		for a, want := range map[galt.Algorithm]spec.Bound{galt.SlidingWindow{}: c.window, galt.Conventional{}: c.conventional, galt.NullMessage{}: c.nullMessage} {
			m := federation(a, c.lookahead, c.lookahead)
			if do(m, c.calls); m.Output(0) != want {
				t.Errorf("%T, lookahead %v, %s: the output time is %v, want %v", a, c.lookahead, c.calls, m.Output(0), want)
			}
		}
	}
}

func TestTheWindowRunsFromTheLeastWantToTheLeastOutputTime(t *testing.T) {
	for calls, want := range map[string]galt.Window{
		"A TAR 5, B TAR 3":                           {From: 3, Edge: from(4), Holder: 1, Beyond: from(6)},
		"A TAR 5, B TAR 3, B grant, C join":          {From: 3, Edge: from(4), Holder: 1, Beyond: from(6)},
		"A TAR 5, B TAR 3, B disableTimeRegulation":  {From: 3, Edge: from(6), Holder: 0, Beyond: spec.Never},
		"A TAR 5, B TAR 3, B disableTimeConstrained": {From: 3, Edge: from(4), Holder: 1, Beyond: from(6)},
		"A resign, B resign":                         {From: spec.Inf, Edge: spec.Never, Holder: -1, Beyond: spec.Never},
	} {
		m := federation(galt.SlidingWindow{}, 1, 1)
		if do(m, calls); m.Window() != want {
			t.Errorf("%s: the window is %+v, want %+v", calls, m.Window(), want)
		}
	}
}

func TestNeeds(t *testing.T) {
	const late = "A disableTimeRegulation, B TAR 3, B grant"
	nothing := from(-spec.Inf)
	for calls, want := range map[string]spec.Bound{
		"A TAR 5":                           after(5),
		"A TARA 5":                          from(5),
		"B send 1 A 2, A NMR 5":             after(2),
		"A FQR 5":                           nothing,
		"A disableTimeConstrained, A TAR 5": nothing,
		"A disableTimeConstrained, A TAR 5, A grant, A enableTimeConstrained": from(5),
		late:                                nothing,
		late + ", A enableTimeRegulation 4": nothing,
		late + ", A enableTimeRegulation 1": from(3),
	} {
		m := federation(galt.SlidingWindow{}, 1, 1)
		if do(m, calls); m.Need(0) != want {
			t.Errorf("%s: A needs %v, want %v", calls, m.Need(0), want)
		}
	}
}

// What is kept beyond its use makes a model checker's states differ.
func TestAFederateKeepsNothingThatItCannotUse(t *testing.T) {
	for calls, a := range map[string]galt.Algorithm{
		"A NMR 5":                                 galt.SlidingWindow{},
		"A NMR 5, B TAR 9, A grant":               galt.Conventional{},
		"A disableTimeRegulation, A NMR 5":        galt.Conventional{},
		"A send 0 B 5":                            galt.SlidingWindow{},
		"A send 1 B 5, A TAR 5, B TAR 5, A grant": galt.SlidingWindow{},
	} {
		m := federation(a, 1, 1)
		if do(m, calls); m.Federates[0].GALT != (spec.Bound{}) || len(m.Federates[0].Sent) > 0 {
			t.Errorf("%s: A is %+v", calls, m.Federates[0])
		}
	}
}
