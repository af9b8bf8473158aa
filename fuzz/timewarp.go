package fuzz

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
)

// TimeWarp is the property that a random run of a random model, under a random
// variant of Time Warp, keeps every law and commits the sequential history.
func TimeWarp(src choice.Source) error {
	return simulate(src, simulation.Random(src), nil)
}

// simulate judges a run of a scenario, with another GVT algorithm unless that is nil.
func simulate(src choice.Source, s simulation.Scenario, algorithm func() timewarp.Algorithm) error {
	system, err := s.System()
	if err != nil {
		return err
	}
	if algorithm != nil {
		system.GVT = algorithm
	}
	return judge(src, system, s)
}

// judge makes one run, and tells its story if anything is wrong with it.
func judge[S comparable](src choice.Source, system simulation.System[S], setting simulation.Scenario) error {
	t, err := system.Check(src)
	if err != nil {
		return fmt.Errorf("%w\n%s", err, spell(setting))
	}
	same := slices.EqualFunc(t.Sequential, t.Committed, slices.Equal)
	if len(t.Findings) == 0 && same {
		return nil
	}
	return &badRun{t, same, setting}
}

// A badRun is told only when asked, since shrinking meets thousands.
type badRun struct {
	*simulation.Trial
	sameHistory bool
	setting     simulation.Scenario
}

func (b *badRun) Error() string {
	var lines []string
	replay := b.Replay()
	if len(replay.Findings) == 0 { // the run may not have repeated itself
		replay.Findings = b.Findings
	}
	for _, f := range replay.Findings {
		lines = append(lines, report.Printable(f.String()))
	}
	for i, step := range replay.Story {
		lines = append(lines, fmt.Sprintf("    %2d. %s", i+1, report.Printable(step)))
	}
	if !b.sameHistory {
		lines = append(lines, spec.TWSequential.String()+": the histories below GVT (-sequential +committed):",
			strings.TrimSpace(cmp.Diff(b.Sequential, b.Committed)))
	}
	return strings.Join(append(lines, spell(b.setting)), "\n")
}

// spell gives a scenario as one would type it.
func spell[S simulation.Scenario | federation.Scenario](s S) string {
	text, _ := yaml.Marshal(s) // it holds nothing that cannot be written
	return "in the scenario\n    " + strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", "\n    ")
}
