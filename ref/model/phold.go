package model

import (
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// PHOLD is the field's usual benchmark: every event sends one message, to a
// random process after a random delay. It runs until the end time.
type PHOLD struct {
	N         int       // processes
	Messages  int       // that each process starts with
	Lookahead spec.Time // the least delay
	Spread    int       // a delay is Lookahead and a whole number up to this, so stamps tie
	Seed      uint64
}

// Processes implements Model.
func (p PHOLD) Processes() int { return p.N }

// Start implements Model.
func (p PHOLD) Start(lp tw.LP, out *Effects) Trail {
	t := Trail{Hash: Mix(p.Seed, uint64(lp))}
	for range p.Messages {
		out.Send(lp, p.delay(&t), 0)
	}
	return t
}

// Execute implements Model.
func (p PHOLD) Execute(t Trail, m Message, out *Effects) (Trail, error) {
	t = t.after(m)
	out.Send(tw.LP(t.draw(p.N)), m.Time+p.delay(&t), 0)
	return t, nil
}

func (p PHOLD) delay(t *Trail) spec.Time { return p.Lookahead + spec.Time(t.draw(p.Spread+1)) }
