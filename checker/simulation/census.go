package simulation

import (
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

func half(m *model.Message, anti bool) tw.Half {
	return tw.Half{From: m.From, To: m.To, Time: m.Time, Content: content(m), Anti: anti}
}

// alwaysCounted is the size up to which a system has a census after every step.
// A larger one has them as often as keeps the cost of a step constant.
const alwaysCounted = 200

// census sums the messages and anti-messages in the kernel's real queues.
func (w *world[S]) census() {
	w.uncounted++
	if size := len(w.held) + len(w.Processes); size > alwaysCounted && w.uncounted < 16*size && !w.monitor.Finite && !w.Done() {
		return
	}
	w.held, w.uncounted = w.held[:0], 0
	for lp := range w.Processes {
		w.held = append(inTransit(inQueues(w.held, &w.Processes[lp]), w.Network[lp]), w.ledgers[lp]...)
	}
	// The monitor sees no record that the log lacks, so both give one verdict.
	w.monitor.Exercised.Add(spec.TWAnnihilation)
	if w.trustSums && sum(w.held) == 0 {
		return
	}
	if r := tw.Ledger(nil).Census(w.held); r.Sum != 0 {
		w.record(r)
	}
}

// sum is zero if the halves cancel, and otherwise as seldom as two fingerprints collide.
func sum(halves []tw.Half) (total uint64) {
	for _, h := range halves {
		if h.Anti {
			total -= uint64(h.Content)
		} else {
			total += uint64(h.Content)
		}
	}
	return total
}

func inQueues[S comparable](held []tw.Half, p *timewarp.Process[S]) []tw.Half {
	for i := range p.Input {
		held = append(held, half(&p.Input[i].Message, false))
	}
	for i := range p.Early {
		held = append(held, half(&p.Early[i], true))
	}
	for _, antis := range [...][]timewarp.Anti{p.Output, p.Doubtful} {
		for i := range antis {
			held = append(held, half(&antis[i].Message, true))
		}
	}
	return held
}

func inTransit(held []tw.Half, in timewarp.Inbox) []tw.Half {
	for i := range in {
		if in[i].Kind != timewarp.Control {
			held = append(held, half(&in[i].Message, in[i].Kind == timewarp.Negative))
		}
	}
	return held
}
