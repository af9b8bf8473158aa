package federation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Open bounds a scenario in which federates may make any legal call.
type Open struct {
	// Calls names the calls, as a script does. "all" stands for every one.
	Calls []string `yaml:"calls"`
	// Horizon is the latest time that is asked for or stamped.
	Horizon spec.Time `yaml:"horizon"`
	// Step is the distance between the times on offer, 1 by default.
	Step spec.Time `yaml:"step,omitempty"`
	// Messages is how many may be on their way to one federate, 1 by default.
	// With retraction it also limits how many each federate sends.
	Messages int `yaml:"messages,omitempty"`
	// InFlight is how many calls a remote federate may have on their way, 2 by default.
	InFlight int `yaml:"in-flight,omitempty"`
	// Lookaheads are those that a federate may ask for. By default they are its
	// own and zero.
	Lookaheads []spec.Time `yaml:"lookaheads,omitempty"`
	// Illegal adds the calls that must be refused.
	Illegal bool `yaml:"illegal,omitempty"`
}

type openPlan struct {
	Open
	ops   []hla.Op
	times []spec.Time
}

func (p *plan) planOpen(given *Open) (*openPlan, error) {
	o := &openPlan{Open: *given}
	o.Step, o.Messages, o.InFlight = cmp.Or(o.Step, 1), cmp.Or(o.Messages, 1), cmp.Or(o.InFlight, 2)
	switch {
	case len(o.Calls) == 0:
		return nil, errors.New("it needs calls, such as [TAR, NMR, send] or [all]")
	case o.Horizon == 0 || !isLength(o.Horizon) || !isLength(o.Step):
		return nil, errors.New("it needs a horizon; that and the step must be finite and above 0")
	case o.Horizon/o.Step >= MaxTimes || len(o.Lookaheads) > MaxTimes:
		return nil, fmt.Errorf("it offers more than %d times or lookaheads", MaxTimes)
	case o.Messages < 0 || o.InFlight < 0:
		return nil, errors.New("messages and in-flight cannot be negative")
	case slices.ContainsFunc(o.Lookaheads, func(t spec.Time) bool { return !isLength(t) }):
		return nil, errors.New("a lookahead must be finite and not negative")
	}
	// 3 times 0.1 is a little over 0.3, and a horizon of 0.3 means to include it.
	for k := spec.Time(0); (k-1e-9)*o.Step <= o.Horizon; k++ {
		o.times = append(o.times, min(k*o.Step, o.Horizon))
	}
	for _, name := range o.Calls {
		if strings.EqualFold(strings.TrimSpace(name), everybody) {
			o.ops = append(o.ops, Calls(p.network)...)
			p.retracts = supports(p.network, hla.Retract)
			continue
		}
		op, rest := parseOp(words(name))
		if op == 0 || len(rest) > 0 {
			return nil, fmt.Errorf("%.40q: %w", name, errNoCall)
		}
		if err := p.admit(op); err != nil {
			return nil, err
		}
		o.ops = append(o.ops, op)
	}
	slices.Sort(o.ops)
	o.ops = slices.Compact(o.ops)
	return o, nil
}

// Calls lists every call and query that a network has.
func Calls(network string) (all []hla.Op) {
	for op := hla.Join; op.IsCall(); op++ {
		if supports(network, op) {
			all = append(all, op)
		}
	}
	return all
}

// openCalls appends the calls that a federate may make. What is legal is the
// laws' affair: were it the manager's, a call wrongly refused would never be tried.
func (w *World) openCalls(i hla.Fed, into []Action) []Action {
	o, f := w.open, w.view(i)
	if w.network == Remote && len(w.remote.Links[i].Calls) >= o.InFlight {
		return into
	}
	for _, op := range o.ops {
		a := Action{Op: op, Fed: i, Time: f.Time}
		if w.record = (hla.Record{Op: op, Time: f.Time}); !o.Illegal && f.Forbids(&w.record) != "" {
			continue
		}
		switch {
		case op.IsAdvance():
			for _, a.Time = range o.times {
				if a.Time >= f.Time || o.Illegal {
					into = append(into, a)
				}
			}
		case op == hla.EnableRegulation || op == hla.ModifyLookahead:
			into = w.openLookaheads(a, into)
		case op == hla.Send:
			into = w.openSends(i, into)
		case op == hla.Retract:
			for a.other = 1; int(a.other) <= w.programs[i].sends; a.other++ {
				into = append(into, a)
			}
		default:
			into = append(into, a)
		}
	}
	return into
}

func (w *World) openLookaheads(a Action, into []Action) []Action {
	offered := w.open.Lookaheads
	if len(offered) == 0 {
		offered = slices.Compact([]spec.Time{w.roles[a.Fed].lookahead, 0})
	}
	for _, a.Time = range offered {
		into = append(into, a)
	}
	if a.Time = -1; w.open.Illegal {
		into = append(into, a)
	}
	return into
}

func (w *World) openSends(i hla.Fed, into []Action) []Action {
	f := w.view(i)
	if w.retracts && w.programs[i].sends >= w.open.Messages {
		return into
	}
	floor := f.SendFloor()
	for to := range hla.Fed(len(w.roles)) {
		if to == i || !w.view(to).Joined || w.onTheirWay(to) >= w.open.Messages {
			continue
		}
		a := Action{Op: hla.Send, Fed: i, other: to}
		if a.untimed = !f.Regulating(); a.untimed { // a stamp would make no difference
			into = append(into, a)
			continue
		}
		for _, a.Time = range w.open.times {
			if floor.Admits(a.Time) || w.open.Illegal {
				into = append(into, a)
			}
		}
	}
	return into
}

// onTheirWay counts the messages sent to a federate that it has not received.
func (w *World) onTheirWay(to hla.Fed) int {
	f := &w.Manager.Federates[to]
	n := len(f.Queue) + len(f.Inbox)
	for i, link := range w.remote.Links {
		n += count(link.Calls, func(p *galt.Packet) bool { return slices.Contains(p.To, to) })
		n += count(link.Callbacks, func(p *galt.Packet) bool { return p.Op == hla.Receive && hla.Fed(i) == to })
	}
	if w.network == Peers {
		for _, c := range w.peers.To(to) {
			n += count(c.InFlight, func(l *galt.Letter) bool { return !l.Null })
		}
	}
	return n
}

func count[T any](all []T, is func(*T) bool) (n int) {
	for i := range all {
		if is(&all[i]) {
			n++
		}
	}
	return n
}
