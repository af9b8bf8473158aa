package proofs_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/sequential"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A kernelView shows a kernel as lists of numbers, as TimeWarp/Twin.lean does.
type kernelView struct {
	kernel  *timewarp.Kernel[int]
	ledgers []ledger
	told    [][]int // the fields as they were last shown
}

// A ledger is what a process has told its observer and then forgotten.
type ledger struct{ fossils, fossilAntis, commits []int }

func newKernelView(m dice, o timewarp.Options) *kernelView {
	v := &kernelView{ledgers: make([]ledger, m.n)}
	v.kernel = timewarp.New(m, o, v.record)
	return v
}

func (v *kernelView) record(a timewarp.Action) {
	switch l := &v.ledgers[a.LP]; a.Op {
	case timewarp.Collect:
		l.fossils = ofMessage(l.fossils, a.Message)
	case timewarp.CollectAnti:
		l.fossilAntis = ofMessage(l.fossilAntis, a.Message)
	case tw.Commit:
		l.commits = ofEvent(l.commits, timewarp.Event{Message: a.Message, Outcome: a.Outcome})
	default:
	}
}

// changes tells of every field that differs from when it was last called.
func (v *kernelView) changes(tell func(label string, numbers ...int)) {
	k, i, owner := v.kernel, 0, ""
	var b []int
	field := func(label string, numbers []int) {
		first := i == len(v.told)
		if first {
			v.told = append(v.told, nil)
		}
		if first || !slices.Equal(v.told[i], numbers) {
			v.told[i] = append(v.told[i][:0], numbers...)
			tell(owner+label, numbers...)
		}
		i, b = i+1, numbers[:0]
	}
	for lp := range k.Processes {
		p, l := &k.Processes[lp], &v.ledgers[lp]
		owner = fmt.Sprint(lp, ".")
		field("state", ofState(b, p.State))
		field("executed", ofAll(b, p.Input[:p.Executed], ofEvent))
		field("pending", ofAll(b, p.Input[p.Executed:], func(b []int, e timewarp.Event) []int { return ofMessage(b, e.Message) }))
		field("output", ofAll(b, p.Output, ofAnti))
		field("early", ofAll(b, p.Early, ofMessage))
		field("doubtful", ofAll(b, p.Doubtful, ofAnti))
		field("states", ofAll(b, p.States, func(b []int, s timewarp.Saved[int]) []int { return ofState(append(b, s.After), s.State) }))
		field("committed,collected,gvt,lvt", append(b, p.Committed, p.Collected, ofClock(p.GVT), ofClock(p.LVT())))
		field("fossils", append(b, l.fossils...))
		field("fossil-antis", append(b, l.fossilAntis...))
		field("commits", append(b, l.commits...))
	}
	owner = ""
	field("network", v.ofNetwork(b))
	done := 0
	if k.Done() {
		done = 1
	}
	field("gvt,done", append(b, ofClock(k.TrueGVT()), done))
}

// ofNetwork leaves out the signals of a GVT algorithm.
func (v *kernelView) ofNetwork(b []int) []int {
	for _, inbox := range v.kernel.Network {
		packets := slices.DeleteFunc(slices.Clone(inbox), func(p timewarp.Packet) bool { return p.Kind == timewarp.Control })
		if v.kernel.Options.Reorder {
			slices.SortFunc(packets, func(p, q timewarp.Packet) int {
				return cmp.Or(cmp.Compare(p.From, q.From), slices.Compare(ofPacket(nil, p), ofPacket(nil, q)))
			})
		}
		b = ofAll(b, packets, ofPacket)
	}
	return b
}

func (v *kernelView) ofStep(s timewarp.Step) []int {
	switch s.Kind {
	case timewarp.Execute:
		return []int{0, int(s.LP)}
	case timewarp.Deliver:
		return ofPacket([]int{1}, v.kernel.Network[s.LP][s.Packet])
	default:
		return []int{2}
	}
}

func (v *kernelView) ofSteps(steps []timewarp.Step) []int {
	all := make([][]int, len(steps))
	for i, s := range steps {
		all[i] = v.ofStep(s)
	}
	slices.SortFunc(all, slices.Compare)
	return slices.Concat(all...)
}

func ofAll[T any](b []int, all []T, of func([]int, T) []int) []int {
	for _, x := range all {
		b = of(b, x)
	}
	return b
}

func ofClock(t spec.Time) int {
	if t == spec.Inf {
		return -1
	}
	return int(t)
}

func ofText(b []int, text string) []int {
	return ofAll(append(b, len(text)), []byte(text), func(b []int, c byte) []int { return append(b, int(c)) })
}

func ofMessage(b []int, m model.Message) []int {
	return append(b, int(m.Time), int(m.Age), int(m.From), int(m.Seq), int(m.To), int(m.Data))
}

func ofState(b []int, s model.State[int]) []int { return append(b, s.Model, int(s.Clock), int(s.Sent)) }
func ofAnti(b []int, a timewarp.Anti) []int     { return ofMessage(ofMessage(b, a.Message), a.Cause) }
func ofPacket(b []int, p timewarp.Packet) []int { return ofMessage(append(b, int(p.Kind)), p.Message) }

func ofEvent(b []int, e timewarp.Event) []int {
	return ofText(ofText(ofMessage(b, e.Message), e.Output), e.Failure)
}

func ofSequential(e sequential.Event[int]) []int {
	b := ofEvent(nil, timewarp.Event{Message: e.Message, Outcome: timewarp.Outcome{Output: e.Output, Failure: e.Failure}})
	return ofAll(ofState(b, e.Before), e.Sends, ofMessage)
}

func appendLine(b []byte, label string, numbers []int) []byte {
	b = append(b, label...)
	for _, x := range numbers {
		b = strconv.AppendInt(append(b, ' '), int64(x), 10)
	}
	return append(b, '\n')
}
