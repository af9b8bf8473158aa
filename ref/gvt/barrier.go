package gvt

import (
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// Barrier stops every process and waits for the network to drain; GVT is then
// the least LVT. Process 0 asks for message counts in waves. That they balance
// is not enough: a process may receive one message after it has reported, and
// send an anti-message that another counts in before it reports. So a wave
// decides only if, besides, nobody has sent or received since the wave before.
type Barrier struct {
	Rounds
	Balance int  // messages sent less received since the last report
	Stirred bool // there were any

	// Process 0 gathers the reports.
	Reports   int
	InTransit int
	Unsettled bool
	Least     spec.Time
}

// NewBarrier makes one process's part.
func NewBarrier() timewarp.Algorithm { return &Barrier{Least: spec.Inf} }

// Start implements [timewarp.Algorithm].
func (b *Barrier) Start(p timewarp.Port) {
	b.Running = true
	ask(p, "stop")
	b.gather(p, b.report(p))
}

// Send implements [timewarp.Algorithm].
func (b *Barrier) Send(timewarp.Port, tw.LP, spec.Time) timewarp.Signal {
	b.Balance, b.Stirred = b.Balance+1, true
	return timewarp.Signal{}
}

// Receive implements [timewarp.Algorithm].
func (b *Barrier) Receive(timewarp.Port, tw.LP, spec.Time, timewarp.Signal) {
	b.Balance, b.Stirred = b.Balance-1, true
}

// Control implements [timewarp.Algorithm].
func (b *Barrier) Control(p timewarp.Port, _ tw.LP, s timewarp.Signal) {
	switch s.Kind {
	case "stop":
		p.Signal(0, b.report(p))
	case "still", "stirred":
		b.gather(p, s)
	case Result:
		p.Pause(false)
		b.Relay(p, s)
	}
}

func (b *Barrier) report(p timewarp.Port) timewarp.Signal {
	// An event at GVT is not held up: round after round could otherwise starve it.
	p.Pause(p.LVT() > p.Adopted())
	s := timewarp.Signal{Kind: "still", Count: b.Balance, Time: p.LVT()}
	if b.Stirred {
		s.Kind = "stirred"
	}
	b.Balance, b.Stirred = 0, false
	return s
}

func (b *Barrier) gather(p timewarp.Port, report timewarp.Signal) {
	b.InTransit += report.Count
	b.Unsettled = b.Unsettled || report.Kind == "stirred"
	b.Least = min(b.Least, report.Time)
	if b.Reports++; b.Reports < p.Processes() {
		return
	}
	if b.InTransit == 0 && !b.Unsettled {
		b.Announce(p, b.Least)
	} else {
		b.Running = false // ready to start another wave, with everyone still paused
	}
	b.Reports, b.Unsettled, b.Least = 0, false, spec.Inf
}
