package model

import (
	"errors"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A Table is a model spelt out by hand: on this event, send that.
type Table struct {
	// First lists, for each process, the stamps of the messages that it starts with.
	First [][]spec.Time
	// Rules say what the events do. An event without rules changes only the state.
	Rules map[Point][]Rule
}

// A Point is a process and a stamp: an event, or the message that causes it.
type Point struct {
	LP   tw.LP
	Time spec.Time
}

// A Rule is something that an event does.
type Rule struct {
	Nth   int // if not 0, the rule holds only for the process's Nth event
	Send  []Point
	Print string
	Fail  string
}

// Paper is the example of Miao, Ding and Kong. If A's message stamped 6 comes
// last, it rolls B back from 9, and B's anti-message rolls C back from 8.
func Paper() Table {
	const a, b, c = 0, 1, 2
	return Table{
		First: [][]spec.Time{a: {4}, b: {5}, c: {2}},
		Rules: map[Point][]Rule{
			{a, 4}: {{Send: []Point{{b, 7}, {b, 9}, {b, 6}}}},
			{b, 7}: {{Send: []Point{{c, 8}}}},
		},
	}
}

// Processes implements Model.
func (t Table) Processes() int { return len(t.First) }

// Start implements Model.
func (t Table) Start(lp tw.LP, out *Effects) Trail {
	for _, time := range t.First[lp] {
		out.Send(lp, time, 0)
	}
	return Trail{}
}

// Execute implements Model.
func (t Table) Execute(trail Trail, m Message, out *Effects) (Trail, error) {
	trail = trail.after(m)
	for _, r := range t.Rules[Point{m.To, m.Time}] {
		if r.Nth != 0 && r.Nth != int(trail.Events) {
			continue
		}
		if r.Fail != "" {
			return trail, errors.New(r.Fail)
		}
		for _, p := range r.Send {
			out.Send(p.LP, p.Time, 0)
		}
		out.Print(r.Print)
	}
	return trail, nil
}
