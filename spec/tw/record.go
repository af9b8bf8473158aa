package tw

import (
	"strconv"

	"github.com/warpcheck/warpcheck/spec"
)

// An Op is what a record tells. Its String is its name in a log.
type Op uint8

// Send, Execute, Undo and End are required of a log. The rest let more be checked.
const (
	Send       Op = iota + 1 // by the event that LP executed last, or at start-up
	Execute                  // an event, speculatively
	Undo                     // one event rolled back, newest first
	GVT                      // the GVT that this rank has adopted
	Commit                   // an event became final
	End                      // this rank finished, with this end time
	Receive                  // the message entered the input queue
	Cancel                   // its sender released the anti-message
	Annihilate               // the two met at the receiver
	Keep                     // lazy cancellation: this event adopts an undone one's send
	Coast                    // silent re-execution after restoring a checkpoint
	Census                   // the sum of one message and its anti-message over the real queues
	Stuck                    // the run was shown never to end
)

var opNames = [...]string{
	Send: "send", Execute: "execute", Undo: "undo", GVT: "gvt", Commit: "commit", End: "end",
	Receive: "receive", Cancel: "cancel", Annihilate: "annihilate", Keep: "keep", Coast: "coast",
	Census: "census", Stuck: "stuck",
}

func (o Op) String() string {
	if o < Send || o > Stuck {
		return "op " + strconv.Itoa(int(o))
	}
	return opNames[o]
}

// An LP is a logical process, numbered from 0.
type LP int32

// String gives a process its default name: A to Z, then P26 and so on.
func (p LP) String() string {
	if 0 <= p && p < 26 {
		return string('A' + rune(p))
	}
	return "P" + strconv.Itoa(int(p))
}

// An ID names one send. Any value will do.
type ID int64

// A Digest stands for a process's state or a message's key. Zero is "not logged".
type Digest uint64

// A Record is one thing that a Time Warp engine did: a line of its log.
type Record struct {
	Op    Op
	Cycle bool  // of a Stuck: the run goes round for ever, and does not merely stand still
	Sum   int16 // of a Census
	Rank  int32 // whose log this is: order counts within a rank, never across ranks
	LP    LP
	To    LP // of a Send or Census
	ID    ID
	Time  spec.Time // of a Send, Execute, GVT, End or Census
	State Digest    // of an Execute or Coast: the state before the event
	Key   Digest    // of a Send: names the same message in the sequential run
	At    spec.Place
	Name  string // the ID as the log spells it, if that is not "m" and its number
}

// Message gives the name of the record's message.
func (r *Record) Message() string { return name(r.ID, r.Name) }

func name(id ID, spelt string) string {
	if spelt != "" {
		return spelt
	}
	return "m" + strconv.FormatUint(uint64(id), 10)
}
