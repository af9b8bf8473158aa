package planted

import (
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// hooks stand in for the manager's own methods, where they are not nil.
type hooks struct {
	call func(m *galt.Manager, r *hla.Record)
	// extra is a step for a federate that the manager does not offer.
	extra func(m *galt.Manager, i hla.Fed) (galt.Kind, bool)
	// withhold hides a step that it does.
	withhold func(m *galt.Manager, s galt.Step) bool
	take     func(m *galt.Manager, s galt.Step) []hla.Record
}

type wrapper struct {
	m *galt.Manager
	hooks
}

func (w *wrapper) Call(r *hla.Record) {
	if w.call == nil {
		w.m.Call(r)
	} else {
		w.call(w.m, r)
	}
}

func (w *wrapper) Steps(steps []galt.Step) []galt.Step {
	kept := len(steps)
	steps = w.m.Steps(steps)
	for _, s := range steps[kept:] {
		if w.withhold == nil || !w.withhold(w.m, s) {
			steps[kept] = s
			kept++
		}
	}
	steps = steps[:kept]
	for i := hla.Fed(0); w.extra != nil && int(i) < len(w.m.Federates); i++ {
		if kind, ok := w.extra(w.m, i); ok {
			steps = append(steps, galt.Step{Kind: kind, Fed: i})
		}
	}
	return steps
}

func (w *wrapper) Take(s galt.Step, out []hla.Record) []hla.Record {
	if w.take == nil {
		return w.m.Take(s, out)
	}
	return append(out, w.take(w.m, s)...)
}

// afterCall lets change alter an accepted call of one kind, and its caller.
func afterCall(op hla.Op, change func(f *galt.Federate, r *hla.Record)) hooks {
	return hooks{call: func(m *galt.Manager, r *hla.Record) {
		if m.Call(r); r.Op == op && r.Error == "" {
			change(&m.Federates[r.Fed], r)
		}
	}}
}

// accepting lets a call go through that is refused with this exception.
func accepting(op hla.Op, exception string) hooks {
	return hooks{call: func(m *galt.Manager, r *hla.Record) {
		if r.Op == op && m.Refusal(r) == exception {
			r.Error = ""
			m.Follow(r)
		} else {
			m.Call(r)
		}
	}}
}

// hidingQueue takes the steps for which hide holds as if nothing were queued.
// What it hid stays queued, unless it is to deliver that all the same.
func hidingQueue(hide func(f *galt.Federate) bool, deliver bool) hooks {
	return hooks{take: func(m *galt.Manager, s galt.Step) (out []hla.Record) {
		f := &m.Federates[s.Fed]
		if s.Kind != galt.Grant || !hide(f) {
			return m.Take(s, nil)
		}
		hidden := f.Queue
		f.Queue = nil
		for deliver && len(hidden) > 0 {
			out = append(out, received(s.Fed, hidden.Pop()))
		}
		out = m.Take(s, out)
		f.Queue = hidden
		return out
	}}
}

func received(i hla.Fed, msg galt.Message) hla.Record {
	return hla.Record{Op: hla.Receive, Fed: i, ID: msg.ID, Time: msg.Time}
}

// output is an algorithm that stores no GALT.
type output func(j *galt.Federate) spec.Bound

func (o output) Output(j *galt.Federate) spec.Bound { return o(j) }
func (output) StoresGALT() bool                     { return false }
