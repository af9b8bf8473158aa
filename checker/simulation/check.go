package simulation

import (
	"fmt"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A Trial is one run, judged by every law after every step. It stops at the
// first step that breaks one.
type Trial struct {
	Findings  []spec.Finding
	Exercised spec.LawSet
	Steps     []timewarp.Step
	// Committed is each process's history, and Sequential is that of the
	// sequential run below the process's GVT. They should be equal.
	Committed, Sequential [][]Final
	// Failure tells of the model's first event that fails in the sequential run.
	Failure string
	// Replay runs it again for its log, its story and the lines of its findings.
	Replay func() verify.Replay
}

// MaxChecked limits the messages of a run that is compared with the sequential one.
const MaxChecked = 5_000_000

// Check judges one run, whose steps src chooses. An error says that the run
// could not be judged. A run in which only signals move, through hundreds of
// fairly chosen steps for each process, counts as starved of GVT.
func (s System[S]) Check(src choice.Source) (*Trial, error) {
	y, err := s.measure(MaxChecked)
	if err != nil {
		return nil, err
	}
	w := s.newWorld(&books{against: y})
	n := len(w.Processes)
	t := &Trial{Committed: make([][]Final, n), Sequential: y.events, Failure: y.failure}
	before := make([][]tw.Digest, n) // the states of the standing events
	limit := 100_000 + 1000*(y.messages+n)
	end, idle := w.play(src, func(step timewarp.Step) bool {
		t.Steps = append(t.Steps, step)
		for i := range w.actions {
			switch a := &w.actions[i]; a.Op {
			case tw.Execute:
				before[a.LP] = append(before[a.LP], a.State)
			case tw.Undo:
				before[a.LP] = before[a.LP][:max(0, len(before[a.LP])-1)]
			case tw.Commit:
				final := Final{Message: a.Message, Outcome: a.Outcome}
				if i := len(t.Committed[a.LP]); i < len(before[a.LP]) {
					final.State = before[a.LP][i]
				}
				t.Committed[a.LP] = append(t.Committed[a.LP], final)
			}
		}
		return len(w.findings) == 0 && w.invalid == nil && len(t.Steps) < limit
	})
	switch {
	case w.invalid != nil:
		return nil, w.invalid
	case len(w.findings) == 0 && !w.Done():
		return nil, fmt.Errorf("the run has not ended after %d steps, for %d messages; a window would curb speculation", limit, y.messages)
	}
	for lp, events := range t.Sequential {
		for len(events) > 0 && events[len(events)-1].Time >= w.Processes[lp].GVT {
			events = events[:len(events)-1]
		}
		t.Sequential[lp] = append([]Final(nil), events...)
	}
	// A few rounds of a starved run show what all the others are like.
	t.Steps = t.Steps[:len(t.Steps)-max(0, idle-6*n)]
	t.Findings, t.Exercised = w.findings, w.monitor.Exercised
	t.Replay = func() verify.Replay { return s.replay(y, t.Steps, nil, end) }
	return t, nil
}
