package timewarp

import (
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// An Algorithm is one process's part of a distributed GVT algorithm. It sees
// that process alone, and learns of the others from signals that cross the
// network like any message. Anti-messages pass its hooks as messages do.
//
// To be model checked it is a pointer to a plain struct that holds all its
// state, and that state is finite: number the rounds modulo something, and do
// not start a round while the signals of earlier ones can pile up.
type Algorithm interface {
	// Ready reports whether Start may be called. It changes nothing.
	Ready(p Port) bool
	// Start is what the process does unprompted, such as beginning a round.
	// The kernel calls it at any moment when it is ready, until the end.
	Start(p Port)
	// Send is told of a message that leaves, and returns a signal to go with it.
	Send(p Port, to tw.LP, stamp spec.Time) Signal
	// Receive is told of a message that has arrived, and of its signal.
	Receive(p Port, from tw.LP, stamp spec.Time, s Signal)
	// Control handles a signal that came alone.
	Control(p Port, from tw.LP, s Signal)
}

// A Signal is what the parts of an algorithm tell each other. Its fields mean
// what the algorithm wants them to.
type Signal struct {
	Kind  string
	Round int
	Count int
	Time  spec.Time
	More  string // anything else, such as a vector of counts
}

// A Port is all that an Algorithm can see and do.
type Port interface {
	// Self is this process, one of 0 to Processes()-1.
	Self() tw.LP
	Processes() int
	// LVT is the stamp of the process's next message, or infinity.
	LVT() spec.Time
	// Signal sends a control message, to any process.
	Signal(to tw.LP, s Signal)
	// Pause stops or resumes the execution of events. A paused process still
	// receives, and so still rolls back and sends anti-messages.
	Pause(paused bool)
	// Adopt gives the process a new GVT, and Adopted is its last, at first 0.
	Adopt(gvt spec.Time)
	Adopted() spec.Time
}

func (p turn[S]) Self() tw.LP               { return p.lp }
func (p turn[S]) Processes() int            { return len(p.kernel.Processes) }
func (p turn[S]) Signal(to tw.LP, s Signal) { p.post(to, Packet{Kind: Control, Signal: s}) }
func (p turn[S]) Adopted() spec.Time        { return p.GVT }
func (p turn[S]) Pause(paused bool)         { p.Paused = paused }
