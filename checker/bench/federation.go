package main

import (
	"cmp"
	"encoding/binary"
	"errors"

	"github.com/warpcheck/warpcheck/checker/explore"
)

const (
	maxFederates = 5
	maxHorizon   = 100
	maxQueue     = 4
	noMessage    = 255
)

// A federation is time management stripped down: every federate regulates with
// lookahead 1 and is constrained, and asks for whole times up to a horizon.
// Like the peers' models it has small integers and queues of fixed size.
type federation [maxFederates]federate

type bounds struct{ size, horizon, capacity uint8 }

type federate struct {
	queue     [maxQueue]uint8 // the stamps of undelivered messages in order, and then noMessage
	queued    uint8
	time      uint8
	request   op    // granted if there is none
	requested uint8 // its time if there is no request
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
	op             op
	from, to, time uint8
}

// wants is the time that the federate has, or would have after a grant.
func (f *federate) wants() uint8 {
	next := uint32(f.queue[0]) // in words, for which the compiler needs no branch
	if f.request != nmr {
		next = noMessage
	}
	return uint8(min(uint32(f.requested), next))
}

func (b bounds) steps(x *federation, into []call) []call {
	federates := x[:b.size]
	earliest := uint32(b.horizon)
	for i := range federates {
		earliest = min(earliest, uint32(federates[i].wants()))
	}
	for i := range federates {
		f, from := &federates[i], uint8(i)
		if f.request != granted {
			// With lookahead 1, nobody can send it a stamp up to the earliest time.
			if uint32(f.wants()) == earliest {
				into = append(into, call{op: grant, from: from})
			}
			continue
		}
		for t := f.time + 1; t <= b.horizon; t++ {
			into = append(into, call{op: tar, from: from, time: t}, call{op: nmr, from: from, time: t})
		}
		for j := range federates {
			if j != i && f.time < b.horizon && federates[j].queued < b.capacity {
				into = append(into, call{send, from, uint8(j), f.time + 1})
			}
		}
	}
	return into
}

func (x *federation) do(c call) error {
	switch f := &x[c.from]; c.op {
	case send:
		to, stamp := &x[c.to], uint32(c.time)
		for k, queued := range to.queue {
			to.queue[k], stamp = uint8(min(uint32(queued), stamp)), max(uint32(queued), stamp)
		}
		to.queued++
	case grant:
		f.time, f.request, f.requested = f.wants(), granted, f.wants()
		for f.queue[0] <= f.time {
			f.queue, f.queued = [...]uint8{f.queue[1], f.queue[2], f.queue[3], noMessage}, f.queued-1
		}
	default:
		f.request, f.requested = c.op, c.time
	}
	return nil
}

func (b bounds) nothingInThePast(x *federation) error {
	for i := range x[:b.size] {
		if f := &x[i]; f.queue[0] <= f.time {
			return errors.New("a message is in its receiver's past")
		}
	}
	return nil
}

// progress judges the states with no step, which include all those in which
// every federate waits and none can be granted.
func (b bounds) progress(x *federation) error {
	for _, f := range x[:b.size] {
		if f.request == granted {
			return nil
		}
	}
	return errors.New("every federate waits")
}

func (f *federate) rank() uint64 {
	return uint64(f.time)<<48 | uint64(f.request)<<40 | uint64(f.requested)<<32 | uint64(binary.LittleEndian.Uint32(f.queue[:]))
}

func openFederation(size, horizon, capacity int) explore.Model[federation, call] {
	b := bounds{uint8(size), uint8(horizon), uint8(capacity)}
	return explore.Model[federation, call]{
		Start: func() *federation {
			x := new(federation)
			for i := range size {
				x[i].queue = [...]uint8{noMessage, noMessage, noMessage, noMessage}
			}
			return x
		},
		Steps:     b.steps,
		Do:        (*federation).do,
		Invariant: b.nothingInThePast,
		End:       b.progress,
		Symmetry: &explore.Symmetry[federation]{
			Groups:  everyone(size),
			Swap:    func(x *federation, i, j int) { x[i], x[j] = x[j], x[i] },
			Compare: func(x *federation, i, j int) int { return cmp.Compare(x[i].rank(), x[j].rank()) },
		},
	}
}
