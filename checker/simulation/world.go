package simulation

import (
	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A world is a kernel under the laws: each step's actions become records, for
// a monitor and for a log. The whole run is one rank, in its real order, so a
// GVT binds every process from the moment that any adopts it.
type world[S comparable] struct {
	*timewarp.Kernel[S]
	judge
	*books `explore:"-"`
}

// A judge is the part of a world that watches the kernel.
type judge struct {
	monitor tw.Monitor
	ledgers []tw.Ledger // by receiver
	labels  []labels    // by receiver
	gvt     spec.Time   // the last in the log
}

// books are what a world keeps that is not state.
type books struct {
	log     *journal
	against *yardstick // with none, nothing is judged
	finite  bool
	// trustSums spares a census its sorting, in a search that trusts fingerprints too.
	trustSums bool

	findings []spec.Finding
	invalid  error // the records are those of no run

	actions   []timewarp.Action // of the last step
	observe   func(timewarp.Action)
	current   tw.Record
	lastID    tw.ID
	held      []tw.Half
	uncounted int // steps since the last census
	duties    []duty
}

func (s *System[S]) newWorld(b *books) *world[S] {
	b.observe = func(a timewarp.Action) { b.actions = append(b.actions, a) }
	n := s.Model.Processes()
	w := &world[S]{judge: judge{monitor: *tw.NewMonitor(1), ledgers: make([]tw.Ledger, n), labels: make([]labels, n)}, books: b}
	if b.against != nil {
		w.monitor.Against, w.monitor.EndTime, w.monitor.Finite = &b.against.History, s.end(), b.finite
	}
	w.Kernel = timewarp.New(s.Model, s.Options, b.observe)
	w.account()
	return w
}

// do takes a step.
func (w *world[S]) do(step timewarp.Step) {
	w.actions = w.actions[:0]
	w.Do(step, w.observe)
	w.account()
}

func (w *world[S]) account() {
	moved, undone := false, false
	for i := range w.actions {
		a := &w.actions[i]
		moved = moved || a.Op != timewarp.Post
		undone = undone || a.Op == tw.Undo
		switch m := &a.Message; a.Op {
		case timewarp.Post:
		case timewarp.Collect:
			w.id(w.actions[i:])
			w.ledgers[m.To].Collect(half(m, false))
		case timewarp.CollectAnti:
			w.ledgers[m.To].Collect(half(m, true))
		case tw.GVT:
			if a.GVT > w.gvt || a.GVT < a.Was || a.GVT != a.GVT {
				w.gvt = a.GVT
				w.record(tw.Record{Op: tw.GVT, Time: a.GVT})
			}
		case tw.Send:
			w.record(tw.Record{Op: tw.Send, LP: a.LP, ID: w.id(w.actions[i:]), To: m.To, Time: m.Time, Key: m.Key()})
		default:
			w.record(tw.Record{Op: a.Op, LP: a.LP, ID: w.id(w.actions[i:]), Time: m.Time, State: a.State})
			w.log.outcome(*m, a.Outcome)
		}
	}
	if undone && w.finite {
		lp := w.actions[0].LP
		w.monitor.Confirm(lp, w.Processes[lp].State.Digest())
	}
	// A step that did nothing visible may have mislaid a packet.
	if moved || len(w.actions) == 0 {
		w.census()
	}
	if w.Done() {
		w.record(tw.Record{Op: tw.End, Time: w.Options.End})
		w.conclude()
	}
}

func (w *world[S]) record(r tw.Record) {
	w.current = r
	w.log.record(&w.current)
	if w.against == nil || w.invalid != nil {
		return
	}
	var found []spec.Finding
	found, w.invalid = w.monitor.Observe(&w.current)
	w.findings = append(w.findings, found...)
}

// conclude judges what is missing.
func (w *world[S]) conclude() {
	if w.against != nil {
		w.findings = append(w.findings, w.monitor.End()...)
	}
}

// An ending is how a run stops short.
type ending uint8

const (
	unknown ending = iota
	deadlocked
	starved
)

func (w *world[S]) stuck(e ending) {
	if e != unknown {
		w.record(tw.Record{Op: tw.Stuck, Cycle: e == starved})
	}
}

// play takes the steps that src chooses, for as long as more are wanted. Of a
// starved run it also says for how many steps only signals moved.
func (w *world[S]) play(src choice.Source, more func(timewarp.Step) bool) (e ending, idle int) {
	for s := newScheduler(w.Kernel, src); !w.Done(); {
		step, ok := s.next()
		if !ok {
			if e = deadlocked; s.starved() {
				e, idle = starved, s.idle
			}
			w.stuck(e)
			break
		}
		w.do(step)
		if s.took(step, w.actions); !more(step) {
			break
		}
	}
	return e, idle
}
