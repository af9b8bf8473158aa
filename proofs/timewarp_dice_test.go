package proofs_test

import (
	"errors"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// dice is a family of models with all that makes a kernel's life hard: ties,
// zero delays, sends that depend on the state and sends that do not, output,
// errors and panics. TimeWarp/Twin.lean has the same.
type dice struct{ n, seed, work int }

func roll(a, b int) int {
	x := int64(a*31 + b + 7)
	return int(x * x % 65521)
}

func (d dice) Processes() int { return d.n }

func (d dice) send(out *model.Effects, now spec.Time, count, route int, data int64) {
	for j := range count {
		out.Send(tw.LP(roll(route, j)%d.n), now+spec.Time(roll(route, j)/7%3), data)
	}
}

func (d dice) Start(lp tw.LP, out *model.Effects) int {
	h := roll(d.seed, int(lp))
	d.send(out, 0, h%3, h, int64(d.work))
	return h
}

func (d dice) Execute(state int, m model.Message, out *model.Effects) (int, error) {
	h := roll(roll(state, int(m.Time)), int(m.Data))
	route := h
	if h%3 != 0 {
		route = roll(d.seed+int(m.To), int(m.Data))
	}
	switch {
	case m.Data == 0:
	case route%5 == 0:
		d.send(out, m.Time, 2, route, m.Data/2)
	default:
		d.send(out, m.Time, 1, route, m.Data-1)
	}
	if h%4 == 0 {
		out.Print("x")
	}
	switch h % 29 {
	case 0:
		return h, errors.New("no")
	case 1:
		out.Send(0, -1, 0)
	}
	return h, nil
}
