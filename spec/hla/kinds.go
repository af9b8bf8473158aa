package hla

import "github.com/warpcheck/warpcheck/spec"

// Kinds lists the ways in which the laws of time management break.
var Kinds []spec.Kind

func kind(law spec.Law, name, meaning string) spec.Kind {
	k := spec.Kind{Law: law, Name: name, Meaning: meaning}
	Kinds = append(Kinds, k)
	return k
}

var (
	illegalAccepted = kind(spec.HLAPrecondition, "illegal-accepted", "a call was accepted that the federate's state forbids")
	legalRefused    = kind(spec.HLAPrecondition, "legal-refused", "a legal call was refused")
	nowRefused      = kind(spec.HLAPrecondition, "advance-to-now", "a request to advance to the current time was refused")
	decreaseRefused = kind(spec.HLAPrecondition, "decrease-refused", "a decrease of lookahead was refused")

	sendAccepted   = kind(spec.HLALookahead, "send-accepted", "a send below the federate's time plus lookahead was accepted")
	sendRefused    = kind(spec.HLALookahead, "send-refused", "a send that respects the lookahead was refused")
	wrongLookahead = kind(spec.HLALookahead, "reported", "queryLookahead did not answer the actual lookahead")

	inThePast  = kind(spec.HLAOrder, "past", "a message arrived at a time that a grant had closed")
	outOfOrder = kind(spec.HLAOrder, "out-of-order", "a message arrived after one with a later stamp")

	lost      = kind(spec.HLADelivery, "lost", "a message had not arrived when it was due")
	duplicate = kind(spec.HLADelivery, "duplicate", "a message arrived twice")
	// Unsent is no finding where the sender may be missing from the records.
	Unsent      = kind(spec.HLADelivery, "unsent", "a message arrived that had not been sent to this federate")
	wrongStamp  = kind(spec.HLADelivery, "stamp", "a message arrived with another stamp than it was sent with")
	orderType   = kind(spec.HLADelivery, "order-type", "a message arrived in the wrong one of timestamp order and receive order")
	beyondGrant = kind(spec.HLADelivery, "beyond-grant", "a message arrived with a stamp that the pending request cannot reach")

	whileGranted      = kind(spec.HLAAdvancing, "timestamp-order", "a timestamp-order message arrived with no request pending")
	notAsynchronously = kind(spec.HLAAdvancing, "receive-order", "a receive-order message arrived with no request pending and asynchronous delivery off")

	unrequestedGrant = kind(spec.HLAGrantTime, "unrequested", "a grant came with no request pending")
	wrongTime        = kind(spec.HLAGrantTime, "requested-time", "TAR or TARA was granted another time than it asked for")
	wrongNext        = kind(spec.HLAGrantTime, "next-message", "NMR or NMRA was not granted the least of its time and the next stamp")
	wrongFlush       = kind(spec.HLAGrantTime, "flush", "FQR was granted a time out of its range")

	unsafeGrant    = kind(spec.HLAGrantSafety, "grant", "a grant left a regulating federate able to send into a constrained one's past")
	unsafeDelivery = kind(spec.HLAGrantSafety, "delivery", "a message was delivered while an earlier one could still be sent")

	unsafeRegulation  = kind(spec.HLAEnabling, "regulation", "a new regulator can send into a constrained federate's past, or is itself moved beyond GALT")
	unsafeConstraint  = kind(spec.HLAEnabling, "constraint", "constraint began at a time above GALT")
	timeMoved         = kind(spec.HLAEnabling, "time-moved", "regulation moved the federate back, or constraint moved it at all")
	unrequestedEnable = kind(spec.HLAEnabling, "unrequested", "regulation or constraint began with no request pending")

	retractAccepted = kind(spec.HLARetraction, "accepted", "a message was retracted that may not be")
	retractRefused  = kind(spec.HLARetraction, "refused", "a legal retraction was refused")
	notRecalled     = kind(spec.HLARetraction, "not-requested", "a retracted message was delivered and no requestRetraction followed")
	// StrayRecall is no finding where the sender may be missing from the records.
	StrayRecall = kind(spec.HLARetraction, "stray-request", "requestRetraction named a message that was not both delivered and retracted")

	wrongLogicalTime = kind(spec.HLAQuery, "logical-time", "queryLogicalTime did not answer the time last granted")
	wrongGALT        = kind(spec.HLAQuery, "galt", "queryGALT answered out of its range")
	wrongLITS        = kind(spec.HLAQuery, "lits", "queryLITS answered out of its range")

	grantOwed  = kind(spec.HLAProgress, "grant-owed", "a request to advance waits although it is safe")
	enableOwed = kind(spec.HLAProgress, "enable-owed", "a request for regulation or constraint waits although it is safe")
)
