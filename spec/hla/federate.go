package hla

import "github.com/warpcheck/warpcheck/spec"

// A Switch is the state of regulation or of constraint.
type Switch uint8

// An enable is Pending until its callback.
const (
	Off Switch = iota
	Pending
	On
)

// A Federate is what one federate knows of itself from its own calls and
// callbacks. It is bookkeeping, which a time manager may share with the laws:
// it says nothing of GALT or of what to grant.
type Federate struct {
	Joined       bool
	Regulation   Switch
	Constraint   Switch
	Asynchronous bool
	Request      Op        // the pending request to advance, or zero
	Requested    spec.Time // its time
	Time         spec.Time
	Lookahead    spec.Time // as last asked for; the actual one is greater during a decrease
	// Floor is Time plus the actual lookahead. It never falls while the federate
	// regulates, which makes a decrease gradual and keeps a strict floor strict.
	Floor spec.Bound
	// Promise is what may still arrive in timestamp order, by the grants made
	// while the federate was constrained.
	Promise spec.Bound
}

// Regulating reports whether the federate's sends are in timestamp order.
func (f *Federate) Regulating() bool { return f.Regulation == On }

// Constrained reports whether the federate receives in timestamp order.
func (f *Federate) Constrained() bool { return f.Constraint == On }

// Advancing reports whether a request to advance is pending.
func (f *Federate) Advancing() bool { return f.Request != 0 }

// Waiting reports whether a request to advance or an enable is pending.
func (f *Federate) Waiting() bool {
	return f.Advancing() || f.Regulation == Pending || f.Constraint == Pending
}

// PromiseAt is what could still arrive if the pending request were granted at t.
func (f *Federate) PromiseAt(t spec.Time) spec.Bound {
	return spec.Bound{Time: t, Strict: f.Request.IsStrict()}
}

// FloorAt is the floor that granting the pending request at t would leave. A
// lookahead too small to move t, as any is at infinity, counts as zero.
func (f *Federate) FloorAt(t spec.Time) spec.Bound {
	return f.Floor.Max(f.PromiseAt(t)).Max(spec.From(t + f.Lookahead))
}

// SendFloor bounds the stamps that a regulating federate may send now.
func (f *Federate) SendFloor() spec.Bound {
	if f.Advancing() {
		return f.FloorAt(f.Requested)
	}
	return f.Floor
}

// ActualLookahead is what queryLookahead answers.
func (f *Federate) ActualLookahead() spec.Time {
	if f.Floor.Time > f.Time+f.Lookahead {
		return f.Floor.Time - f.Time
	}
	return f.Lookahead
}

// Apply notes an accepted call, or a callback, of this federate.
func (f *Federate) Apply(r *Record) {
	switch r.Op {
	case Join, Resign:
		*f = Federate{Joined: r.Op == Join}
	case EnableRegulation:
		f.Regulation, f.Lookahead = Pending, r.Lookahead
	case RegulationEnabled:
		f.Regulation, f.Floor = On, spec.From(r.Time+f.Lookahead)
		f.moveTo(r.Time, spec.From(r.Time))
	case DisableRegulation:
		f.Regulation, f.Lookahead, f.Floor = Off, 0, spec.Bound{}
	case EnableConstraint:
		f.Constraint = Pending
	case ConstraintEnabled:
		f.Constraint, f.Time, f.Promise = On, r.Time, spec.From(r.Time)
	case DisableConstraint:
		f.Constraint, f.Promise = Off, spec.Bound{}
	case EnableAsynchronous, DisableAsynchronous:
		f.Asynchronous = r.Op == EnableAsynchronous
	case ModifyLookahead:
		f.Lookahead, f.Floor = r.Lookahead, f.Floor.Max(spec.From(f.Time+r.Lookahead))
	case TAR, TARA, NMR, NMRA, FQR:
		f.Request, f.Requested = r.Op, r.Time
	case Grant:
		if f.Regulating() {
			f.Floor = f.FloorAt(r.Time)
		}
		f.moveTo(r.Time, f.PromiseAt(r.Time))
		f.Request, f.Requested = 0, 0
	}
}

func (f *Federate) moveTo(t spec.Time, promise spec.Bound) {
	f.Time = t
	if f.Constrained() {
		f.Promise = f.Promise.Max(promise)
	}
}
