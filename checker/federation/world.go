package federation

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A World is a scenario under way: the time manager, the federates' places in
// their scripts, and the monitor that judges them.
type World struct {
	Manager  galt.Manager
	Monitor  hla.Monitor
	remote   galt.Remote
	peers    galt.Peers
	programs []program
	called   bool // the last action was a call; kept only for liveness

	*plan    `explore:"-"`
	*harness `explore:"-"`
	// broken is the first finding of the last action, or of the start.
	broken error `explore:"-"`
}

// A program is how far a federate has got.
type program struct{ line, sends int }

// A harness is how a world is being run.
type harness struct {
	mode
	rti galt.RTI

	record    hla.Record
	to        []hla.Fed
	steps     []galt.Step
	callbacks []hla.Record
}

type mode struct {
	judged   bool // by the monitor
	policy   report.Policy
	named    bool // messages have ids
	liveness bool
	// transcribe may rewrite each record before the monitor sees it.
	transcribe func(*hla.Record)
}

// An Action is a federate's call, or if Op is zero a step of the time manager.
type Action struct {
	Op      hla.Op
	Kind    galt.Kind
	script  bool // the call is the next line of the script
	untimed bool
	Fed     hla.Fed
	other   hla.Fed   // the receiver, the step's From, or which send to retract
	Time    spec.Time // of an open call
}

func (a Action) String() string {
	if a.Op == 0 {
		return fmt.Sprintf("the time manager's %v for %s", a.Kind, hla.Names{}.Fed(a.Fed))
	}
	if a.script || !a.Op.IsAdvance() {
		return fmt.Sprintf("%s's %s", hla.Names{}.Fed(a.Fed), a.Op.Short())
	}
	return fmt.Sprintf("%s's %s(%v)", hla.Names{}.Fed(a.Fed), a.Op.Short(), a.Time)
}

func (p *plan) order() hla.Order {
	if p.network == Central {
		return hla.Serial
	}
	return hla.Delayed
}

// needsIDs reports whether even a search gives messages ids. Open sends that
// nobody retracts have no limit, so their ids would make the states endless.
func (p *plan) needsIDs() bool {
	sends := func(r *role) bool {
		return slices.ContainsFunc(r.script, func(l line) bool { return l.op == hla.Send })
	}
	return p.retracts || p.foreign && !p.sendsOpenly() && slices.ContainsFunc(p.roles, sends)
}

func (p *plan) sendsOpenly() bool { return p.open != nil && slices.Contains(p.open.ops, hla.Send) }

// start returns the world once all but the late federates have joined and enabled.
func (p *plan) start(m mode) *World {
	n := len(p.roles)
	w := &World{plan: p, harness: &harness{mode: m}, programs: make([]program, n)}
	w.named = w.named || p.needsIDs()
	w.Manager = galt.Manager{Algorithm: p.algorithm, Federates: make([]galt.Federate, n)}
	w.rti = &w.Manager
	if w.judged {
		w.Monitor = *hla.NewMonitor(p.order())
		w.Monitor.Names, w.Monitor.Members = p.names, make([]hla.Member, n)
		if w.transcribe != nil {
			w.Monitor.KeepTrail()
		}
	}
	for _, op := range [...]hla.Op{hla.Join, hla.EnableRegulation, hla.EnableConstraint} {
		called := false
		for i, r := range p.roles {
			if k := w.programs[i].line; !r.late && k < len(r.prologue) && r.prologue[k].op == op {
				w.call(Action{Op: op, Fed: hla.Fed(i), script: true})
				called = true
			}
		}
		if called {
			w.callbacks, _ = w.Manager.Rest(w.callbacks[:0])
			w.observeCallbacks()
			w.quiet()
		}
	}
	switch p.network {
	case Remote:
		w.remote = galt.NewRemote(nil, &w.Manager)
	case Peers:
		w.peers = galt.NewPeers(&w.Manager)
	}
	w.connect()
	return w
}

// connect builds the RTI around this world's manager.
func (w *World) connect() {
	if w.rti = &w.Manager; w.wrap != nil {
		w.rti = w.wrap(&w.Manager)
	}
	switch w.network {
	case Remote:
		w.remote.Centre, w.rti = w.rti, &w.remote
	case Peers:
		w.peers.Manager, w.rti = &w.Manager, &w.peers
	}
}

// view is what a federate knows of itself.
func (w *World) view(i hla.Fed) *hla.Federate {
	if len(w.remote.Links) > 0 {
		return &w.remote.Local.Federates[i].Federate
	}
	return &w.Manager.Federates[i].Federate
}

// AtRest reports whether the time manager has no step to take and nothing is in flight.
func (w *World) AtRest() bool {
	w.steps = w.rti.Steps(w.steps[:0])
	return len(w.steps) == 0
}

// Finished reports whether every federate has ended its script and waits for nothing.
func (w *World) Finished() bool {
	for i, r := range w.roles {
		if r.line(w.programs[i].line) != nil || w.view(hla.Fed(i)).Waiting() {
			return false
		}
	}
	return true
}

// actions appends the time manager's steps, and then the federates' calls.
func (w *World) actions(into []Action) []Action {
	w.AtRest()
	for _, s := range w.steps {
		into = append(into, Action{Kind: s.Kind, Fed: s.Fed, other: s.From})
	}
	for i := range hla.Fed(len(w.roles)) {
		into = w.calls(i, into)
	}
	return into
}

func (w *World) calls(i hla.Fed, into []Action) []Action {
	r, f := w.roles[i], w.view(i)
	switch l := r.line(w.programs[i].line); {
	case l != nil:
		if l.meanwhile || !f.Waiting() {
			return append(into, Action{Op: l.op, Fed: i, script: true})
		}
	case r.stays:
	case w.open != nil:
		return w.openCalls(i, into)
	case f.Joined && !f.Waiting():
		return append(into, Action{Op: hla.Resign, Fed: i})
	}
	return into
}

// do takes an action, and returns the first law that it breaks.
func (w *World) do(a Action) error {
	w.broken, w.called = nil, w.liveness && a.Op != 0
	if a.Op != 0 {
		w.call(a)
	} else {
		w.callbacks = w.rti.Take(galt.Step{Kind: a.Kind, Fed: a.Fed, From: a.other}, w.callbacks[:0])
		w.observeCallbacks()
	}
	if w.judged && (w.AtRest() || a.Op == 0 && len(w.callbacks) == 0 && w.wantsInfinity() && w.restless()) {
		w.quiet()
	}
	return w.broken
}

func (w *World) call(a Action) {
	r, p, nth := &w.record, &w.programs[a.Fed], int(a.other)
	*r = hla.Record{Op: a.Op, Fed: a.Fed}
	w.to = append(w.to[:0], a.other)
	if a.script {
		l := w.roles[a.Fed].line(p.line)
		p.line++
		if a.Time, a.untimed, nth = l.time, l.untimed, l.nth; l.relative {
			a.Time += w.view(a.Fed).Time
		}
		w.to = l.receivers(a.Fed, hla.Fed(len(w.roles)), w.to[:0])
	}
	switch {
	case a.Op.IsAdvance():
		r.Time = a.Time
	case a.Op == hla.EnableRegulation || a.Op == hla.ModifyLookahead:
		r.Lookahead = a.Time
	case a.Op == hla.Send:
		if r.To, r.Time, r.Untimed = w.to, a.Time, a.untimed; w.named {
			p.sends++
			r.ID = w.id(a.Fed, p.sends)
		}
	case a.Op == hla.Retract:
		if nth == 0 {
			nth = p.sends
		}
		r.ID = w.id(a.Fed, nth)
	}
	w.rti.Call(r)
	w.observe(r)
}

// id names a federate's nth send, whatever the others have sent.
func (p *plan) id(sender hla.Fed, nth int) hla.ID { return hla.ID(nth*len(p.roles) + int(sender)) }

func (l *line) receivers(sender, n hla.Fed, into []hla.Fed) []hla.Fed {
	if !l.toAll {
		if into = append(into, l.to...); l.toNext {
			into = append(into, (sender+1)%n)
		}
		return into
	}
	for i := range n {
		if i != sender {
			into = append(into, i)
		}
	}
	return into
}

func (w *World) observeCallbacks() {
	for i := range w.callbacks {
		w.observe(&w.callbacks[i])
	}
}

func (w *World) quiet() {
	w.record = hla.Record{Op: hla.Quiet}
	w.observe(&w.record)
}

func (w *World) observe(r *hla.Record) {
	if w.transcribe != nil {
		w.transcribe(r)
	}
	if !w.judged {
		return
	}
	for _, f := range w.Monitor.Observe(r) {
		if !w.policy.Ignores(f.Kind) {
			all, _ := w.broken.(findings) //nolint:errorlint // it is never wrapped
			w.broken = append(all, f)
		}
	}
}

// findings are those of one action.
type findings []spec.Finding

func (f findings) Error() string { return f[0].String() }
