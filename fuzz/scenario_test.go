package fuzz_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/scenario"
	"github.com/warpcheck/warpcheck/spec"
)

// shortLog ends a run that the fuzzer has made long.
type shortLog struct{ strings.Builder }

func (l *shortLog) Write(p []byte) (int, error) {
	if l.Len() > 1<<15 {
		return 0, errors.New("enough")
	}
	return l.Builder.Write(p)
}

// FuzzScenario gives the scenario reader any bytes at all. It must refuse them
// with the file's name, or run them to a log in which no law of safety breaks.
func FuzzScenario(f *testing.F) {
	for _, name := range scenario.Builtins() {
		s, err := scenario.Load(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(s.YAML)
	}
	f.Add([]byte("Federates: [&a {Lookahead: '1', late: yes, script: [send all +2, retract, FQR inf]}, *a]\nalgorithm: conventional"))
	f.Fuzz(func(t *testing.T, text []byte) {
		s, err := scenario.Parse("s.yaml", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "s.yaml:") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		var log shortLog
		// Among peers only null messages are safe, so other algorithms may rightly fail.
		if s.Run(&log, 0) != nil || s.Federation != nil && s.Federation.Network != "" && s.Federation.Algorithm != "" {
			return
		}
		r, err := check.Paths([]string{"-"}, check.Options{Stdin: strings.NewReader(log.String())})
		if err != nil {
			t.Fatalf("%v, in\n%s", err, &log)
		}
		for _, found := range r.Findings {
			if found.Law != spec.HLAProgress {
				t.Fatalf("%v, in\n%s", found, &log)
			}
		}
	})
}
