package simulation_test

import (
	"math"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/spec"
)

func TestBadScenariosAreExplained(t *testing.T) {
	type scenario = simulation.Scenario
	row := func(on string, send ...string) func(*scenario) {
		return func(s *scenario) { s.Events = append(s.Events, simulation.Event{On: on, Send: send}) }
	}
	script := func(lines ...string) func(*scenario) { return func(s *scenario) { s.Script = lines } }
	benchmark := func(change func(*scenario)) func(*scenario) {
		return func(s *scenario) { *s = phold(2, 9, ""); change(s) }
	}
	for want, spoil := range map[string]func(*scenario){
		"processes is missing or 0; it must be from 1 to 10000": func(s *scenario) { s.Processes = 0 },
		`gvt is "matern"; it must be one of true, mattern`:      func(s *scenario) { s.GVT = "matern" },
		`links is "lossy"`:                                    func(s *scenario) { s.Links = "lossy" },
		`cancellation is "never"`:                             func(s *scenario) { s.Cancellation = "never" },
		"checkpoint is -1":                                    func(s *scenario) { s.Checkpoint = -1 },
		"end is 0; it must be above 0":                        func(s *scenario) { s.End = new(spec.Time) },
		"window is NaN":                                       func(s *scenario) { s.Window = new(spec.Time(math.NaN())) },
		"exactly one model":                                   func(s *scenario) { s.Branching = &simulation.Branching{} },
		"start must list":                                     func(s *scenario) { s.Start = nil },
		`start: "A4" is not a process and a stamp`:            func(s *scenario) { s.Start[0] = "A4" },
		`event 3: no process is called "D"; they are A to C`:  row("D@1"),
		`no process is called "P1"`:                           row("P1@1"),
		`"x" is not a stamp`:                                  row("A@x"),
		"a stamp is NaN":                                      row("A@NaN"),
		"a stamp is -1":                                       row("A@4", "B@-1"),
		"event 3: it needs an on":                             row(""),
		"A@4 sends B@3, into the past":                        row("A@4", "B@3"),
		"event 3: nothing sends A@5":                          row("A@5"),
		"by time 4; do events at one stamp send in a circle?": row("A@4", "A@4"),
		`step 1 (B jumps): a step is like`:                    script("B jumps"),
		"step 2 (C executes): it has no message":              script("C executes", "C executes"),
		"no such message":                                     script("B receives 7"),
		"links: reorder would let it overtake":                script("A executes", "B receives 6"),
		"phold: it needs messages, lookahead and spread":      benchmark(func(s *scenario) { s.PHOLD.Lookahead = nil }),
		"phold: lookahead is -1":                              benchmark(func(s *scenario) { *s.PHOLD.Lookahead = -1 }),
		"phold: messages is missing or 0":                     benchmark(func(s *scenario) { s.PHOLD.Messages = 0 }),
		"time stands still":                                   benchmark(func(s *scenario) { *s.PHOLD.Lookahead, *s.PHOLD.Spread = 0, 0 }),
		"events come before the end; the limit is 100000000":  benchmark(func(s *scenario) { *s.End = spec.Inf }),
		"branching: work is missing or 0":                     benchmark(func(s *scenario) { s.PHOLD, s.Branching = nil, &simulation.Branching{} }),
	} {
		s := straggler()
		spoil(&s)
		if err := s.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCaseAndSpacingDoNotMatter(t *testing.T) {
	clean, typed := straggler(), straggler()
	clean.GVT, typed.GVT = "mattern", " Mattern"
	typed.Start = []string{" a @ 4.0", "b@5e0 ", "C @2"}
	typed.Script[0], typed.Script[3] = "c  Executes", " b RECEIVES 7.0"
	if run(t, typed, choice.Seed(1)) != run(t, clean, choice.Seed(1)) {
		t.Error("the logs differ")
	}
}
