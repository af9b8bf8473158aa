package federation_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/spec"
)

type (
	scenario = federation.Scenario
	feds     = []federation.Federate
)

func fed(lookahead spec.Time, script ...string) federation.Federate {
	return federation.Federate{Lookahead: &lookahead, Script: script}
}

func open(horizon spec.Time, calls string, lookaheads ...spec.Time) scenario {
	s := scenario{Open: &federation.Open{Calls: strings.Split(calls, ","), Horizon: horizon}}
	for _, l := range lookaheads {
		s.Federates = append(s.Federates, fed(l))
	}
	return s
}

func with(s scenario, change func(*scenario)) scenario {
	change(&s)
	return s
}

func on(network, algorithm string, s scenario) scenario {
	s.Network, s.Algorithm = network, algorithm
	return s
}

var twoFederates = scenario{Federates: feds{fed(0.5, "NMR 5"), fed(0.5, "NMR 7")}}

func run(t *testing.T, s scenario, seed uint64) string {
	t.Helper()
	var log bytes.Buffer
	if err := s.Run(&log, choice.Seed(seed)); err != nil {
		t.Fatal(err)
	}
	return log.String()
}

func TestScriptsAsPeopleTypeThem(t *testing.T) {
	for want, spellings := range map[string][]string{
		`"nextMessageRequest","fed":"A","time":5}`:            {"NMR 5", "nmr(5)", " Nmr5 ", "next message request 5.0", "next_event_request 5e0", "NMR +5", "NMR + 5"},
		`"timeAdvanceRequestAvailable","fed":"A","time":0.5}`: {"TARA 0.5", "tara.5", "Time Advance Request Available (0.5)"},
		`"timeAdvanceRequest","fed":"A","time":"inf"}`:        {"TAR inf", "tar Infinity", "TAR .inf"},
		`"timeAdvanceRequest","fed":"A","time":0}`:            {"TAR -0"},
		`"id":"m1","to":["B"],"time":3}`:                      {"send B 3", "SEND b@3", "send(B, 3)", "send all 3", "send next +3", "meanwhile send B 3", "send to B at 3"},
		`"id":"m1","to":["B"]}`:                               {"send B"},
		`"modifyLookahead","fed":"A","lookahead":2}`:          {"lookahead 2", "modify-lookahead 2"},
		`"queryGALT","fed":"A"`:                               {"query GALT", "queryLBTS()"},
		`"disableTimeConstrained","fed":"A"}`:                 {"disable constraint", "disable time constrained"},
	} {
		for _, text := range spellings {
			if log := run(t, scenario{Federates: feds{fed(1, text), fed(1)}}, 1); !strings.Contains(log, want) {
				t.Errorf("%q gave no %s in\n%s", text, want, log)
			}
		}
	}
}

func TestValidate(t *testing.T) {
	script := func(lines ...string) scenario { return scenario{Federates: feds{fed(1, lines...), fed(1)}} }
	first := func(change func(*federation.Federate)) scenario {
		return with(script("TAR 1"), func(s *scenario) { change(&s.Federates[0]) })
	}
	opened := func(change func(*federation.Open)) scenario {
		return with(open(2, "TAR", 1), func(s *scenario) { change(s.Open) })
	}
	nan := spec.Time(math.NaN())
	for _, c := range []struct {
		s    scenario
		want string
	}{
		{scenario{}, "no federates"},
		{script(), "nothing happens"},
		{script("TAR 1", "jump 3"), `federate A: line 2 of its script, "jump 3": that is no call`},
		{script(""), "no call"},
		{script("NMR"), "NMR takes one number"},
		{script("NMR nan"), "NMR takes one number"},
		{script("lookahead +1"), "takes one number"},
		{script("resign 3"), "nothing may follow"},
		{script("send 3"), "needs a receiver"},
		{script("send Z 3"), `no federate is called "z"`},
		{script("retract"), "has not sent"},
		{script("send B 3", "retract 0"), "takes back the last"},
		{script("stay", "TAR 1"), "last line"},
		{on("ring", "", script("TAR 1")), "no network"},
		{on("", "best", script("TAR 1")), "no GALT algorithm"},
		{on("peers", "", script("constrain")), "has no enableTimeConstrained"},
		{on("remote", "", open(1, "query GALT", 1)), "has no queryGALT"},
		{on("peers", "", first(func(f *federation.Federate) { f.Late = true })), "join late"},
		{on("peers", "", first(func(f *federation.Federate) { f.Name, f.Count = "p", 101 })), "at most 100"},
		{first(func(f *federation.Federate) { f.Lookahead = nil }), "needs a lookahead"},
		{first(func(f *federation.Federate) { *f.Lookahead = -1 }), "not negative"},
		{first(func(f *federation.Federate) { *f.Lookahead = nan }), "finite"},
		{first(func(f *federation.Federate) { f.Name = "b" }), "two federates are called"},
		{first(func(f *federation.Federate) { f.Name = "All" }), "cannot name"},
		{first(func(f *federation.Federate) { f.Name = "7" }), "cannot name"},
		{first(func(f *federation.Federate) { f.Name = "a\x1b[2J" }), `"a\x1b[2J" cannot name`},
		{first(func(f *federation.Federate) { f.Count = math.MaxInt }), "at most 10000"},
		{first(func(f *federation.Federate) { f.Repeat = -1 }), "repeat"},
		{first(func(f *federation.Federate) { f.Script = make([]string, federation.MaxLines+1) }), "more than 100000 lines"},
		{opened(func(o *federation.Open) { o.Calls = nil }), "needs calls"},
		{opened(func(o *federation.Open) { o.Calls = []string{"TAR 5"} }), "no call"},
		{opened(func(o *federation.Open) { o.Horizon = 0 }), "needs a horizon"},
		{opened(func(o *federation.Open) { o.Step = nan }), "finite"},
		{opened(func(o *federation.Open) { o.Step = 1e-9 }), "more than 1000"},
		{opened(func(o *federation.Open) { o.Messages = -1 }), "negative"},
		{opened(func(o *federation.Open) { o.Lookaheads = []spec.Time{-1} }), "negative"},
	} {
		if err := c.s.Validate(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want an error with %q, got %v", c.want, err)
		}
	}
}
