package galt

import "github.com/warpcheck/warpcheck/spec/hla"

// Refusal names the standard's exception for a call that is illegal now, and
// is empty for a legal one.
func (m *Manager) Refusal(r *hla.Record) string {
	switch joined := m.joined(r.Fed); {
	case !r.Op.IsCall() || r.Fed < 0:
		return "RTIinternalError"
	case r.Op == hla.Join:
		return when(joined, "FederateAlreadyExecutionMember")
	case !joined:
		return "FederateNotExecutionMember"
	}
	switch f := &m.Federates[r.Fed]; r.Op {
	case hla.TAR, hla.TARA, hla.NMR, hla.NMRA, hla.FQR:
		return f.advanceRefusal(r)
	case hla.Send:
		return when(f.Regulating() && !r.Untimed && !f.SendFloor().Admits(r.Time), "InvalidLogicalTime")
	case hla.EnableRegulation, hla.DisableRegulation, hla.ModifyLookahead, hla.QueryLookahead, hla.Retract:
		return f.regulationRefusal(r)
	case hla.EnableConstraint:
		return f.constraintRefusal()
	case hla.DisableConstraint:
		return when(!f.Constrained(), "TimeConstrainedIsNotEnabled")
	case hla.EnableAsynchronous:
		return when(f.Asynchronous, "AsynchronousDeliveryAlreadyEnabled")
	case hla.DisableAsynchronous:
		return when(!f.Asynchronous, "AsynchronousDeliveryAlreadyDisabled")
	}
	return ""
}

func (f *Federate) advanceRefusal(r *hla.Record) string {
	switch {
	case f.Advancing():
		return "InTimeAdvancingState"
	case f.Regulation == hla.Pending:
		return "RequestForTimeRegulationPending"
	case f.Constraint == hla.Pending:
		return "RequestForTimeConstrainedPending"
	}
	return when(r.Time < f.Time, "LogicalTimeAlreadyPassed")
}

func (f *Federate) regulationRefusal(r *hla.Record) string {
	switch enabling := r.Op == hla.EnableRegulation; {
	case enabling && f.Regulating():
		return "TimeRegulationAlreadyEnabled"
	case enabling && f.Regulation == hla.Pending:
		return "RequestForTimeRegulationPending"
	case !enabling && !f.Regulating():
		return "TimeRegulationIsNotEnabled"
	case r.Op == hla.Retract:
		return f.retractionRefusal(r.ID)
	case !enabling && r.Op != hla.ModifyLookahead:
		return ""
	case f.Advancing():
		return "InTimeAdvancingState"
	}
	return when(r.Lookahead < 0, "InvalidLookahead")
}

func (f *Federate) constraintRefusal() string {
	switch f.Constraint {
	case hla.On:
		return "TimeConstrainedAlreadyEnabled"
	case hla.Pending:
		return "RequestForTimeConstrainedPending"
	}
	return when(f.Advancing(), "InTimeAdvancingState")
}

func when(illegal bool, exception string) string {
	if illegal {
		return exception
	}
	return ""
}
