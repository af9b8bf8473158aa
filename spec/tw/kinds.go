package tw

import "github.com/warpcheck/warpcheck/spec"

// Kinds lists the ways in which the laws of Time Warp break.
var Kinds = []spec.Kind{
	orphanCommitted, uncancelled, unmatched, wronglyCancelled, twiceCancelled, revived, wronglyKept, unbalanced,
	executedBelow, undoneBelow, sentBelow, cancelledBelow, gvtFell,
	stragglerIgnored, undoneOutOfOrder, undoneNotStanding, sentIntoPast,
	wrongState, wrongCoast, loudCoast,
	committedEarly, committedOutOfOrder, committedNotStanding, committedUndone,
	lost, duplicate, altered, unsent,
	differentEvent, differentState, extraEvent, missingEvent,
	deadlock, livelock,
}

var (
	orphanCommitted  = kind(spec.TWAnnihilation, "orphan-committed", "a message stays executed although the event that sent it was undone")
	uncancelled      = kind(spec.TWAnnihilation, "uncancelled", "an undone event's message is neither cancelled nor kept")
	unmatched        = kind(spec.TWAnnihilation, "unmatched", "an anti-message never meets its message, or a message is annihilated by none")
	wronglyCancelled = kind(spec.TWAnnihilation, "wrongly-cancelled", "a message is cancelled although the event that sent it stands")
	twiceCancelled   = kind(spec.TWAnnihilation, "twice", "a message is cancelled or annihilated twice")
	revived          = kind(spec.TWAnnihilation, "revived", "a message is executed after it was annihilated")
	wronglyKept      = kind(spec.TWAnnihilation, "wrongly-kept", "an event keeps a message that is not an uncancelled send of one of its process's undone events")
	unbalanced       = kind(spec.TWAnnihilation, "sum", "a census of the queues and the network does not sum to zero")

	executedBelow  = kind(spec.TWGVTFloor, "execute", "an event is executed below GVT")
	undoneBelow    = kind(spec.TWGVTFloor, "undo", "an event is rolled back below GVT")
	sentBelow      = kind(spec.TWGVTFloor, "send", "a message is sent, kept or received below GVT")
	cancelledBelow = kind(spec.TWGVTFloor, "cancel", "a message is cancelled or annihilated below GVT")
	gvtFell        = kind(spec.TWGVTFloor, "fell", "a rank adopts a lower GVT than before")

	stragglerIgnored  = kind(spec.TWOrder, "straggler", "an event is executed while a later one stands")
	undoneOutOfOrder  = kind(spec.TWOrder, "undo-order", "an event is undone while a newer one stands")
	undoneNotStanding = kind(spec.TWOrder, "not-standing", "an event is undone that does not stand")
	sentIntoPast      = kind(spec.TWOrder, "past", "an event sends a message stamped before itself")

	wrongState = kind(spec.TWRestore, "state", "the first event after a rollback starts from another state than the oldest one undone did")
	wrongCoast = kind(spec.TWRestore, "coast", "coasting passes through another state than the first execution did, or through an event that does not stand")
	loudCoast  = kind(spec.TWRestore, "coast-sends", "coasting sends a message")

	committedEarly       = kind(spec.TWCommit, "early", "an event is committed beyond GVT")
	committedOutOfOrder  = kind(spec.TWCommit, "order", "an event is committed twice, or after a newer one")
	committedNotStanding = kind(spec.TWCommit, "not-standing", "what is committed is not among the process's uncommitted events")
	committedUndone      = kind(spec.TWCommit, "undone", "a committed event is rolled back")

	lost      = kind(spec.TWDelivery, "lost", "GVT passes a standing message that is not executed")
	duplicate = kind(spec.TWDelivery, "duplicate", "a message is received twice, or executed while an earlier execution of it stands")
	altered   = kind(spec.TWDelivery, "altered", "a message arrives at another process or time than it was sent for")
	unsent    = kind(spec.TWDelivery, "unsent", "a message arrives that nobody had sent, or that was already final")

	differentEvent = kind(spec.TWSequential, "event", "a process commits another message with the same stamp than in the sequential run, as when ties are ordered differently")
	differentState = kind(spec.TWSequential, "state", "a process commits an event from another state than in the sequential run")
	extraEvent     = kind(spec.TWSequential, "extra", "a process commits an event that it does not have in the sequential run")
	missingEvent   = kind(spec.TWSequential, "missing", "a process does not commit an event that it has in the sequential run")

	deadlock = kind(spec.TWProgress, "stuck", "the run has not ended and nothing more can happen")
	livelock = kind(spec.TWProgress, "cycle", "the run goes round for ever without ending")
)

func kind(law spec.Law, name, meaning string) spec.Kind {
	return spec.Kind{Law: law, Name: name, Meaning: meaning}
}
