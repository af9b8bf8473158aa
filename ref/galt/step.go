package galt

import (
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A Step is one thing that the manager does for one federate. It changes no
// other federate.
type Step struct {
	Kind Kind
	Fed  hla.Fed
	From hla.Fed // the other end of the link, in an Arrive
}

// A Kind is a kind of step.
type Kind uint8

// Regulate, Constrain and Grant begin as Deliver does.
const (
	Deliver   Kind = iota // hand over receive-order messages and requests for retraction
	Regulate              // begin regulation
	Constrain             // begin constraint
	Grant                 // deliver the messages that the advance covers, and grant it
	Update                // bring the stored GALT up to date

	Forward // of a [Remote]: a call reaches the manager
	Return  // of a [Remote]: a callback reaches the federate
	Arrive  // of [Peers]: a message or a null message reaches the federate
)

func (k Kind) String() string {
	return [...]string{"deliver", "regulate", "constrain", "grant", "update", "forward", "return", "arrive"}[k]
}

// Steps appends the enabled steps to steps. With none, the manager is at rest.
func (m *Manager) Steps(steps []Step) []Step {
	w := m.Window()
	for i := range hla.Fed(len(m.Federates)) {
		steps = m.stepsFor(i, w.GALT(i), steps)
	}
	return steps
}

// stepsFor appends the steps for one federate. What it waits for is inside the
// window once its GALT has reached what it needs.
func (m *Manager) stepsFor(i hla.Fed, galt spec.Bound, steps []Step) []Step {
	f := &m.Federates[i]
	if len(f.Retracted) > 0 || len(f.Inbox) > 0 && f.receptive() {
		steps = append(steps, Step{Kind: Deliver, Fed: i})
	}
	if !f.Waiting() {
		return steps
	}
	inside := !galt.Less(m.Need(i))
	if f.Regulation == hla.Pending && (inside || !f.Constrained()) {
		if _, ok := m.regulationTime(f); ok {
			steps = append(steps, Step{Kind: Regulate, Fed: i})
		}
	}
	switch {
	case inside && f.Constraint == hla.Pending:
		steps = append(steps, Step{Kind: Constrain, Fed: i})
	case inside && f.Advancing():
		steps = append(steps, Step{Kind: Grant, Fed: i})
	case f.Listening() && m.Algorithm.StoresGALT() && (galt.Less(f.GALT) || f.GALT.Less(galt)):
		steps = append(steps, Step{Kind: Update, Fed: i})
	}
	return steps
}

// Take takes an enabled step, and appends its callbacks to out.
func (m *Manager) Take(s Step, out []hla.Record) []hla.Record {
	return m.take(s, m.GALT(s.Fed), out)
}

func (m *Manager) take(s Step, galt spec.Bound, out []hla.Record) []hla.Record {
	f := &m.Federates[s.Fed]
	if s.Kind == Update {
		f.GALT = galt
		return out
	}
	out = f.deliverUnordered(s.Fed, out)
	switch s.Kind {
	case Regulate:
		return m.regulate(s.Fed, out)
	case Constrain:
		return f.callback(s.Fed, hla.ConstraintEnabled, f.Time, out)
	case Grant:
		return f.grant(s.Fed, galt, out)
	}
	return out
}

// grant delivers the messages up to what the federate wants, and moves it there.
// A flush delivers them all, and moves it only as far as is safe.
func (f *Federate) grant(i hla.Fed, galt spec.Bound, out []hla.Record) []hla.Record {
	t, covered := f.Want(), f.Want()
	if f.Request == hla.FQR && f.Constrained() {
		t, covered = max(f.Time, min(f.Requested, galt.Time, f.Queue.Next())), spec.Inf
	}
	return f.callback(i, hla.Grant, t, f.deliverUpTo(i, covered, out))
}

func (f *Federate) callback(i hla.Fed, op hla.Op, t spec.Time, out []hla.Record) []hla.Record {
	out = append(out, hla.Record{Op: op, Fed: i, Time: t})
	f.apply(&out[len(out)-1])
	return out
}
