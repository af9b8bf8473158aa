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
type federation interface {
	[1]federate | [2]federate | [3]federate | [4]federate | [maxFederates]federate
}

type bounds struct{ horizon, capacity uint8 }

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

func steps[F federation](x *F, b bounds, into []call) []call {
	earliest := uint32(b.horizon)
	for i := range len(*x) {
		earliest = min(earliest, uint32((*x)[i].wants()))
	}
	for i := range len(*x) {
		f, from := &(*x)[i], uint8(i)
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
		for j := range len(*x) {
			if j != i && f.time < b.horizon && (*x)[j].queued < b.capacity {
				into = append(into, call{send, from, uint8(j), f.time + 1})
			}
		}
	}
	return into
}

func do[F federation](x *F, c call) error {
	switch f := &(*x)[c.from]; c.op {
	case send:
		to, stamp := &(*x)[c.to], uint32(c.time)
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

func nothingInThePast[F federation](x *F) error {
	for i := range len(*x) {
		if f := &(*x)[i]; f.queue[0] <= f.time {
			return errors.New("a message is in its receiver's past")
		}
	}
	return nil
}

// progress judges the states with no step, which include all those in which
// every federate waits and none can be granted.
func progress[F federation](x *F) error {
	for i := range len(*x) {
		if (*x)[i].request == granted {
			return nil
		}
	}
	return errors.New("every federate waits")
}

func (f *federate) rank() uint64 {
	return uint64(f.time)<<48 | uint64(f.request)<<40 | uint64(f.requested)<<32 | uint64(binary.LittleEndian.Uint32(f.queue[:]))
}

func openFederation[F federation](b bounds) explore.Model[F, call] {
	return explore.Model[F, call]{
		Start: func() *F {
			x := new(F)
			for i := range len(*x) {
				(*x)[i].queue = [...]uint8{noMessage, noMessage, noMessage, noMessage}
			}
			return x
		},
		Steps:     func(x *F, into []call) []call { return steps(x, b, into) },
		Do:        do[F],
		Invariant: nothingInThePast[F],
		End:       progress[F],
		Symmetry: &explore.Symmetry[F]{
			Groups:  everyone(len(*new(F))),
			Swap:    func(x *F, i, j int) { (*x)[i], (*x)[j] = (*x)[j], (*x)[i] },
			Compare: func(x *F, i, j int) int { return cmp.Compare((*x)[i].rank(), (*x)[j].rank()) },
		},
	}
}
