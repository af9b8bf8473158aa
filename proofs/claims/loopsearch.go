package claims

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/sequential"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// loopModels have no equal stamps at one process, since the paper leaves their order open.
func loopModels() []loopSetup {
	a := func(t spec.Time) model.Point { return model.Point{LP: 0, Time: t} }
	b := func(t spec.Time) model.Point { return model.Point{LP: 1, Time: t} }
	return []loopSetup{
		{bounds: "two processes and one message between them", model: model.Table{
			First: [][]spec.Time{{1}, {}},
			Rules: map[model.Point][]model.Rule{a(1): {{Send: []model.Point{b(2)}}}},
		}},
		{bounds: "two processes, one of which guesses wrong", model: model.Table{
			First: [][]spec.Time{{1}, {3}},
			Rules: map[model.Point][]model.Rule{a(1): {{Send: []model.Point{b(2)}}}, b(3): {{Nth: 1, Send: []model.Point{a(4)}}}},
		}},
		{bounds: "three processes, round which a wrong guess goes", model: model.Table{
			First: [][]spec.Time{{1}, {3}, {}},
			Rules: map[model.Point][]model.Rule{
				a(1):             {{Send: []model.Point{b(2)}}},
				b(3):             {{Nth: 1, Send: []model.Point{{LP: 2, Time: 4}}}},
				{LP: 2, Time: 4}: {{Send: []model.Point{a(5)}}},
				a(5):             {{Send: []model.Point{b(6)}}},
			},
		}},
		{bounds: "the first paper's example", model: model.Paper()},
	}
}

// searchLoop puts each reading of the main loop under the laws of Time Warp.
func searchLoop(ctx context.Context, statements []*Statement) error {
	for _, s := range keep(statements, func(s *Statement) bool { return s.loop != 0 }) {
		for _, setup := range loopModels() {
			setup.reading = s.loop
			run, states, err := setup.search(ctx)
			if err != nil {
				return err
			}
			s.searched("the main loop on "+setup.bounds, states, run)
		}
	}
	return nil
}

type loopSetup struct {
	bounds  string
	model   model.Model[model.Trail]
	reading reading
	against *tw.History
	run     *Run // is written, in a replay
}

// A loopWorld is the processes, the links between them, and the monitor that judges them.
type loopWorld struct {
	processes []looper
	links     [][]letter // from i to j at i*n+j
	monitor   tw.Monitor

	*loopSetup `explore:"-"`
	broken     error `explore:"-"`
}

// A loopStep is a process's iteration, or else an arrival over a link.
type loopStep struct {
	arrival bool
	index   int
}

func (s loopSetup) search(ctx context.Context) (_ *Run, states int64, err error) {
	s.against = new(tw.History)
	for e := range sequential.Run(s.model, spec.Inf) {
		err = cmp.Or(err, s.against.Add(&tw.Record{Op: tw.Execute, LP: e.To, Time: e.Time, State: e.Before.Digest()}))
	}
	if err := cmp.Or(err, s.against.Add(&tw.Record{Op: tw.End, Time: spec.Inf})); err != nil {
		return nil, 0, err
	}
	result, err := explore.Check(ctx, explore.Model[loopWorld, loopStep]{
		Start: s.start, Steps: (*loopWorld).steps, Do: (*loopWorld).do, End: (*loopWorld).end,
	}, explore.Options{})
	if err != nil {
		return nil, 0, err
	}
	c := result.Counterexample
	if c == nil || c.Failure == explore.Panic {
		return nil, result.States, result.Err()
	}
	s.run = &Run{Steps: len(c.Steps)}
	w := s.start()
	for _, step := range c.Steps {
		err = w.do(step)
	}
	if err == nil {
		err = w.end()
	}
	breach, ok := errors.AsType[*breach](err)
	if !ok {
		return nil, 0, fmt.Errorf("replaying the main loop breaks no law: %w", cmp.Or[error](err, c))
	}
	s.run.Shows = fmt.Sprintf("%v is broken: %s", breach.Kind, breach.Message)
	return s.run, result.States, nil
}

type breach struct{ spec.Finding }

func (b *breach) Error() string { return b.String() }

func (s *loopSetup) start() *loopWorld {
	n := s.model.Processes()
	w := &loopWorld{processes: make([]looper, n), links: make([][]letter, n*n), monitor: *tw.NewMonitor(1), loopSetup: s}
	w.monitor.Finite, w.monitor.Against = true, s.against
	for lp := range tw.LP(n) {
		state, first := model.Start(s.model, lp)
		w.processes[lp].state = state
		for _, l := range w.name(first) {
			w.enqueue(l)
		}
	}
	return w
}

func (w *loopWorld) steps(into []loopStep) []loopStep {
	for i, p := range w.processes {
		if len(p.queue) > 0 || p.clock < spec.Inf {
			into = append(into, loopStep{index: i})
		}
	}
	for i, link := range w.links {
		if len(link) > 0 {
			into = append(into, loopStep{true, i})
		}
	}
	return into
}

func (w *loopWorld) do(step loopStep) error {
	if w.broken = nil; !step.arrival {
		w.iterate(tw.LP(step.index))
		return w.broken
	}
	l := w.links[step.index][0]
	w.links[step.index] = w.links[step.index][1:]
	w.tell("%v from %v reaches %v", l, l.From, l.To)
	w.enqueue(l)
	return w.broken
}

// end judges a run in which every T is inf and nothing is in transit, so GVT is inf too.
func (w *loopWorld) end() error {
	w.broken = nil
	w.observe(tw.Record{Op: tw.GVT, Time: spec.Inf})
	w.observe(tw.Record{Op: tw.End, Time: spec.Inf})
	w.note(w.monitor.End())
	return w.broken
}

// name gives new messages their ids, and logs them as sent.
func (w *loopWorld) name(messages []model.Message) (letters []letter) {
	for _, m := range messages {
		sends := &w.processes[m.From].sends
		l := letter{Message: m, id: tw.ID(*sends*len(w.processes) + int(m.From) + 1)}
		*sends++
		w.observe(tw.Record{Op: tw.Send, LP: m.From, To: m.To, ID: l.id, Time: m.Time})
		letters = append(letters, l)
	}
	return letters
}

func (w *loopWorld) post(l letter) {
	link := &w.links[int(l.From)*len(w.processes)+int(l.To)]
	*link = append(*link, l)
}

func (w *loopWorld) observe(r tw.Record) {
	if w.run != nil {
		w.run.log = logs.AppendTimeWarp(w.run.log, &r, nil)
	}
	findings, err := w.monitor.Observe(&r)
	w.broken = cmp.Or(w.broken, err)
	w.note(findings)
}

// note keeps the first finding.
func (w *loopWorld) note(findings []spec.Finding) {
	if w.broken == nil && len(findings) > 0 {
		w.broken = &breach{findings[0]}
	}
}

func (w *loopWorld) tell(format string, args ...any) {
	if w.run != nil {
		w.run.Story = append(w.run.Story, fmt.Sprintf(format, args...))
	}
}
