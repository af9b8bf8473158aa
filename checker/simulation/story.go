package simulation

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// replay takes steps again, and then a loop once, and keeps the evidence.
func (s *System[S]) replay(y *yardstick, steps, loop []timewarp.Step, e ending) verify.Replay {
	var text bytes.Buffer
	var story []string
	w := s.newWorld(&books{log: newJournal(&text), against: y})
	for i, step := range slices.Concat(steps, loop) {
		if !w.Enabled(step) { // the user's code is not deterministic
			return verify.Replay{}
		}
		opening := w.opening(step)
		if i == len(steps) {
			opening = "From here on, over and over: " + opening
		}
		w.actions = w.actions[:0]
		w.Do(step, w.observe)
		story = append(story, sentence(opening, step, w.actions))
		w.log.note(story[i])
		w.account()
	}
	if !w.Done() {
		w.stuck(e)
		w.conclude()
	}
	_ = w.log.close() // a bytes.Buffer does not fail
	return verify.Replay{Log: text.Bytes(), Findings: w.findings, Story: story}
}

// opening begins the sentence about a step that is yet to be taken.
func (w *world[S]) opening(step timewarp.Step) string {
	switch p := &w.Processes[step.LP]; {
	case step.Kind == timewarp.Execute:
		return fmt.Sprintf("%v executes %v", step.LP, p.LVT())
	case step.Kind == timewarp.ComputeGVT && p.Algorithm == nil:
		return "The true GVT is computed"
	case step.Kind == timewarp.ComputeGVT:
		return fmt.Sprintf("%v starts on GVT", step.LP)
	}
	packet := w.Network[step.LP][step.Packet]
	what := packet.Message.Time.String()
	switch packet.Kind {
	case timewarp.Negative:
		what = "the anti-message of " + what
	case timewarp.Control:
		what = signal(packet.Signal)
	}
	return fmt.Sprintf("%v receives %s from %v", step.LP, what, packet.From)
}

var verbs = map[tw.Op]string{
	tw.Send: "sends", tw.Cancel: "cancels", tw.Keep: "keeps", tw.Undo: "undoes", tw.Coast: "coasts through",
	tw.Annihilate: "annihilates", tw.Commit: "commits", tw.GVT: "adopts GVT", timewarp.Post: "signals",
}

// sentence adds what the step did: "B receives 6 from A, undoes 9 and 7, cancels C@8."
func sentence(text string, step timewarp.Step, actions []timewarp.Action) string {
	lastOp, lastLP := tw.Op(0), step.LP
	if !strings.HasPrefix(text, step.LP.String()+" ") && !strings.HasPrefix(text, "From") {
		lastLP = -1
	}
	for _, a := range actions {
		object := a.Message.Time.String()
		switch {
		case verbs[a.Op] == "" || a.Op == timewarp.Post && a.Kind != timewarp.Control:
			continue
		case a.Op == timewarp.Post:
			object = fmt.Sprintf("%s to %v", signal(a.Signal), a.To)
		case a.Op == tw.GVT:
			object = a.GVT.String()
		case a.Op == tw.Send || a.Op == tw.Cancel || a.Op == tw.Keep:
			object = fmt.Sprintf("%v@%s", a.Message.To, object)
		}
		switch {
		case a.LP != lastLP:
			text += fmt.Sprintf("; %v %s %s", a.LP, verbs[a.Op], object)
		case a.Op != lastOp:
			text += fmt.Sprintf(", %s %s", verbs[a.Op], object)
		default:
			text += " and " + object
		}
		lastOp, lastLP = a.Op, a.LP
	}
	return text + "."
}

// signal gives "token(round 1, time 5)", leaving out what is zero.
func signal(s timewarp.Signal) string {
	var fields []string
	add := func(set bool, name string, value any) {
		if set {
			fields = append(fields, fmt.Sprintf("%s %v", name, value))
		}
	}
	add(s.Round != 0, "round", s.Round)
	add(s.Count != 0, "count", s.Count)
	add(s.Time != 0, "time", s.Time)
	add(s.More != "", "more", s.More)
	return cmp.Or(s.Kind, "signal") + "(" + strings.Join(fields, ", ") + ")"
}
