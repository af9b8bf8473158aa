// Package spec is the vocabulary of the specification: times, bounds, the
// laws and their findings. The laws are executed by two monitors, in
// [github.com/warpcheck/warpcheck/spec/tw] for Time Warp and in
// [github.com/warpcheck/warpcheck/spec/hla] for HLA time management. Every
// verdict of the fuzzers, the model checker and the log checker is theirs.
package spec

import (
	"fmt"
	"strings"
)

// Version names this edition of the laws. Every report carries it.
const Version = "1.0"

// A Law is one rule of the specification. Its String is its id, which people
// cite and which never changes.
type Law uint8

// The laws of Time Warp, then those of HLA time management.
const (
	TWAnnihilation Law = iota
	TWGVTFloor
	TWOrder
	TWRestore
	TWCommit
	TWDelivery
	TWSequential
	TWProgress
	HLAPrecondition
	HLALookahead
	HLAOrder
	HLADelivery
	HLAAdvancing
	HLAGrantTime
	HLAGrantSafety
	HLAEnabling
	HLARetraction
	HLAQuery
	HLAProgress
)

const (
	paper    = "Miao, Ding and Kong 2009, section "
	standard = "IEEE 1516.1-2010, "
	own      = "this project's own"
)

var laws = [...]struct{ id, statement, source string }{
	TWAnnihilation: {"tw.annihilation",
		"Messages and anti-messages sum to zero, and what an undone event sent is never committed unless a later event keeps it.",
		paper + "2.2.2"},
	TWGVTFloor: {"tw.gvt-floor",
		"Nothing below GVT is rolled back, executed, sent or cancelled, and GVT never falls.",
		paper + "2.2.3"},
	TWOrder: {"tw.order",
		"A process's standing events are in timestamp order, are undone newest first, and send nothing into the past.",
		paper + "2.2.1"},
	TWRestore: {"tw.restore",
		"A rollback restores the state that the process had before the oldest event undone.",
		paper + "2.2.2"},
	TWCommit: {"tw.commit",
		"A process's events commit once, in order, and never beyond GVT.",
		paper + "2.2.3"},
	TWDelivery: {"tw.delivery",
		"Every standing message is executed exactly once, by the process and at the time it was sent for.",
		own + ", implied by " + paper + "2.2.1"},
	TWSequential: {"tw.sequential",
		"Each process commits the history that it has in the sequential run of the same model.",
		own + ", implied by " + paper + "2.2"},
	TWProgress: {"tw.progress",
		"GVT advances and the run ends.",
		paper + "2.2.2 (no deadlock) and 2.2.3 (termination)"},
	HLAPrecondition: {"hla.precondition",
		"A call is refused if it is illegal in the federate's state, and accepted otherwise.",
		standard + "the preconditions of 8.2 to 8.20"},
	HLALookahead: {"hla.lookahead",
		"A regulating federate's send is accepted exactly if its stamp respects the lookahead, which rises at once, falls gradually and is reported as it is.",
		standard + "8.1.4, 8.19 and 8.20"},
	HLAOrder: {"hla.order",
		"Timestamp-order messages arrive in the order of their stamps and never in the receiver's past.",
		standard + "8.1.2 and 8.1.5"},
	HLADelivery: {"hla.delivery",
		"Each message arrives once, at its receivers, in the right order type, by the grant that covers it and not beyond it.",
		standard + "8.1.2 and 8.8 to 8.12"},
	HLAAdvancing: {"hla.advancing",
		"A constrained federate receives only while it is advancing, except receive-order messages under asynchronous delivery.",
		standard + "8.1.6 and 8.14"},
	HLAGrantTime: {"hla.grant-time",
		"A grant answers a pending request, with the time that this kind of request calls for.",
		standard + "8.8 to 8.13"},
	HLAGrantSafety: {"hla.grant-safety",
		"No regulating federate can send into a constrained federate's past.",
		standard + "8.1.5 and 8.13"},
	HLAEnabling: {"hla.enabling",
		"Regulation and constraint begin on request and at a safe time, and only regulation moves the federate, forwards.",
		standard + "8.2, 8.3, 8.5 and 8.6"},
	HLARetraction: {"hla.retraction",
		"Exactly the sender's messages stamped beyond its lookahead can be retracted, and each is then dropped or followed by requestRetraction.",
		standard + "8.21 and 8.22"},
	HLAQuery: {"hla.query",
		"Logical time is reported as it is, and GALT and LITS as no more than is safe and no less than a constrained asker's time.",
		standard + "8.16 to 8.18"},
	HLAProgress: {"hla.progress",
		"At rest, no request waits that could safely be granted.",
		own + "; the standard does not promise freedom from deadlock"},
}

// Laws lists the laws whose ids begin with prefix, such as "tw." or "".
func Laws(prefix string) []Law {
	var found []Law
	for l := range Law(len(laws)) {
		if strings.HasPrefix(l.String(), prefix) {
			found = append(found, l)
		}
	}
	return found
}

// ParseLaw finds a law by its id.
func ParseLaw(id string) (Law, error) {
	for _, l := range Laws("") {
		if strings.EqualFold(l.String(), id) {
			return l, nil
		}
	}
	return 0, fmt.Errorf("no law is called %q; `warpcheck laws` lists them", id)
}

func (l Law) String() string { return laws[l].id }

// Statement says in one sentence what holds.
func (l Law) Statement() string { return laws[l].statement }

// Source says where the law comes from.
func (l Law) Source() string { return laws[l].source }

// MarshalText gives the law's id.
func (l Law) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a law's id.
func (l *Law) UnmarshalText(id []byte) (err error) {
	*l, err = ParseLaw(string(id))
	return err
}

// A LawSet is a set of laws. Its zero value is empty.
type LawSet uint32

// Add puts l in the set.
func (s *LawSet) Add(l Law) { *s |= 1 << l }

// Has reports whether l is in the set.
func (s LawSet) Has(l Law) bool { return s&(1<<l) != 0 }
