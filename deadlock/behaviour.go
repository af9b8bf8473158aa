package deadlock

import (
	"slices"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Deadlocked lists the federates whose requests no continuation grants, in
// which no federate calls while it waits, and nobody joins, resigns, enables or
// disables. Others may still be running: a deadlock can be partial.
//
// It plays the most helpful continuations on copies of the manager, so a federate
// that it leaves out has really been granted. That none does better assumes that
// output times do not fall as want and the stored GALT rise. It is undecided if null
// messages creep on past [galt.Patience], and then lists those not yet granted.
func Deadlocked(m *galt.Manager) (set []hla.Fed, decided bool) {
	set, decided = play(m.Clone())
	if !slices.ContainsFunc(m.Federates, func(f galt.Federate) bool { return f.Request == hla.FQR }) {
		return set, decided
	}
	// A stored GALT that falls first leaves a flush lower, and so able to wake more.
	for _, s := range m.Steps(nil) {
		if s.Kind == galt.Update && len(set) > 0 && decided {
			lower := m.Clone()
			lower.Take(s, nil)
			var still []hla.Fed
			still, decided = play(lower)
			set = slices.DeleteFunc(set, func(i hla.Fed) bool { return !slices.Contains(still, i) })
		}
	}
	return set, decided
}

// play grants all it can, and lists those who are left waiting. Stored GALTs only rise.
func play(m *galt.Manager) (_ []hla.Fed, decided bool) {
	c := continuation{m, make([]bool, len(m.Federates))}
	for decided = true; decided; {
		c.stepAside()
		// A new regulator and a flush are left with a lower floor the sooner they are served.
		if c.serve(galt.Regulate) || c.serve(galt.Constrain) || c.serve(galt.Grant) {
			continue
		}
		moved := false
		_, decided = c.RestWith(nil, func(s galt.Step, fresh spec.Bound) bool {
			rises := s.Kind == galt.Update && c.Federates[s.Fed].GALT.Less(fresh)
			moved = moved || rises
			return rises
		})
		if !moved {
			break
		}
	}
	// Regulation that has no safe time to begin at is impossible, not deadlocked.
	return slices.DeleteFunc(Waiting(c.Manager), func(i hla.Fed) bool { return c.aside[i] || c.Need(i).Time == -spec.Inf }), decided
}

type continuation struct {
	*galt.Manager
	aside []bool // it has run, and is out of everybody's way
}

// stepAside has each running federate do all it can for the rest: it sends the
// earliest message it may to those that a message would wake, and then asks for
// the end of time.
func (c *continuation) stepAside() {
	for j := range hla.Fed(len(c.Federates)) {
		if f := &c.Federates[j]; f.Regulating() && !f.Waiting() {
			wake := hla.Record{Op: hla.Send, Fed: j, Time: f.Floor.Least()}
			for i := range c.Federates {
				if to := &c.Federates[i]; to.Request.IsNext() && wake.Time < to.Want() {
					wake.To = append(wake.To, hla.Fed(i))
				}
			}
			c.Call(&wake)
			c.Call(&hla.Record{Op: hla.TAR, Fed: j, Time: spec.Inf})
			c.aside[j] = true
		}
	}
}

// serve takes the steps of one kind, and reports whether there were any.
func (c *continuation) serve(kind galt.Kind) bool {
	callbacks, _ := c.RestWith(nil, func(s galt.Step, _ spec.Bound) bool { return s.Kind == kind && !c.aside[s.Fed] })
	return len(callbacks) > 0
}
