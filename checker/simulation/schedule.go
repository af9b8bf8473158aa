package simulation

import (
	"sort"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A scheduler lets a Source choose among a kernel's enabled steps, in a time
// that does not depend on how many there are. It keeps tasks, which stand for
// steps that may be enabled, and learns of new ones from what each step did.
type scheduler[S comparable] struct {
	kernel *timewarp.Kernel[S]
	src    choice.Source

	work, control []task    // apart, so that GVT keeps its pace however much work there is
	listed        [][3]bool // by process and kind of step
	odds          int       // control is chosen once in so many times
	worked        int       // steps of work since process 0 last looked at GVT

	inTransit int    // messages and anti-messages
	draining  bool   // executions wait until there are none, to end a chase
	held      []task // those executions

	idle, patience int // steps since anything but signals moved, and how many are too many
	fair           choice.Source
	highest        spec.Time
}

type task struct {
	kind     timewarp.StepKind
	lp, from tw.LP
	stamp    spec.Time
}

const (
	// Up to so many processes, no schedule is favoured.
	small = 8
	// After so many zero delays in a row the anti-messages are let catch up; see errChase.
	drainEvery = 16
)

func newScheduler[S comparable](k *timewarp.Kernel[S], src choice.Source) *scheduler[S] {
	s := &scheduler[S]{kernel: k, src: src, listed: make([][3]bool, len(k.Processes)), odds: 2, fair: choice.Seed(0)}
	if len(k.Processes) <= small {
		s.odds = choice.Of(src, 2, 3, 8)
	}
	for lp := range tw.LP(len(k.Processes)) {
		s.offer(lp)
		for _, packet := range k.Network[lp] {
			s.work = append(s.work, task{timewarp.Deliver, lp, packet.From, packet.Message.Time})
			s.count(packet.Kind, 1)
		}
	}
	s.moved()
	return s
}

// next chooses a step, unless none is enabled or the run is starved.
func (s *scheduler[S]) next() (timewarp.Step, bool) {
	for len(s.work)+len(s.control) > 0 && !s.starved() {
		// A fuzzer's bytes need not be fair, and only a fair run can starve.
		src := s.src
		if s.idle > s.patience/16 {
			src = s.fair
		}
		t := s.pick(src)
		if s.draining && t.kind == timewarp.Execute {
			s.held = append(s.held, t)
			continue
		}
		step := timewarp.Step{Kind: t.kind, LP: t.lp}
		s.listed[t.lp][t.kind] = false
		switch n := len(s.listed); {
		case t.kind == timewarp.Deliver:
			step.Packet = s.packet(t, src)
			s.count(s.kernel.Network[t.lp][step.Packet].Kind, -1)
		case t.kind == timewarp.ComputeGVT && t.lp == 0:
			// A round involves every process, so it waits until it is worth that.
			if n > small && s.worked < n && len(s.work) > 0 {
				continue
			}
			s.worked = 0
		}
		if s.kernel.Enabled(step) {
			return step, true
		}
	}
	// Tasks may have been put off, so the kernel has the last word.
	for step := range s.kernel.Steps() {
		return step, !s.starved()
	}
	return timewarp.Step{}, false
}

func (s *scheduler[S]) starved() bool { return s.idle > s.patience }

// pick removes a task. Choice 0 is the oldest, so a shrunk schedule is fair.
func (s *scheduler[S]) pick(src choice.Source) task {
	pool := &s.work
	backlog := len(s.control) > len(s.work)+len(s.listed)+4*small // of acknowledgements, say
	if len(s.work) == 0 || backlog || len(s.control) > 0 && choice.OneIn(src, s.odds) {
		pool = &s.control
	}
	tasks, i := *pool, 0
	if len(tasks) > 1 {
		i = src.IntN(len(tasks))
	}
	// Left to chance, a large system spends its time undoing what it just did.
	if len(tasks) > 4*small {
		for range 3 {
			if j := src.IntN(len(tasks)); tasks[j].stamp < tasks[i].stamp {
				i = j
			}
		}
	}
	t := tasks[i]
	tasks[i] = tasks[0]
	*pool = tasks[1:]
	return t
}

// packet chooses one on the task's link.
func (s *scheduler[S]) packet(t task, src choice.Source) int32 {
	in := s.kernel.Network[t.lp]
	i := sort.Search(len(in), func(i int) bool { return in[i].From >= t.from })
	n := sort.Search(len(in), func(i int) bool { return in[i].From > t.from }) - i
	if s.kernel.Options.Reorder && n > 1 {
		for i += src.IntN(n); i > 0 && in[i-1] == in[i]; {
			i--
		}
	}
	return int32(i)
}

// took is told of each step and of what it did.
func (s *scheduler[S]) took(step timewarp.Step, actions []timewarp.Action) {
	s.idle++
	for i := range actions {
		switch a := &actions[i]; {
		case a.Op == timewarp.Post && a.Kind == timewarp.Control:
			s.control = append(s.control, task{kind: timewarp.Deliver, lp: a.To, from: a.LP})
		case a.Op == timewarp.Post:
			s.work = append(s.work, task{timewarp.Deliver, a.To, a.LP, a.Message.Time})
			s.count(a.Kind, 1)
		case a.Op == tw.GVT:
			if s.offer(a.LP); a.GVT > s.highest {
				s.highest = a.GVT
				s.moved()
			}
		default:
			s.draining = s.draining || a.Op == tw.Execute && a.Message.Age%drainEvery == drainEvery-1
			s.worked++
			s.moved()
		}
	}
	if s.draining && s.inTransit == 0 {
		s.draining, s.work, s.held = false, append(s.work, s.held...), s.held[:0]
	}
	s.offer(step.LP)
	if len(s.listed) <= small || s.worked >= len(s.listed) {
		s.offer(0)
	}
}

func (s *scheduler[S]) count(kind timewarp.PacketKind, n int) {
	if kind != timewarp.Control {
		s.inTransit += n
	}
}

func (s *scheduler[S]) moved() {
	s.idle, s.patience = 0, 500*(1+len(s.listed))+50*len(s.control)
}

// offer lists the steps that a process may now be able to take by itself.
func (s *scheduler[S]) offer(lp tw.LP) {
	listed, p := &s.listed[lp], &s.kernel.Processes[lp]
	if !listed[timewarp.Execute] && s.kernel.Enabled(timewarp.Step{Kind: timewarp.Execute, LP: lp}) {
		listed[timewarp.Execute] = true
		s.work = append(s.work, task{kind: timewarp.Execute, lp: lp, stamp: p.LVT()})
	}
	// To ask whether the true GVT has risen is to compute it, so that is left to next.
	if !listed[timewarp.ComputeGVT] && (p.Algorithm == nil && lp == 0 || s.kernel.Enabled(timewarp.Step{Kind: timewarp.ComputeGVT, LP: lp})) {
		listed[timewarp.ComputeGVT] = true
		s.control = append(s.control, task{kind: timewarp.ComputeGVT, lp: lp})
	}
}
