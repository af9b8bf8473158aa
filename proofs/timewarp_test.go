package proofs_test

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/ref/gvt"
	"github.com/warpcheck/warpcheck/ref/sequential"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// TestTimeWarpTwin ties the theorems to the code. The Go kernel takes random
// steps, and TimeWarp/Twin.lean must tell the same story of them.
func TestTimeWarpTwin(t *testing.T) {
	path := twin(t, "timewarp-twin")
	s := newStory()
	for range 20 {
		s.next(5000)
		if err := s.compare(exec.CommandContext(t.Context(), path)); err != nil {
			t.Fatal(err)
		}
	}
	for _, what := range []string{
		"Execute step", "Deliver step", "ComputeGVT step", "adopt step", "sequential event",
		"send", "receive", "execute", "undo", "cancel", "annihilate", "keep", "coast", "commit", "collect", "collect anti",
		"straggler", "rollback by an anti-message", "early anti-message", "executed twins", "doubt", "zero delay",
		"committed output", "committed failure", "held by the window", "held by its link", "ended with work left", "ended by itself",
	} {
		if s.seen[what] < 20 {
			t.Errorf("the runs reach %q only %d times", what, s.seen[what])
		}
	}
	t.Log(s.seen)
}

// A story is the commands for the twin, and what it must answer. They are
//
//	run NUMBERS    start a kernel; the answer repeats the command
//	step NUMBERS   take a step; the answer repeats the command, if it is enabled
//	state          the fields of the state that have changed
//	enabled        the enabled steps
//	sequential N   the first N events of the sequential run
//	end            forget the kernel
type story struct {
	commands, answers []byte
	runs              uint64
	seen              map[string]int
}

func newStory() *story { return &story{seen: map[string]int{}} }

// next replaces the story by new runs, with at least so many steps after which
// both the state and the enabled steps are compared.
func (s *story) next(steps int) {
	s.commands, s.answers = s.commands[:0], s.answers[:0]
	for goal := s.seen[inFull] + steps; s.seen[inFull] < goal; s.runs++ {
		s.run(choice.Seed(s.runs))
	}
}

const inFull = "step compared in full"

func (s *story) ask(command string, numbers ...int) {
	s.commands = appendLine(s.commands, command, numbers)
}
func (s *story) expect(label string, numbers ...int) {
	s.answers = appendLine(s.answers, label, numbers)
}

func (s *story) do(command string, numbers ...int) {
	s.ask(command, numbers...)
	s.expect(command, numbers...)
}

func (s *story) count(what string, happened bool) {
	if happened {
		s.seen[what]++
	}
}

var errKernelsDiffer = errors.New("the kernels differ")

func (s *story) compare(twin *exec.Cmd) error {
	twin.Stdin = bytes.NewReader(s.commands)
	out, err := twin.Output()
	if err != nil {
		return fmt.Errorf("the twin: %w\n%.2000s", err, out)
	}
	if bytes.Equal(out, s.answers) {
		return nil
	}
	lean, ours := strings.Split(string(out), "\n"), strings.Split(string(s.answers), "\n")
	var steps []string
	i := 0
	for ; i < len(lean)-1 && i < len(ours)-1 && lean[i] == ours[i]; i++ {
		if strings.HasPrefix(ours[i], "run") {
			steps = []string{ours[i]}
		} else if strings.HasPrefix(ours[i], "step") {
			steps = append(steps, ours[i])
		}
	}
	return fmt.Errorf("%w after\n%s\nGo:   %s\nLean: %s", errKernelsDiffer, strings.Join(steps, "\n"), ours[i], lean[i])
}

// run draws a model and options, and tells of one run of them.
func (s *story) run(src choice.Source) {
	m := dice{n: 1 + src.IntN(5), seed: src.IntN(60000), work: 2 + src.IntN(9)}
	end, window := choice.Of(src, 0, 0, 3, 6), choice.Of(src, 0, 0, 1, 3)
	checkpoint, lazy, reorder := src.IntN(5), src.IntN(2), src.IntN(2)
	o := timewarp.Options{End: spec.Time(end), Checkpoint: checkpoint, Lazy: lazy == 1, Reorder: reorder == 1, Window: spec.Time(window)}
	if choice.OneIn(src, 10) {
		o.GVT = choice.Of(src, gvt.NewMattern, gvt.NewSamadi, gvt.NewBarrier)
	}
	s.do("run", m.n, m.seed, m.work, end, checkpoint, lazy, reorder, window)
	v := newKernelView(m, o)
	k := v.kernel

	const limit = 40
	s.ask("sequential", limit)
	events := slices.Collect(sequential.Run(m, k.Options.End))
	for _, e := range events[:min(limit, len(events))] {
		s.expect("event", ofSequential(e)...)
		s.seen["sequential event"]++
	}

	haste := src.IntN(4) // hasty processes run ahead of their mail, and roll back more
	for taken := 0; ; taken++ {
		s.ask("state")
		v.changes(s.expect)
		steps := slices.Collect(k.Steps())
		if o.GVT == nil { // an algorithm pauses processes, and its signals hold up links
			s.ask("enabled")
			s.expect("enabled", v.ofSteps(steps)...)
			s.countHeld(k, steps)
		}
		s.count("ended with work left", k.Done() && k.TrueGVT() < spec.Inf)
		s.count("ended by itself", k.Done() && k.TrueGVT() == spec.Inf)
		if len(steps) == 0 || taken == 300 {
			break
		}
		step := choice.Of(src, steps...)
		for i := 0; i < haste && step.Kind != timewarp.Execute; i++ {
			step = choice.Of(src, steps...)
		}
		s.take(v, step)
	}
	s.ask("end")
}

// take takes a step on both sides. Of a distributed GVT algorithm, Lean sees
// only the estimates that it adopts.
func (s *story) take(v *kernelView, step timewarp.Step) {
	k, p := v.kernel, &v.kernel.Processes[step.LP]
	distributed := k.Options.GVT != nil
	var packet timewarp.Packet
	if step.Kind == timewarp.Deliver {
		packet = k.Network[step.LP][step.Packet]
	}
	if !distributed || step.Kind == timewarp.Execute || packet.Kind != timewarp.Control {
		s.do("step", v.ofStep(step)...)
	}
	s.count(inFull, !distributed)
	s.seen[[]string{"Execute step", "Deliver step", "ComputeGVT step"}[step.Kind]]++

	executed, early, doubtful := p.Executed, len(p.Early), len(p.Doubtful)
	k.Do(step, func(a timewarp.Action) {
		v.record(a)
		if a.Op == tw.GVT && distributed {
			s.do("step", 3, int(a.LP), ofClock(a.GVT))
			s.seen["adopt step"]++
		}
		if a.Op < timewarp.Post {
			s.seen[a.Op.String()]++
		}
		s.count("collect", a.Op == timewarp.Collect)
		s.count("collect anti", a.Op == timewarp.CollectAnti)
		s.count("zero delay", a.Op == tw.Send && a.Message.Age > 0)
		s.count("committed output", a.Output != "")
		s.count("committed failure", a.Failure != "")
	})
	s.count("straggler", packet.Kind == timewarp.Positive && p.Executed < executed)
	s.count("rollback by an anti-message", packet.Kind == timewarp.Negative && p.Executed < executed)
	s.count("early anti-message", len(p.Early) > early)
	s.count("doubt", len(p.Doubtful) > doubtful)
	s.count("executed twins", step.Kind == timewarp.Execute && executed > 0 && p.Input[executed-1].Message == p.Input[executed].Message)
}

// countHeld notes the reasons for which steps are not enabled.
func (s *story) countHeld(k *timewarp.Kernel[int], enabled []timewarp.Step) {
	for i, inbox := range k.Network {
		lp := tw.LP(i)
		s.count("held by the window", k.Processes[lp].LVT() < k.Options.End && !slices.Contains(enabled, timewarp.Step{LP: lp}))
		s.count("held by its link", !k.Options.Reorder && len(inbox) > 1 && inbox[0].From == inbox[1].From)
	}
}
