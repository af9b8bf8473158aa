package hla

import "github.com/warpcheck/warpcheck/spec"

// An Op is a service of IEEE 1516.1, or a marker. Its String is its name in a log.
type Op uint8

// The calls, the queries, the callbacks and the markers, in that order.
const (
	Join Op = iota + 1
	Resign
	EnableRegulation
	DisableRegulation
	EnableConstraint
	DisableConstraint
	EnableAsynchronous
	DisableAsynchronous
	ModifyLookahead
	Send
	Retract
	TAR
	TARA
	NMR
	NMRA
	FQR

	QueryGALT
	QueryLITS
	QueryTime
	QueryLookahead

	RegulationEnabled
	ConstraintEnabled
	Receive
	RequestRetraction
	Grant

	Quiet // every call has taken effect and every callback due is logged
	Reset // a new, empty federation begins
	Wait  // an adapter waits for late callbacks
)

var opNames = [...]string{
	Join: "join", Resign: "resign",
	EnableRegulation: "enableTimeRegulation", DisableRegulation: "disableTimeRegulation",
	EnableConstraint: "enableTimeConstrained", DisableConstraint: "disableTimeConstrained",
	EnableAsynchronous: "enableAsynchronousDelivery", DisableAsynchronous: "disableAsynchronousDelivery",
	ModifyLookahead: "modifyLookahead", Send: "send", Retract: "retract",
	TAR: "timeAdvanceRequest", TARA: "timeAdvanceRequestAvailable",
	NMR: "nextMessageRequest", NMRA: "nextMessageRequestAvailable", FQR: "flushQueueRequest",
	QueryGALT: "queryGALT", QueryLITS: "queryLITS", QueryTime: "queryLogicalTime", QueryLookahead: "queryLookahead",
	RegulationEnabled: "timeRegulationEnabled", ConstraintEnabled: "timeConstrainedEnabled",
	Receive: "receive", RequestRetraction: "requestRetraction", Grant: "timeAdvanceGrant",
	Quiet: "quiet", Reset: "reset", Wait: "wait",
}

func (o Op) String() string { return opNames[o] }

// Short gives "TAR" and the like for a request to advance, and the name of any other op.
func (o Op) Short() string {
	if o.IsAdvance() {
		return [...]string{"TAR", "TARA", "NMR", "NMRA", "FQR"}[o-TAR]
	}
	return o.String()
}

// IsCall reports whether a federate does o. Queries are calls.
func (o Op) IsCall() bool { return Join <= o && o <= QueryLookahead }

// IsQuery reports whether o is a call that changes nothing.
func (o Op) IsQuery() bool { return QueryGALT <= o && o <= QueryLookahead }

// IsCallback reports whether the RTI does o to a federate.
func (o Op) IsCallback() bool { return RegulationEnabled <= o && o <= Grant }

// IsAdvance reports whether o is one of the five requests to advance.
func (o Op) IsAdvance() bool { return TAR <= o && o <= FQR }

// IsNext reports whether o asks for the next message: NMR or NMRA.
func (o Op) IsNext() bool { return o == NMR || o == NMRA }

// IsStrict reports whether a grant to o closes its time to further messages: TAR or NMR.
func (o Op) IsStrict() bool { return o == TAR || o == NMR }

// A Fed is a federate, numbered from 0.
type Fed int32

// An ID names a message. Messages with the zero ID are anonymous: they are
// told apart by their stamps alone and cannot be retracted, which keeps a
// model checker's states finite.
type ID int64

// Unsupported is the Error of a call that the RTI does not implement.
const Unsupported = "unsupported"

// A Record is a call with its outcome, a callback or a marker: a line of a
// federation log.
type Record struct {
	Op Op
	// Untimed says that Time is absent: a Send or Receive has no stamp, or the
	// answer to QueryGALT or QueryLITS is "undefined".
	Untimed bool
	// ReceiveOrder says that a Receive is not in timestamp order.
	ReceiveOrder bool
	// Unaddressed says that a Send does not list its subscribers.
	Unaddressed bool
	// NoWait asks an adapter to go on without waiting for rest.
	NoWait bool
	// Order, on a Reset, declares that the lines that follow are Serial or Delayed.
	Order Order
	Fed   Fed
	ID    ID
	To    []Fed
	// Time is the stamp, the time asked for or granted, or a query's answer.
	// On a Wait it is milliseconds.
	Time      spec.Time
	Lookahead spec.Time
	// Error names the exception of a refused call, which changes nothing.
	Error string
	// Began and Ended, in a timed log, are nanoseconds on one monotonic clock.
	Began, Ended int64
	At           spec.Place
}

// Order says how much the order of the records is worth. No law assumes more.
type Order uint8

const (
	// LockStep records are in each federate's own order between two Quiet markers.
	LockStep Order = iota
	// PerFederate records are in each federate's own order, with no Quiet.
	PerFederate
	// Delayed records are in the order in which the federates saw them, but
	// calls and callbacks take time to travel.
	Delayed
	// Serial records are in the order in which they took effect, each at once.
	Serial
)

func (o Order) String() string {
	return [...]string{"lock-step", "per-federate", "delayed", "serial"}[o]
}
