// Package verify turns a search of the model checker into a report, and its
// counterexample into a log.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/internal/save"
	"github.com/warpcheck/warpcheck/spec"
)

// Options say how to search and how to judge. The zero Options are right for most.
type Options struct {
	explore.Options
	Policy report.Policy
	// Out is the folder for a counterexample's log. Without it none is written.
	Out string
}

// A World is a system under the laws.
type World[S, A any] struct {
	// Name begins the name of a counterexample's file.
	Name string
	// Model fails only by findings that the policy does not ignore. Its Covers
	// gives the [spec.LawSet] that a step exercised.
	Model explore.Model[S, A]
	// Laws are those that the report accounts for.
	Laws []spec.Law
	// Skip says why this world cannot check some of them.
	Skip map[spec.Law]string
	// Bounds and Fairness say what a pass assumes, if anything.
	Bounds, Fairness string
	// Replay runs a counterexample again, keeping evidence. It is not called
	// for a panic.
	Replay func(*explore.Counterexample[A]) (Replay, error)
}

// A Replay is a counterexample as people and other commands take it.
type Replay struct {
	Log []byte
	// Findings refer to lines of the log, as file 0.
	Findings []spec.Finding
	Story    []string
}

// Run explores every run of the world. A limit, the end of ctx, a panic and a
// Sometimes that never held all make the report inconclusive.
func Run[S, A any](ctx context.Context, w World[S, A], o Options) (*report.Report, error) {
	result, err := explore.Check(ctx, w.Model, o.Options)
	if err != nil {
		return nil, err
	}
	r := report.New(o.Policy)
	measure(r, result)
	switch c := result.Counterexample; {
	case c != nil && c.Failure == explore.Panic:
		crash(r, c)
	case c != nil:
		if err := w.tell(r, c, o); err != nil {
			return nil, err
		}
	case result.Stopped != nil:
		r.Doubt("%s; every run of fewer than %s was checked, and %s states were still waiting",
			reason(result.Stopped), report.Count(result.Depth, "step"), humanize.Comma(result.Waiting))
	default:
		for _, name := range result.Unmet {
			r.Doubt("no run reaches %q, so a pass would be empty", name)
		}
	}
	w.assume(r, result)
	for law, why := range w.Skip {
		r.Skip(law, why)
	}
	r.Close(w.Laws, spec.LawSet(result.Covered))
	return r, nil
}

func measure[A any](r *report.Report, result *explore.Result[A]) {
	states := humanize.Comma(result.States)
	if result.Symmetric {
		states += ", up to symmetry"
	}
	r.Measure("states", float64(result.States), "states: %s", states)
	r.Measure("transitions", float64(result.Transitions), "transitions: %s", humanize.Comma(result.Transitions))
	r.Measure("depth", float64(result.Depth), "depth: %d", result.Depth)
	if c := result.Counterexample; c != nil {
		n := len(c.Steps) + len(c.Loop)
		r.Measure("steps", float64(n), "counterexample: %s", report.Count(n, "step"))
	} else {
		r.Measure("collision", result.Collision, "chance that a fingerprint hid a state: %.1g", result.Collision)
	}
}

func reason(stopped error) string {
	if errors.Is(stopped, context.Canceled) {
		return strings.Replace(stopped.Error(), context.Canceled.Error(), "the search was interrupted", 1)
	}
	return stopped.Error()
}

// assume notes what the verdict rests on.
func (w *World[S, A]) assume(r *report.Report, result *explore.Result[A]) {
	if w.Bounds != "" {
		r.Note("bounds: %s", w.Bounds)
	}
	if result.Cut > 0 {
		r.Note("runs were followed no further from %s at the bounds", report.Count(int(result.Cut), "state"))
	}
	if w.Fairness != "" {
		r.Note("fairness: %s", w.Fairness)
	}
	if w.Model.Symmetry != nil && !result.Symmetric {
		r.Note("symmetry went unused, because it could hide a starved process")
	}
}

// crash reports a panic, which breaks no law and is no pass.
func crash[A any](r *report.Report, c *explore.Counterexample[A]) {
	what, stack, _ := strings.Cut(c.Err.Error(), "\n")
	r.Doubt("panic after %s: %s", report.Count(len(c.Steps), "step"), what)
	for i, step := range c.Steps {
		r.Note("step %d: %v", i+1, step)
	}
	for line := range strings.Lines(stack) {
		r.Note("%s", strings.TrimSpace(line))
	}
}

// tell adds the counterexample's findings, and writes its log.
func (w *World[S, A]) tell(r *report.Report, c *explore.Counterexample[A], o Options) error {
	replay, err := w.Replay(c)
	if err != nil {
		return fmt.Errorf("replaying a counterexample: %w\n%w", err, c)
	}
	first := slices.IndexFunc(replay.Findings, func(f spec.Finding) bool { return !o.Policy.Ignores(f.Kind) })
	if first < 0 {
		r.Doubt("the search stopped at a %s that breaks no law in force: %v", c.Failure, c.Err)
		return nil
	}
	if o.Out != "" {
		kind := replay.Findings[first].Kind
		file := filepath.Join(o.Out, fileName(cmp.Or(w.Name, "counterexample")+"-"+kind.String()))
		if err := save.File(file, replay.Log); err != nil {
			r.Note("the counterexample's log could not be written: %v", err) // the verdict is worth more than the file
		} else {
			r.Files = []string{file}
		}
	}
	for _, f := range replay.Findings {
		r.Add(f)
	}
	r.Findings[0].Story = replay.Story
	return nil
}

// fileName keeps a scenario's name from leading out of the folder.
func fileName(name string) string {
	return strings.TrimLeft(strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '.' || c == '_' {
			return c
		}
		return '-'
	}, name), ".-") + ".jsonl"
}
