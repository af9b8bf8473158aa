package hla

import "strconv"

// Names are what a log calls its federates and messages, by number. Those
// that it does not list are called A, B, ... and m1, m2, ...
type Names struct {
	Feds []string
	IDs  []string // IDs[0] is unused
}

// Fed names a federate.
func (n Names) Fed(f Fed) string {
	switch {
	case int(f) < len(n.Feds):
		return n.Feds[f]
	case f < 26:
		return string('A' + rune(f))
	}
	return "F" + strconv.Itoa(int(f)+1)
}

// ID names a message.
func (n Names) ID(id ID) string {
	switch {
	case id == 0:
		return "a message"
	case 0 < id && int(id) < len(n.IDs):
		return n.IDs[id]
	}
	return "m" + strconv.FormatInt(int64(id), 10)
}

// Call writes a call or a callback as the field does: "NMR(5)", "send(m1, 3)".
func (n Names) Call(r *Record) string {
	switch {
	case r.Op.IsAdvance(), r.Op == Grant, r.Op == RegulationEnabled, r.Op == ConstraintEnabled:
		return r.Op.Short() + "(" + r.Time.String() + ")"
	case r.Op == EnableRegulation || r.Op == ModifyLookahead:
		return r.Op.String() + "(" + r.Lookahead.String() + ")"
	case (r.Op == Send || r.Op == Receive) && !r.Untimed:
		return r.Op.String() + "(" + n.ID(r.ID) + ", " + r.Time.String() + ")"
	case r.Op == Send, r.Op == Receive, r.Op == Retract, r.Op == RequestRetraction:
		return r.Op.String() + "(" + n.ID(r.ID) + ")"
	}
	return r.Op.String()
}
