package gvt

import (
	"slices"

	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// Samadi is Samadi's algorithm. Every message is acknowledged, and until then
// its sender answers for its stamp. A process that has reported, and has not
// yet heard the result, marks its acknowledgements: it is too late for it to
// answer for those messages, so their senders still must.
type Samadi struct {
	Rounds
	Unacknowledged []spec.Time // in order
	LeastMarked    spec.Time   // among the acknowledgements since the last report
	Reported       bool

	// Process 0 gathers the reports.
	Reports int
	Least   spec.Time
}

// NewSamadi makes one process's part.
func NewSamadi() timewarp.Algorithm { return &Samadi{LeastMarked: spec.Inf, Least: spec.Inf} }

// Start implements [timewarp.Algorithm].
func (a *Samadi) Start(p timewarp.Port) {
	a.Running = true
	ask(p, "request")
	a.gather(p, a.report(p))
}

// Send implements [timewarp.Algorithm].
func (a *Samadi) Send(_ timewarp.Port, _ tw.LP, stamp spec.Time) timewarp.Signal {
	i, _ := slices.BinarySearch(a.Unacknowledged, stamp)
	a.Unacknowledged = slices.Insert(a.Unacknowledged, i, stamp)
	return timewarp.Signal{}
}

// Receive implements [timewarp.Algorithm].
func (a *Samadi) Receive(p timewarp.Port, from tw.LP, stamp spec.Time, _ timewarp.Signal) {
	ack := timewarp.Signal{Kind: "ack", Time: stamp}
	if a.Reported {
		ack.Kind = "marked ack"
	}
	p.Signal(from, ack)
}

// Control implements [timewarp.Algorithm].
func (a *Samadi) Control(p timewarp.Port, _ tw.LP, s timewarp.Signal) {
	switch s.Kind {
	case "marked ack":
		a.LeastMarked = min(a.LeastMarked, s.Time)
		fallthrough
	case "ack":
		i, _ := slices.BinarySearch(a.Unacknowledged, s.Time)
		a.Unacknowledged = slices.Delete(a.Unacknowledged, i, i+1)
	case "request":
		p.Signal(0, timewarp.Signal{Kind: "report", Time: a.report(p)})
	case "report":
		a.gather(p, s.Time)
	case Result:
		a.Reported = false
		a.Relay(p, s)
	}
}

// report gives the least stamp that this process answers for.
func (a *Samadi) report(p timewarp.Port) spec.Time {
	least := min(p.LVT(), a.LeastMarked)
	if len(a.Unacknowledged) > 0 {
		least = min(least, a.Unacknowledged[0])
	}
	a.Reported, a.LeastMarked = true, spec.Inf
	return least
}

func (a *Samadi) gather(p timewarp.Port, report spec.Time) {
	a.Least = min(a.Least, report)
	if a.Reports++; a.Reports == p.Processes() {
		a.Announce(p, a.Least)
		a.Reports, a.Least = 0, spec.Inf
	}
}
