package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/warpcheck/warpcheck/checker/explore"
)

// A federation is time management stripped down: every federate regulates with
// lookahead 1 and is constrained, and asks for whole times up to a horizon.
type federation struct {
	federates []federate
	horizon   float64 `explore:"-"`
	capacity  int     `explore:"-"` // of a queue
}

type federate struct {
	time      float64
	request   op // granted if there is none
	requested float64
	queue     []float64 // the stamps of undelivered messages, in order
}

type op uint8

const (
	granted op = iota
	tar
	nmr
	send
	grant
)

type call struct {
	op       op
	from, to uint8
	time     float64
}

// wants is the time that the federate has, or would have after a grant.
func (f *federate) wants() float64 {
	switch {
	case f.request == granted:
		return f.time
	case f.request == nmr && len(f.queue) > 0 && f.queue[0] < f.requested:
		return f.queue[0]
	}
	return f.requested
}

func (x *federation) grantable(i int) bool {
	wants := x.federates[i].wants()
	for j := range x.federates {
		if j != i && wants >= x.federates[j].wants()+1 {
			return false
		}
	}
	return true
}

func (x *federation) steps(into []call) []call {
	for i := range x.federates {
		f, from := &x.federates[i], uint8(i)
		if f.request != granted {
			if x.grantable(i) {
				into = append(into, call{op: grant, from: from})
			}
			continue
		}
		for t := f.time + 1; t <= x.horizon; t++ {
			into = append(into, call{op: tar, from: from, time: t}, call{op: nmr, from: from, time: t})
		}
		for j := range x.federates {
			if j != i && f.time < x.horizon && len(x.federates[j].queue) < x.capacity {
				into = append(into, call{send, from, uint8(j), f.time + 1})
			}
		}
	}
	return into
}

func (x *federation) do(c call) error {
	switch f := &x.federates[c.from]; c.op {
	case send:
		q := append(x.federates[c.to].queue, c.time)
		for k := len(q) - 1; k > 0 && q[k-1] > q[k]; k-- {
			q[k-1], q[k] = q[k], q[k-1]
		}
		x.federates[c.to].queue = q
	case grant:
		f.time, f.request, f.requested = f.wants(), granted, 0
		for len(f.queue) > 0 && f.queue[0] <= f.time {
			f.queue = f.queue[1:]
		}
	default:
		f.request, f.requested = c.op, c.time
	}
	return nil
}

func (x *federation) nothingInThePast() error {
	for i := range x.federates {
		if f := &x.federates[i]; len(f.queue) > 0 && f.queue[0] <= f.time {
			return errors.New("a message is in its receiver's past")
		}
	}
	return nil
}

// progress judges the states with no step, which include all those in which
// every federate waits and none can be granted.
func (x *federation) progress() error {
	if !slices.ContainsFunc(x.federates, func(f federate) bool { return f.request == granted }) {
		return errors.New("every federate waits")
	}
	return nil
}

func (x *federation) compare(i, j int) int {
	switch f, g := &x.federates[i], &x.federates[j]; {
	case f.time != g.time:
		return cmp.Compare(f.time, g.time)
	case f.request != g.request:
		return cmp.Compare(f.request, g.request)
	case f.requested != g.requested:
		return cmp.Compare(f.requested, g.requested)
	default:
		return slices.Compare(f.queue, g.queue)
	}
}

func openFederation(n, horizon, capacity int) explore.Model[federation, call] {
	return explore.Model[federation, call]{
		Start:     func() *federation { return &federation{make([]federate, n), float64(horizon), capacity} },
		Steps:     (*federation).steps,
		Do:        (*federation).do,
		Invariant: (*federation).nothingInThePast,
		End:       (*federation).progress,
		Symmetry: &explore.Symmetry[federation]{
			Groups:  everyone(n),
			Swap:    func(x *federation, i, j int) { x.federates[i], x.federates[j] = x.federates[j], x.federates[i] },
			Compare: (*federation).compare,
		},
	}
}
