// Package gvt holds three distributed GVT algorithms: [Mattern], [Samadi] and
// a [Barrier] with message counts. Each meets in its own way the two troubles
// of the job: messages in transit, and processes that report at different
// moments. None needs first-in first-out links. They enter the kernel through
// [timewarp.Algorithm], as a new one would.
package gvt

import (
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// Rounds is what the algorithms share, and a new one may embed: process 0
// begins a round, and ends it by sending the result round the ring of
// processes. The next round waits for its return, so rounds never overlap.
type Rounds struct{ Running bool }

// Result is the kind of the signal that carries a new GVT.
const Result = "gvt"

// Ready implements [timewarp.Algorithm].
func (r *Rounds) Ready(p timewarp.Port) bool { return p.Self() == 0 && !r.Running }

// Announce adopts a GVT at process 0 and sends it on its way.
func (r *Rounds) Announce(p timewarp.Port, gvt spec.Time) {
	p.Adopt(gvt)
	p.Signal(Next(p), timewarp.Signal{Kind: Result, Time: gvt})
}

// Relay handles a Result.
func (r *Rounds) Relay(p timewarp.Port, s timewarp.Signal) {
	if p.Self() == 0 {
		r.Running = false
	} else {
		r.Announce(p, s.Time)
	}
}

// Next is the process after p in the ring.
func Next(p timewarp.Port) tw.LP { return (p.Self() + 1) % tw.LP(p.Processes()) }

// ask sends a signal to every process but 0, which is asking.
func ask(p timewarp.Port, kind string) {
	for lp := 1; lp < p.Processes(); lp++ {
		p.Signal(tw.LP(lp), timewarp.Signal{Kind: kind})
	}
}
