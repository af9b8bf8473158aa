package scenario_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/warpcheck/warpcheck/checker/scenario"
	"github.com/warpcheck/warpcheck/checker/verify"
)

func ExampleParse() {
	_, err := scenario.Parse("pair.yaml", []byte("federates: [{count: 2, lookahed: 1, script: [NMR 5]}]"))
	fmt.Println(err)

	s, _ := scenario.Parse("pair.yaml", []byte("federates: [{count: 2, lookahead: 1, script: [NMR 5]}]"))
	r, _ := s.Verify(context.Background(), verify.Options{})
	fmt.Println(r.Verdict)
	// Output:
	// pair.yaml:1: an item of federates has no key "lookahed"; the nearest is "lookahead"
	// holds
}

func logOf(t *testing.T, text string) string {
	t.Helper()
	var log strings.Builder
	s, err := scenario.Parse("s.yaml", []byte(text))
	if err == nil {
		err = s.Run(&log, 1)
	}
	if err != nil {
		t.Fatalf("%v, in\n%s", err, text)
	}
	return log.String()
}

func TestTypedByHand(t *testing.T) {
	const pair = "federates:\n  - {lookahead: 10, script: [NMR 5]}\n  - {lookahead: 10, script: [NMR 5]}\n"
	const phold = "processes: 2\nphold: {messages: 1, lookahead: 1, spread: 2}\nend: 5\ngvt: 'true'\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(pair)
	if err != nil {
		t.Fatal(err)
	}
	for clean, variants := range map[string][]string{
		pair: {
			utf16,
			"\ufeff" + strings.ReplaceAll(pair, "\n", "\r\n\r\n"),
			"---\n" + pair + "---\n",
			"FEDERATES :\n- Look Ahead: 1e1\n  Script: nmr   5\n- {lookahead: '010', script: [Nmr 5.0], Regulating: Yes}",
			"federates: [&one {lookahead: 10, script: [NMR 5]}, *one]",
			"federates: {count: 2.0, lookahead: 10, script: [NMR 5]}",
		},
		phold: {"Processes: '2'\nPHOLD: {Messages: 1e0, lookahead: 1.0, spread: 2}\nEnd: 5\nGVT: True"},
	} {
		for _, text := range variants {
			if diff := cmp.Diff(logOf(t, clean), logOf(t, text)); diff != "" {
				t.Errorf("%q runs differently:\n%s", text, diff)
			}
		}
	}
}

func TestARefusalGivesTheLineOfItsCause(t *testing.T) {
	const one = "federates:\n- {lookahead: 1, script: [TAR 1]}\n"
	for text, line := range map[string]int{
		one + "- script: [TAR 1]":                                                   3,
		one + "- script: [TAR 1]\n  lookahead: -1":                                  4,
		one + "- lookahead: 1\n  script:\n  - TAR 1\n  - send Z 3":                  6,
		one + "- {lookahead: 1, name: a}":                                           3,
		one + "Network: star":                                                       3,
		one + "algorithm: best":                                                     3,
		one + "open: {calls: [TAR]}":                                                3,
		"start: [A@1]\nprocesses: 0":                                                2,
		"processes: 2\nstart: [A@1]\ngvt: best":                                     3,
		"processes: 2\nstart:\n- A@1\n- C@1":                                        4,
		"processes: 2\nstart: A@1\nevents:\n- on: A@1\n- on: B@2":                   5,
		"processes: 2\nstart: A@1\nscript:\n- A executes\n- B executes":             5,
		"processes: 2\nend: 5\nphold:\n  messages: 1\n  spread: 1\n  lookahead: -1": 6,
	} {
		if _, err := scenario.Parse("s.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("s.yaml:%d: ", line)) {
			t.Errorf("%q: got %v, want line %d", text, err, line)
		}
	}
}

func TestRefusals(t *testing.T) {
	bomb := "federates: [&a {lookahead: 1, script: [" + strings.Repeat("TAR 1,", 2000) + "]}" + strings.Repeat(", *a", 2000) + "]"
	for text, want := range map[string]string{
		"":                                             "s.yaml: the scenario is empty",
		"straggler":                                    "s.yaml:1: a scenario must be keys with values",
		"federate: []":                                 `s.yaml:1: a scenario has no key "federate"; the nearest is "federates"`,
		"federates:\n- lookahed: 1":                    `s.yaml:2: an item of federates has no key "lookahed"; the nearest is "lookahead"`,
		"federates:\n- {lookahead:1}":                  `s.yaml:2: "lookahead:1" needs a space after the colon`,
		"federates:\n- lookahead:":                     "s.yaml:2: lookahead has no value",
		"federates:\n- script: [TAR 1]":                "needs a lookahead",
		"federates:\n- lookahead: -1":                  "not negative",
		"federates:\n- lookahead: .nan":                "must be a number",
		"federates:\n- lookahead: NaN":                 "must be a number",
		"federates:\n- lookahead: Infinity":            "must be finite",
		"federates:\n- lookahead: 0,5":                 `must be a number such as 0.5, not "0,5"`,
		"federates:\n- lookahead: [1]":                 "must be a single value",
		"federates:\n- {lookahead: 1, Lookahead: 2}":   `"lookahead" is given twice`,
		"federates:\n- {lookahead: 1, late: perhaps}":  "must be true or false",
		"federates:\n- {lookahead: 1, count: 1000000}": "at most 10000 federates",
		"federates:\n- {lookahead: 1, count: 0}":       "s.yaml:2: count must be above 0",
		"federates:\n- {lookahead: 1, repeat: 0}":      "repeat must be above 0",
		"open: {messages: 0}":                          "messages must be above 0",
		"open: {in-flight: 0}":                         "in-flight must be above 0",
		"open: {step: -0.0}":                           "step must be above 0",
		"events: {nth: 0}":                             "nth must be above 0",
		"checkpoint: 0e0":                              "checkpoint must be above 0",
		"processes: 2.5":                               "must be a whole number",
		"processes: 2\nfederates: []":                  "and not both",
		"processes: 2\n---\nprocesses: 3":              "s.yaml:2: a second scenario",
		"processes: [":                                 "line 1",
		"federates: &loop [*loop]":                     "must be keys with values",
		"processes: 2\nphold:\n\tmessages: 1":          "not tabs",
		"processes: 2\nstart: A@1, B@2":                "a list goes in brackets",
		"start: [A@1]":                                 "processes is missing",
		"start: [&a " + strings.Repeat("A", 1<<20) + strings.Repeat(", *a", 100) + "]": "with its aliases expanded",
		bomb:                                    "with its aliases expanded",
		strings.Repeat("[", 100_000):            "depth",
		strings.Repeat("#", scenario.MaxSize+1): "at most 4194304 bytes",
	} {
		if _, err := scenario.Parse("s.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}
