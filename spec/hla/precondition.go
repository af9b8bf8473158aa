package hla

import "github.com/warpcheck/warpcheck/spec"

// precondition judges whether a call was rightly accepted or refused. The
// exception's name is not judged: RTIs and editions of the standard differ.
func (m *Monitor) precondition(f *Member, r *Record) {
	switch {
	case f.Joined && r.Op == Retract:
		m.mayRetract(f, r)
		return
	case f.Joined && r.Op == Send && !r.Untimed && f.Regulation != Off:
		m.maySend(f, r)
		return
	}
	m.Exercised.Add(spec.HLAPrecondition)
	why, refused := f.Forbids(r), r.Error != ""
	if (why != "") == refused {
		return
	}
	var found *spec.Finding
	switch call := m.Names.Call(r); {
	case !refused:
		found = m.breach(illegalAccepted, r.At, r.Fed, "'s %s was accepted, although %s", call, why)
		f.Joined = true
	case r.Op.IsAdvance() && r.Time == f.Time:
		found = m.breach(nowRefused, r.At, r.Fed, "'s %s was refused with %s, but asking for the current time is legal", call, r.Error)
	case r.Op == ModifyLookahead && r.Lookahead < f.ActualLookahead():
		found = m.breach(decreaseRefused, r.At, r.Fed, "'s %s was refused with %s, but a decrease is legal and takes effect gradually", call, r.Error)
		m.citeFloor(found, r.Fed)
	default:
		found = m.breach(legalRefused, r.At, r.Fed, "'s %s is legal and was refused with %s", call, r.Error)
	}
	m.citeTime(found, r.Fed)
	m.citeRequest(found, r.Fed)
}

// Forbids says why a call is illegal, or "" if it is not. A stamp and a
// retraction have laws of their own.
func (f *Federate) Forbids(r *Record) string {
	advance, lookahead := r.Op.IsAdvance(), r.Op == EnableRegulation || r.Op == ModifyLookahead
	switch {
	case r.Op == Join && f.Joined:
		return "it has joined already"
	case r.Op != Join && !f.Joined:
		return "it has not joined"
	case f.Advancing() && (advance || lookahead || r.Op == EnableConstraint):
		return "it is advancing"
	case advance && f.Waiting():
		return "an enable is pending"
	case advance && r.Time < f.Time:
		return "that time has passed"
	case lookahead && r.Lookahead < 0:
		return "a lookahead cannot be negative"
	case r.Op == EnableRegulation && f.Regulation != Off,
		r.Op == EnableConstraint && f.Constraint != Off,
		r.Op == EnableAsynchronous && f.Asynchronous:
		return "that is enabled or pending already"
	case !f.Regulating() && (r.Op == DisableRegulation || r.Op == ModifyLookahead || r.Op == QueryLookahead):
		return "it is not regulating"
	case r.Op == DisableConstraint && !f.Constrained(),
		r.Op == DisableAsynchronous && !f.Asynchronous:
		return "that is not enabled"
	}
	return ""
}
