package tw

import "github.com/warpcheck/warpcheck/spec"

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
)

var opNames = [...]string{
	Send: "send", Execute: "execute", Undo: "undo", GVT: "gvt", Commit: "commit", End: "end",
	Receive: "receive", Cancel: "cancel", Annihilate: "annihilate", Keep: "keep", Coast: "coast",
}

func (o Op) String() string { return opNames[o] }

// An LP is a logical process, numbered from 0.
type LP int32

// An ID names one send.
type ID int64

// A Digest stands for a process's state or a message's key. Zero is "not logged".
type Digest uint64

// A Record is one thing that a Time Warp engine did: a line of its log.
type Record struct {
	Op    Op
	Rank  int32 // whose log this is: order counts within a rank, never across ranks
	LP    LP
	To    LP // of a Send
	ID    ID
	Time  spec.Time // of a Send, Execute, GVT or End
	State Digest    // of an Execute or Coast: the state before the event
	Key   Digest    // of a Send: names the same message in the sequential run
	At    spec.Place
}
