// Package galt is the reference time manager for HLA (IEEE 1516.1, clause 8).
//
// A [Manager] is a state and its enabled steps. Federates' calls go in through
// [Manager.Call]; [Manager.Steps] lists what the manager may do next, and
// [Manager.Take] does one of those things and gives the callbacks. Which step
// comes next is the caller's choice, and [Manager.Rest] takes them all.
//
// Every regulating federate has an output time, below which it will send
// nothing. A federate's GALT is the least output time of the others, and its
// request is granted once GALT has reached what it needs. How output times are
// worked out is the [Algorithm].
//
// The paper is in four files: manager.go (want and ELT), algorithm.go (output
// times), window.go (GALT and what a request needs) and step.go (the grant).
// The others each add one service of the standard, or one way to run a manager.
package galt

import (
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// An RTI is a [Manager], or something built around one.
type RTI interface {
	Call(r *hla.Record)
	Steps(steps []Step) []Step
	Take(s Step, out []hla.Record) []hla.Record
}

// A Manager is the time manager of one federation.
type Manager struct {
	Algorithm Algorithm  `explore:"-"`
	Federates []Federate // by hla.Fed; it grows as they join

	later []spec.Bound `explore:"-"` // room for Rest to work in
}

// New returns the manager of an empty federation.
func New(a Algorithm) *Manager { return &Manager{Algorithm: a} }

// A Federate is what the manager keeps for one federate.
type Federate struct {
	hla.Federate
	// GALT is the stored GALT, which may be out of date. It is kept only while
	// the federate is [Federate.Listening], and only if the algorithm asks.
	GALT  spec.Bound
	Queue Queue     // timestamp-order messages not yet delivered
	Inbox []Message // receive-order messages not yet delivered

	Sent      Queue    // messages that it may yet retract
	Retracted []hla.ID // delivered to it and since retracted, which it has not been told
}

// Want is the earliest time at which the federate may next act. A flush may be
// granted below the time asked for, so nobody may rely on it moving at all.
func (f *Federate) Want() spec.Time {
	switch {
	case !f.Advancing(), f.Request == hla.FQR && f.Constrained():
		return f.Time
	case f.Request.IsNext():
		return min(f.Requested, f.Queue.Next())
	}
	return f.Requested
}

// ELT is the paper's effective logical time, want plus lookahead: the floor
// that a grant at Want would leave.
func (f *Federate) ELT() spec.Bound { return f.FloorAt(f.Want()) }

// Listening reports whether the federate regulates and waits in NMR or NMRA,
// so that a message to it could make it send earlier.
func (f *Federate) Listening() bool { return f.Request.IsNext() && f.Regulating() && f.Constrained() }

// ELTGiven is the least ELT that a listening federate can be left with by
// messages that respect b.
func (f *Federate) ELTGiven(b spec.Bound) spec.Bound { return f.ELT().Min(f.FloorAt(b.Time).Max(b)) }

// Call makes a federate's call. It sets r.Error to the name of the standard's
// exception if the call is refused, and writes the answer to a query into r.
// Callbacks come only from steps.
func (m *Manager) Call(r *hla.Record) {
	switch r.Error = m.Refusal(r); {
	case r.Error != "":
	case r.Op.IsQuery():
		m.answer(r)
	default:
		m.accept(r)
	}
}

func (m *Manager) accept(r *hla.Record) {
	for int(r.Fed) >= len(m.Federates) {
		m.Federates = append(m.Federates, Federate{})
	}
	f := &m.Federates[r.Fed]
	switch r.Op {
	case hla.Send:
		m.send(r)
	case hla.Retract:
		m.retract(r.Fed, r.ID)
	case hla.DisableConstraint:
		for len(f.Queue) > 0 {
			f.Inbox = append(f.Inbox, f.Queue.Pop())
		}
	case hla.Resign:
		*f = Federate{}
		m.forgetReceiver(r.Fed)
	case hla.NMR, hla.NMRA:
		if m.Algorithm.StoresGALT() {
			f.GALT = m.GALT(r.Fed)
		}
	}
	f.apply(r)
}

// apply notes a call or a callback, and drops what the federate no longer needs.
func (f *Federate) apply(r *hla.Record) {
	f.Apply(r)
	if !f.Listening() {
		f.GALT = spec.Bound{}
	}
	for len(f.Sent) > 0 && f.Sent.Next() <= f.Time {
		f.Sent.Pop()
	}
}

func (m *Manager) joined(i hla.Fed) bool {
	return i >= 0 && int(i) < len(m.Federates) && m.Federates[i].Joined
}
