package model

import (
	"fmt"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// Branching is a model whose sends depend on its state, so a re-execution
// sends sometimes the same, sometimes something else and sometimes nothing. A
// message carries an amount of work. Its receiver does one unit, and by the
// count of its events so far passes the rest on, splits it between two
// processes, or finishes it and prints so. It ends by itself.
type Branching struct {
	N    int // processes
	Work int // that each process starts with: the most events that can follow
	Seed uint64
}

// Processes implements Model.
func (b Branching) Processes() int { return b.N }

// Start implements Model.
func (b Branching) Start(lp tw.LP, out *Effects) Trail {
	t := Trail{Hash: Mix(b.Seed, uint64(lp))}
	out.Send(lp, spec.Time(t.draw(4)), int64(b.Work))
	return t
}

// Execute implements Model.
func (b Branching) Execute(t Trail, m Message, out *Effects) (Trail, error) {
	t = t.after(m)
	// The route depends on the message alone, so lazy cancellation has sends to keep.
	route := Trail{Hash: Mix(b.Seed, uint64(m.To), uint64(m.Data))}
	pass := func(work int64) {
		if work > 0 {
			out.Send(tw.LP(route.draw(b.N)), m.Time+spec.Time(route.draw(3)), work)
		}
	}
	switch rest := m.Data - 1; t.Events % 5 {
	case 2:
		pass(rest - rest/2)
		pass(rest / 2)
	case 4:
		out.Print(fmt.Sprint("finished ", m.Data))
	default:
		pass(rest)
	}
	return t, nil
}
