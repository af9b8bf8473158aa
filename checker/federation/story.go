package federation

import (
	"fmt"
	"strings"

	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

func (w *World) tellStart() string {
	var each []string
	for i, name := range w.names.Feds {
		switch f := w.view(hla.Fed(i)); {
		case !f.Joined:
			name += " has not joined"
		case f.Regulating() && f.Constrained():
			name += " has lookahead " + f.Lookahead.String()
		case f.Regulating():
			name += " has lookahead " + f.Lookahead.String() + " and is not constrained"
		case f.Constrained():
			name += " does not regulate"
		default:
			name += " neither regulates nor is constrained"
		}
		each = append(each, name)
	}
	return "at time 0, " + strings.Join(each, "; ")
}

// tellFlight tells of the thing in flight that an action is about to land, if any.
func (w *World) tellFlight(a Action) string {
	switch name := w.names.Fed(a.Fed); {
	case a.Op == 0 && a.Kind == galt.Forward:
		return fmt.Sprintf("%s's %s reaches the time manager", name, w.remote.Links[a.Fed].Calls[0].Op.Short())
	case a.Op == 0 && a.Kind == galt.Arrive:
		l, from := w.peers.To(a.Fed)[a.other].InFlight[0], w.names.Fed(a.other)
		if l.Null {
			return fmt.Sprintf("%s's null message, %v, reaches %s", from, spec.Bound{Time: l.Time, Strict: l.Strict}, name)
		}
		return fmt.Sprintf("%s's message%s reaches %s's queue", from, stamped(l.Time, l.Untimed), name)
	}
	return ""
}

// tell tells an action that has been taken, by its records.
func (w *World) tell(a Action, flight string, records []hla.Record) string {
	var parts []string
	for i := range records {
		if r := &records[i]; r.Op != hla.Quiet {
			parts = append(parts, w.tellRecord(r))
		}
	}
	switch name := w.names.Fed(a.Fed); {
	case len(parts) > 0:
		return name + " " + strings.Join(parts, ", and ")
	case flight != "":
		return flight
	case a.Kind == galt.Update:
		return fmt.Sprintf("%s's stored GALT becomes %v", name, w.Manager.Federates[a.Fed].GALT)
	case w.network == Remote:
		return fmt.Sprintf("the time manager sends %s its callbacks (%v)", name, a.Kind)
	default:
		return fmt.Sprintf("the time manager's %v for %s gives no callback", a.Kind, name)
	}
}

func (w *World) tellRecord(r *hla.Record) string {
	if r.Error != "" {
		return fmt.Sprintf("calls %s and is refused with %s", w.names.Call(r), r.Error)
	}
	switch id := w.names.ID(r.ID); r.Op {
	case hla.TAR, hla.TARA, hla.NMR, hla.NMRA, hla.FQR:
		return "asks " + w.names.Call(r)
	case hla.Send:
		var to []string
		for _, i := range r.To {
			to = append(to, w.names.Fed(i))
		}
		return fmt.Sprintf("sends %s%s to %s", id, stamped(r.Time, r.Untimed), strings.Join(to, ", "))
	case hla.Receive:
		if r.ReceiveOrder {
			return "receives " + id + " in receive order"
		}
		return "receives " + id + stamped(r.Time, false)
	case hla.Grant:
		return "is granted " + r.Time.String()
	case hla.RegulationEnabled:
		return "begins to regulate at " + r.Time.String()
	case hla.ConstraintEnabled:
		return "becomes constrained at " + r.Time.String()
	case hla.RequestRetraction:
		return "is asked to retract " + id
	case hla.QueryLookahead:
		return fmt.Sprintf("calls %v and is told %v", r.Op, r.Lookahead)
	case hla.QueryGALT, hla.QueryLITS, hla.QueryTime:
		if r.Untimed {
			return fmt.Sprintf("calls %v and is told that it is undefined", r.Op)
		}
		return fmt.Sprintf("calls %v and is told %v", r.Op, r.Time)
	}
	return "calls " + w.names.Call(r)
}

func stamped(t spec.Time, untimed bool) string {
	if untimed {
		return ""
	}
	return " stamped " + t.String()
}

// tellWait ends the story of a request that is never answered.
func (w *World) tellWait() []string {
	if !w.AtRest() {
		return []string{"the time manager goes on like this for ever, and never calls back"}
	}
	end := []string{"the time manager has nothing left to do"}
	if c := deadlock.CircularWait(&w.Manager, deadlock.Waiting(&w.Manager)); c.Holds {
		end = append(end, c.Why(w.names))
	}
	return end
}
