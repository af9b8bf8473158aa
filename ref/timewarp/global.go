package timewarp

import (
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// TrueGVT is global virtual time by its definition: the least of all LVTs and
// of the stamps in transit, anti-messages included. No process can know it; it
// is the yardstick for the algorithms that estimate it.
func (k *Kernel[S]) TrueGVT() spec.Time {
	gvt := spec.Inf
	for lp := range k.Processes {
		gvt = min(gvt, k.Processes[lp].LVT())
		for _, packet := range k.Network[lp] {
			if packet.Kind != Control {
				gvt = min(gvt, packet.Message.Time)
			}
		}
	}
	return gvt
}

// Adopt takes a new GVT, and with it does GVT's five duties. The events below
// it commit, which releases their output (1) and makes their errors count (2).
// Their memory is reclaimed (3). The window moves on (4). The end is seen (5).
func (p turn[S]) Adopt(gvt spec.Time) {
	if gvt == p.GVT {
		return
	}
	p.observe(Action{Op: tw.GVT, LP: p.lp, GVT: gvt, Was: p.GVT})
	if p.finished() {
		return
	}
	p.GVT = gvt
	for ; p.Committed < p.Executed && p.Input[p.Committed].Time < gvt; p.Committed++ {
		e := p.Input[p.Committed]
		p.observe(Action{Op: tw.Commit, LP: p.lp, Packet: Packet{Message: e.Message}, Outcome: e.Outcome})
	}
	p.collectFossils()
	if p.finished() {
		p.kernel.Finished++
	}
}

// inWindow is flow control: a process may run only so far ahead of its GVT.
func (p turn[S]) inWindow() bool {
	window := p.kernel.Options.Window
	return window == 0 || p.LVT() <= p.GVT+window
}

// finished is termination: no event before the end time can ever come again.
func (p turn[S]) finished() bool { return p.GVT >= p.kernel.Options.End }
