package galt

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Follow notes a line of another RTI's log and judges nothing, so that the
// manager ends in the state in which the log ends. A message must be sent before
// it is received. One that lists no subscribers is queued for nobody.
func (m *Manager) Follow(r *hla.Record) {
	switch {
	case r.Op == hla.Reset:
		m.Federates = nil
	case r.Error != "" || r.Op == hla.Send && r.Unaddressed:
	case r.Op == hla.Join && r.Fed >= 0, r.Op.IsCall() && m.joined(r.Fed):
		m.accept(r)
	case r.Op.IsCallback() && m.joined(r.Fed):
		m.Federates[r.Fed].follow(r)
	}
	if m.Algorithm.StoresGALT() { // no log shows these steps
		m.round(nil, func(s Step, _ spec.Bound) bool { return s.Kind == Update })
	}
}

func (f *Federate) follow(r *hla.Record) {
	switch r.Op {
	case hla.Receive:
		f.drop(r.ID)
		if f.Request.IsNext() && !r.ReceiveOrder { // the grant is now due at this stamp
			f.Requested = max(f.Time, min(f.Requested, r.Time))
		}
	case hla.RequestRetraction:
		f.Retracted = slices.DeleteFunc(f.Retracted, func(id hla.ID) bool { return id == r.ID })
	default:
		f.apply(r)
		for len(f.Queue) > 0 && !f.Promise.Admits(f.Queue.Next()) { // lost, and past waiting for
			f.Queue.Pop()
		}
	}
}
