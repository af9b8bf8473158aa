package hla

import "github.com/warpcheck/warpcheck/spec"

// receiving reports whether a constrained federate may be given messages.
// Pending regulation may be moving it, as a TARA would.
func (f *Federate) receiving() bool { return f.Advancing() || f.Regulation == Pending }

func (m *Monitor) advancing(f *Member, r *Record) {
	if !f.Constrained() {
		return
	}
	m.Exercised.Add(spec.HLAAdvancing)
	switch {
	case f.receiving():
	case !r.ReceiveOrder:
		m.citeTime(m.breach(whileGranted, r.At, r.Fed, " received %s stamped %v while it was not advancing", m.Names.ID(r.ID), r.Time), r.Fed)
	case !f.Asynchronous && (!f.lateAsynchronous || m.order == LockStep):
		m.citeTime(m.breach(notAsynchronously, r.At, r.Fed, " received %s while it was not advancing, without asynchronous delivery", m.Names.ID(r.ID)), r.Fed)
		if f.lateAsynchronous {
			m.suspend(1, 0)
		}
	}
}
