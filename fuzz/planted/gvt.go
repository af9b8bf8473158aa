package planted

import (
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/ref/gvt"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A GVT is a wrong GVT algorithm: a right one, wrapped.
type GVT struct {
	Name    string
	Law     spec.Law
	Shipped string
	New     func() timewarp.Algorithm

	scenario simulation.Scenario // for the model checker
}

// GVTs lists the wrong GVT algorithms. A GVT that is too high shows first as a
// message that it passes unexecuted, which breaks tw.delivery.
func GVTs() []GVT {
	mattern := func() gvt.Mattern { return *gvt.NewMattern().(*gvt.Mattern) }
	back, reorder := table(2, "B@1", "B@1 A@2"), simulation.Scenario{Links: "reorder"}
	return []GVT{
		{"GVT ignores messages in transit", spec.TWDelivery, "",
			func() timewarp.Algorithm { return &blind{mattern()} }, back},
		{"GVT ignores the moment of reporting", spec.TWDelivery, "",
			func() timewarp.Algorithm { return &renaming{gvt.NewSamadi(), "marked ack", "ack"} }, with(back, reorder)},
		{"GVT misses a message received after reporting", spec.TWDelivery, "wilseypa/warped2 46f3782",
			func() timewarp.Algorithm { return &reportsOnce{Mattern: mattern()} }, back},
		{"a barrier trusts counts that balance", spec.TWDelivery, "",
			func() timewarp.Algorithm { return &renaming{gvt.NewBarrier(), "stirred", "still"} },
			with(table(2, "B@1 A@3", "B@1 A@2", "A@3 B@4"), reorder)},
		{"one GVT overtakes another", spec.TWGVTFloor, "",
			func() timewarp.Algorithm { return &hasty{mattern()} }, with(table(2, "A@1 A@2"), reorder)},
		{"one process leaves the last GVT round early", spec.TWProgress, "ROOT-Sim/core 04c6af66",
			func() timewarp.Algorithm { return &leavesEarly{mattern()} }, back},
		{"an old stamp holds GVT for ever", spec.TWProgress, "",
			func() timewarp.Algorithm { return &remembers{mattern(), spec.Inf} }, back},
	}
}

// blind takes the least LVT and nothing else.
type blind struct{ gvt.Mattern }

func (*blind) Send(timewarp.Port, tw.LP, spec.Time) timewarp.Signal     { return timewarp.Signal{} }
func (*blind) Receive(timewarp.Port, tw.LP, spec.Time, timewarp.Signal) {}

// renaming takes one kind of signal for another.
type renaming struct {
	timewarp.Algorithm
	from, to string `explore:"-"`
}

func (r *renaming) Start(p timewarp.Port) {
	if b, ok := r.Algorithm.(*gvt.Barrier); ok {
		b.Stirred = false // its own report crosses no link
	}
	r.Algorithm.Start(p)
}

func (r *renaming) Control(p timewarp.Port, from tw.LP, s timewarp.Signal) {
	if s.Kind == r.from {
		s.Kind = r.to
	}
	r.Algorithm.Control(p, from, s)
}

// reportsOnce counts on every lap of the token, but reads its LVT only on the first.
type reportsOnce struct {
	gvt.Mattern
	reported spec.Time
}

type fixedLVT struct {
	timewarp.Port
	lvt spec.Time
}

func (p fixedLVT) LVT() spec.Time { return p.lvt }

func (r *reportsOnce) Start(p timewarp.Port) {
	r.reported = p.LVT()
	r.Mattern.Start(p)
}

func (r *reportsOnce) Control(p timewarp.Port, from tw.LP, s timewarp.Signal) {
	if s.Kind != gvt.Result && s.Round != r.Colour {
		r.reported = p.LVT()
	}
	r.Mattern.Control(fixedLVT{p, r.reported}, from, s)
}

// hasty begins a round before the last one's result has come back.
type hasty struct{ gvt.Mattern }

func (h *hasty) Control(p timewarp.Port, from tw.LP, s timewarp.Signal) {
	if p.Self() == 0 && s.Kind == gvt.Result {
		return
	}
	h.Mattern.Control(p, from, s)
	h.Running = h.Running && s.Count != 0
}

// leavesEarly passes nothing on once it has seen the end.
type leavesEarly struct{ gvt.Mattern }

type silentAtEnd struct{ timewarp.Port }

func (p silentAtEnd) Signal(to tw.LP, s timewarp.Signal) {
	if p.Adopted() < spec.Inf {
		p.Port.Signal(to, s)
	}
}

func (l *leavesEarly) Control(p timewarp.Port, from tw.LP, s timewarp.Signal) {
	l.Mattern.Control(silentAtEnd{p}, from, s)
}

// remembers answers for every stamp that it has ever sent.
type remembers struct {
	gvt.Mattern
	least spec.Time
}

func (r *remembers) Send(p timewarp.Port, to tw.LP, stamp spec.Time) timewarp.Signal {
	r.least = min(r.least, stamp)
	return r.Mattern.Send(p, to, stamp)
}

func (r *remembers) Control(p timewarp.Port, from tw.LP, s timewarp.Signal) {
	r.Mattern.Control(fixedLVT{p, min(p.LVT(), r.least)}, from, s)
}
