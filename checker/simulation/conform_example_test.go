package simulation_test

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// toy is a Time Warp kernel on one thread, whose processes take turns and whose
// messages and anti-messages arrive at once.
type toy struct {
	states  []model.State[model.Trail]
	queues  [][]*event // each in order, the executed ones first
	records []tw.Record
}

type event struct {
	model.Message
	id       tw.ID
	executed bool
	before   model.State[model.Trail]
	sent     []*event
}

func runToy(m model.Model[model.Trail], end spec.Time) ([]tw.Record, error) {
	n := m.Processes()
	k := toy{states: make([]model.State[model.Trail], n), queues: make([][]*event, n)}
	for lp := range tw.LP(n) {
		var first []model.Message
		k.states[lp], first = model.Start(m, lp)
		k.send(first)
	}
	for lp, idle := 0, 0; idle < n; lp, idle = (lp+1)%n, idle+1 {
		i := slices.IndexFunc(k.queues[lp], func(e *event) bool { return !e.executed })
		if i < 0 || k.queues[lp][i].Time >= end {
			continue
		}
		e := k.queues[lp][i]
		e.executed, e.before, idle = true, k.states[lp], -1
		k.records = append(k.records, tw.Record{Op: tw.Execute, LP: e.To, ID: e.id, Time: e.Time, State: e.before.Digest()})
		var out model.Effects
		k.states[lp], out = model.Execute(m, e.before, e.Message)
		e.sent = k.send(out.Sends)
	}
	return append(k.records, tw.Record{Op: tw.End, Time: end}), nil
}

func (k *toy) send(messages []model.Message) (sent []*event) {
	for _, m := range messages {
		e := &event{Message: m, id: tw.ID(len(k.records))}
		k.records = append(k.records, tw.Record{Op: tw.Send, LP: m.From, To: m.To, ID: e.id, Time: m.Time, Key: m.Key()})
		sent = append(sent, e)
	}
	for _, e := range sent {
		k.rollBack(e)
		k.queues[e.To] = append(k.queues[e.To], e)
		slices.SortFunc(k.queues[e.To], func(a, b *event) int { return a.Compare(b.Message) })
	}
	return sent
}

// rollBack undoes the receiver's events from this one on, and cancels what they sent.
func (k *toy) rollBack(from *event) {
	var cancelled []*event
	for _, e := range slices.Backward(k.queues[from.To]) {
		if e.executed && e.Compare(from.Message) >= 0 {
			k.records = append(k.records, tw.Record{Op: tw.Undo, LP: e.To, ID: e.id})
			e.executed, k.states[e.To], cancelled = false, e.before, append(cancelled, e.sent...)
		}
	}
	for _, e := range cancelled {
		k.rollBack(e)
		k.queues[e.To] = slices.DeleteFunc(k.queues[e.To], func(f *event) bool { return f == e })
	}
}

// A kernel of one's own, judged on the built-in models.
func ExampleTestKernel() {
	fmt.Println(simulation.TestKernel(runToy))
	// Output: <nil>
}
