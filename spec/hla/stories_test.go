package hla_test

const (
	// In sender, A regulates and B is constrained, both at 0.
	sender = "A regulates 1 | B constrained | "
	// In ahead, A is at 20 and holds nobody back.
	ahead = "A TAR 20, A grant 20 | "
	// In both, A and B regulate and are constrained; in zero, with no lookahead.
	both = "A regulates 1, A constrained | B regulates 1, B constrained | "
	zero = "A regulates 0, A constrained | B regulates 0, B constrained | "

	illegal = "precondition/illegal-accepted"
	refused = "precondition/legal-refused"
)

var lockStep = []pair{
	// Refusals.
	{"a second advance", illegal, sender + "B TAR 5 | *B NMR 6 {!/} |"},
	{"an advance into the past", illegal, "A TAR 5, A grant 5 | *A TAR 4 {!/, A grant 4} |"},
	{"an advance while an enable is pending", illegal, "A constrain, *A TAR 1 {!/, A grant 1}, A constraining {0/1} |"},
	{"enabling what is on", illegal, "A async | *A async {!/} |"},
	{"enabling what is pending", illegal, "A regulate 1, *A regulate 1 {!/}, A regulating 0 |"},
	{"enabling while advancing", illegal, "A TAR 0, *A constrain {!/}, A grant 0 {/, A constraining 0} |"},
	{"asynchronous delivery may begin while advancing", refused, sender + "B TAR 5 | *B async {/!} |"},
	{"disabling constraint that is off", illegal, "*A unconstrain {!/} |"},
	{"disabling regulation that is off", illegal, "*A unregulate {!/} |"},
	{"disabling asynchronous delivery that is off", illegal, "*A sync {!/} |"},
	{"modifying the lookahead without regulation", illegal, "*A lookahead 1 {!/} |"},
	{"asking the lookahead without regulation", illegal, "*A lookahead? 1 {!/} |"},
	{"a negative lookahead", illegal, "A regulates 1 | *A lookahead -1 {!/} |"},
	{"modifying the lookahead while advancing", illegal, both + "A TAR 5 | *A lookahead 2 {!/} |"},
	{"a call after resigning", illegal, "A resign | *A async {!/} |"},
	{"joining twice", illegal, "A join | *A join {!/} |"},
	{"disabling while advancing", refused, both + "A TAR 5 | *A unregulate {/!} |"},
	{"a stamp means nothing without regulation", refused, "A TAR 5, A grant 5 | *A send m1 B 1 {/!} |"},
	{"asking for the current time", "precondition/advance-to-now", "*A TAR 0 {, A grant 0/!} |"},
	{"a decrease of lookahead", "precondition/decrease-refused", "A regulates 2 | *A lookahead 1 {/!} |"},
	{"a refused call changes nothing", "grant-time/unrequested", "A TAR 5, A grant 5 | A TAR 1 ! {/, *A grant 1} |"},
	{"an unsupported call is no refusal", refused, "*A FQR 1 {unsupported/!} |"},
	{"reset begins an empty federation", "progress/grant-owed", sender + "reset | B constrained | B TAR 5 {, B grant 5/} *|"},

	// Sending and lookahead.
	{"a send respects the lookahead", "lookahead/send-accepted", "A regulates 1 | *A send m1 C {1/0.5} |"},
	{"a send at the lookahead", "lookahead/send-refused", "A regulates 1 | *A send m1 C 1 {/!} |"},
	{"while advancing the floor is from the request", "lookahead/send-accepted", both + "A NMR 5 | *A send m1 C {6/5.5} |"},
	{"a grant below the request lowers the floor", "lookahead/send-refused",
		both + "B send m1 A 1 | B unregulate | A NMR 5, A receive m1 1, A grant 1 | *A send m2 C 2 {/!} |"},
	{"zero lookahead is strict after TAR", "lookahead/send-accepted", "A regulates 0 | A {TARA/TAR} 5, A grant 5 | *A send m1 C 5 |"},
	{"and during NMR", "lookahead/send-accepted", zero + "A {NMRA/NMR} 5 | *A send m1 C 5 |"},
	{"and through a later grant at that time", "lookahead/send-accepted",
		"A regulates 0 | A TAR 5, A grant 5 | A TARA 5, A grant 5 | *A send m1 C 5 {!/} |"},
	{"an increase is immediate", "lookahead/send-accepted", "A regulates 1 | A lookahead 3 | *A send m1 C {3/2} |"},
	{"a decrease is gradual", "lookahead/send-accepted", "A regulates 5 | A lookahead 1 | A TAR 2, A grant 2 | *A send m1 C {5/4} |"},
	{"and comes to an end", "lookahead/send-refused", "A regulates 5 | A lookahead 1 | A TAR 6, A grant 6 | *A send m1 C 7 {/!} |"},
	{"the actual lookahead is reported", "lookahead/reported", "A regulates 5 | A lookahead 1 | A TAR 2, A grant 2 | *A lookahead? {3/1} |"},
	{"with an RTI's rounding", "lookahead/reported", "A regulates 0.3 | A lookahead 0 | A TAR 0.1, A grant 0.1 | *A lookahead? {0.2/0.2001} |"},

	// Order.
	{"stamps arrive in order", "order/out-of-order", sender + "A send m1 B 2 | A send m2 B 3 |" + ahead +
		"B TAR 5, {B receive m1 2, B receive m2 3/B receive m2 3, *B receive m1 2}, B grant 5 |"},
	{"ties arrive in any order", "", sender + "A send m1 B 2 | A send m2 B 2 |" + ahead + "B TAR 5, B receive m2 2, B receive m1 2, B grant 5 |"},
	{"TAR closes its time and TARA does not", "order/past grant-safety/grant",
		sender + "B {TARA/TAR} 1, B grant 1 | A send m1 B 1 |" + ahead + "B TAR 2, *B receive m1 1, B grant 2 |"},
	{"order restarts after a flush", "", sender + "A send m1 B 5 | B FQR 9, B receive m1 5, B grant 1 | A send m2 B 2 | B FQR 9, B receive m2 2, B grant 1 |"},

	// Delivery.
	{"TAR delivers all up to its time", "delivery/lost", sender + "A send m1 B 5 |" + ahead + "B TAR 5, {B receive m1 5/}, *B grant 5 |"},
	{"TARA delivers what is queued at its time", "delivery/lost", sender + "A send m1 B 1 | B TARA 1, {B receive m1 1/}, *B grant 1 |"},
	{"but may miss a send beside it", "", sender + "A send m1 B 1, B TARA 1, B grant 1 |"},
	{"NMR delivers all at its stamp", "delivery/lost",
		sender + "A send m1 B 3 | A send m2 B 3 |" + ahead + "B NMR 5, B receive m1 3, {B receive m2 3/}, *B grant 3 |"},
	{"a flush delivers everything", "delivery/lost", sender + "A send m1 B 30 | B FQR 5, {B receive m1 30/}, *B grant 1 |"},
	{"a send is covered wherever its line stands", "delivery/lost",
		sender + "B TAR 5, {B receive m1 3/}, *B grant 5, A send m1 B 3, A TAR 9, A grant 9 |"},
	{"what a resigned federate sent is delivered", "delivery/lost", sender + "A send m1 B 3 | A resign | B TAR 5, {B receive m1 3/}, *B grant 5 |"},
	{"an unconstrained federate receives at once", "delivery/lost", "A join, B join | A send m1 B 3 {, B get m1/} *|"},
	{"so does one with asynchronous delivery", "delivery/lost", sender + "B async | A send m1 B - {, B get m1/} *|"},
	{"no grant covers receive order", "", sender + "A send m1 B - |" + ahead + "B TAR 5, B grant 5 | B FQR 6, B grant 6 |"},
	{"disabling turns the queue into receive order", "delivery/lost", sender + "A send m1 B 3 | B unconstrain {, B get m1/} *|"},
	{"at once", "delivery/order-type", sender + "A send m1 B 3 | B unconstrain, *B {get m1/receive m1 3}, A async |"},
	{"though an advance may have been under way", "", sender + "A send m1 B 3 |" + ahead + "B TAR 5, B unconstrain, B receive m1 3, B grant 5 |"},
	{"a federate that joins later gets nothing", "delivery/unsent", "A send m1 B - | B join | {/*B get m1} |"},
	{"one that joins meanwhile may", "", "A join | A send m1 B -, A send m2 B -, B join, B get m2 |"},
	{"one that has resigned gets nothing", "delivery/unsent", "A join, B join | A send m1 B -, {B get m1, B resign/B resign, *B get m1} |"},
	{"only subscribers receive", "delivery/unsent", "A join, B join, C join | A send m1 B -, B get m1 {/, *C get m1} |"},
	{"a refused send does not arrive", "delivery/unsent", "A regulates 1, B join | A send m1 B 0 ! {/, *B get m1} |"},
	{"a message arrives once", "delivery/duplicate", "A join, B join, C join | A send m1 CBC -, B get m1, C get m1 {/, *C get m1} |"},
	{"even with no subscribers listed", "delivery/duplicate", "A join, B join, C join | A send m1 ? -, C get m1, B get m1 {/, *C get m1} |"},
	{"with its stamp", "delivery/stamp", sender + "A send m1 B 3 |" + ahead + "B TAR 5, *B receive m1 {3/4}, B grant 5 |"},
	{"timestamp order needs a regulating sender", "delivery/order-type", "A join, B constrained | A send m1 B 3 | B TAR 5, *B {get/receive} m1 3, B grant 5 |"},
	{"and a constrained receiver", "delivery/order-type", "A regulates 1, B join | A send m1 B 3, *B {get/receive} m1 3 |"},
	{"and with both is the rule", "delivery/order-type", sender + "A send m1 B 3 |" + ahead + "B TAR 5, *B {receive/get} m1 3, B grant 5 |"},
	{"nothing arrives beyond the request", "delivery/beyond-grant", sender + "A send m1 B 6 |" + ahead + "B TAR 5, {/*B receive m1 6}, B grant 5 |"},
	{"or beyond the next stamp", "delivery/beyond-grant",
		sender + "A send m1 B 2 | A send m2 B 3 |" + ahead + "B NMR 5, B receive m1 2, {/*B receive m2 3}, B grant 2 |"},

	// Advancing.
	{"timestamp order waits for a request", "advancing/timestamp-order", sender + "A send m1 B 1 | {B TARA 1/}, *B receive m1 1 {, B grant 1/} |"},
	{"asynchronous delivery does not change that", "advancing/timestamp-order", sender + "B async | A send m1 B 1 {/, *B receive m1 1} |"},
	{"receive order waits too", "advancing/receive-order", sender + "{B async |/} A send m1 B -, *B get m1 |"},
	{"once asynchronous delivery is off again", "advancing/receive-order", sender + "B async | B sync | A send m1 B - {/, *B get m1} |"},

	// The time granted.
	{"TAR is granted its time", "grant-time/requested-time", "A TAR 5, *A grant {5/4} |"},
	{"NMR is granted the next stamp", "grant-time/next-message", sender + "A send m1 B 3 |" + ahead + "B NMR 5, B receive m1 3, *B grant {3/5} |"},
	{"which it may not skip", "grant-time/next-message delivery/lost",
		sender + "A send m1 B 3 |" + ahead + "B NMR 5, {B receive m1 3, B grant 3/*B grant 5} |"},
	{"or else its time", "grant-time/next-message", sender + ahead + "B NMRA 5, *B grant {5/3} |"},
	{"a flush stops at what it delivered", "grant-time/flush", sender + "A send m1 B 3 |" + ahead + "B FQR 5, B receive m1 3, *B grant {3/5} |"},
	{"and may stop sooner, but not go back", "grant-time/flush", sender + ahead + "B TAR 2, B grant 2 | B FQR 5, *B grant {2/1} |"},

	// Safety.
	{"TAR needs to be below GALT", "grant-safety/grant", sender + "B {TARA/TAR} 1, *B grant 1 |"},
	{"a flush stops at GALT", "grant-safety/grant", sender + "B FQR 5, *B grant {1/5} |"},
	{"the next float is later than 1", "grant-safety/grant", "A regulates {1.0000000000000002/1}, B constrained | B TAR 1, *B grant 1 |"},
	{"a grant is judged though its federate leaves", "grant-safety/grant", sender + "B TARA {1/5}, *B grant {1/5}, B resign |"},
	{"an NMR's output counts what is queued for it", "grant-safety/grant",
		both + "C regulates 1, C constrained | A send m1 B 2 | B NMR 9 | A TAR 9 | C TAR 5, B receive m1 2, B grant 2 {/, *C grant 5} |"},
	{"a flush granted low must not reach into a past", "grant-safety/grant", zero + "B NMR 4 | A FQR 8, A grant 4 {/, *B grant 4} |"},
	{"early delivery waits until it is safe", "grant-safety/delivery", sender + "A send m1 B {1/2} | B TAR 5, *B receive m1 {1/2} |"},

	// Enabling.
	{"a late regulator is moved past every past", "enabling/regulation", "B constrained | B TAR 10, B grant 10 | A regulate 1, *A regulating {9.5/9} |"},
	{"though it moves on at once", "enabling/regulation", "B constrained | B TAR 10, B grant 10 | A regulate 1, *A regulating {10/0}, A TAR 20, A grant 20 |"},
	{"which includes what was delivered early", "enabling/regulation",
		sender + "A send m1 B 5 | A TAR 6, A grant 6 | B TAR 10, B receive m1 5 | C regulate 1, *C regulating {4/3} |"},
	{"but not what was flushed", "", sender + "A send m1 B 5 | B FQR 10, B receive m1 5, B grant 1 | C regulate 1, C regulating 0 |"},
	{"any safe time will do", "", "B constrained | A regulate 1, A regulating 50 |"},
	{"but not an earlier one", "enabling/time-moved", "A TAR 5, A grant 5 | A regulate 1, *A regulating {5/0} |"},
	{"a constrained regulator receives as it moves", "delivery/lost",
		sender + "A send m1 B 3 |" + ahead + "B regulate 1, {B receive m1 3/}, *B regulating 5 |"},
	{"and nothing beyond", "delivery/beyond-grant", sender + "A send m1 B 3 |" + ahead + "B regulate 1, B receive m1 3, *B regulating {3/2} |"},
	{"and moves only as far as GALT", "enabling/regulation", sender + "B regulate 1, *B regulating {1/2} |"},
	{"a regulator may begin once the others have left", "", "B constrained | B TAR 5, B grant 5, B unconstrain, A regulates 1, A send m1 B 3, B get m1 |"},
	{"late constraint waits for GALT", "enabling/constraint", "A regulates 1 | B TAR 5, B grant 5 | B constrain {/, *B constraining 5} |"},
	{"though it is given up at once", "enabling/constraint", "A regulates {5/1} | B TAR 5, B grant 5 | B constrain, *B constraining 5, B unconstrain |"},
	{"at exactly its time it may begin", "", "A regulates 5 | B TAR 5, B grant 5 | B constrain, B constraining 5 |"},
	{"or wait, but no longer", "progress/enable-owed", "A regulates {5/6} | B TAR 5, B grant 5 | B constrain *|"},
	{"constraint never moves time", "enabling/time-moved", "A constrain, *A constraining {0/1} |"},
	{"what was held arrives in either order type", "", "A regulates 1 | B TAR 5, B grant 5 | B constrain | A send m1 B 2 | A send m2 B 7 |" +
		"A TAR 20, A grant 20, B constraining 5 | B TAR 9, B get m1, B receive m2 7, B grant 9 |"},
	{"an unconstrained grant promises nothing", "", "A regulates 5 | B TAR 5, B grant 5 | B constrain, B constraining 5 | A send m1 B 5 | B TARA 5, B receive m1 5, B grant 5 |"},
	{"regulation needs a request", "enabling/unrequested", "{A regulate 0/}, *A regulating 0 |"},
	{"so does constraint", "enabling/unrequested", "{A constrain/}, *A constraining 0 |"},

	// Retraction.
	{"only above the floor", "retraction/accepted", sender + "A send m1 B {2/1} | *A retract m1 |"},
	{"which a request raises", "retraction/accepted", both + "A send m1 B 6 | A TAR 5 | *A retract m1 {!/} |"},
	{"only by the sender", "retraction/accepted", both + "A send m1 B 6 | *B retract m1 {!/} |"},
	{"only while it regulates", "retraction/accepted", sender + "A send m1 B 6 | A unregulate | *A retract m1 {!/} |"},
	{"only once", "retraction/accepted", sender + "A send m1 B 6 | A retract m1 | *A retract m1 {!/} |"},
	{"and then always", "retraction/refused", sender + "A send m1 B 6 | *A retract m1 {/!} |"},
	{"a queued message is dropped", "retraction/not-requested", sender + "A send m1 B 6 | A retract m1 |" + ahead + "B TAR 9, {/B receive m1 6}, B grant 9 *|"},
	{"wherever the retract's line stands", "", sender + "A send m1 B 6 | B NMR 9, B grant 9, A retract m1, A TAR 20, A grant 20 |"},
	{"a delivered one is recalled", "retraction/not-requested", sender + "A send m1 B 6 | B FQR 9, B receive m1 6, B grant 1 | A retract m1 {, B recall m1/} *|"},
	{"and no other", "retraction/stray-request", sender + "A send m1 B 6 | A retract m1 {/, *B recall m1} |"},

	// Queries.
	{"logical time is the last granted", "query/logical-time", sender + "B TAR 5 | *B time? {0/5} |"},
	{"GALT is at most the window's", "query/galt", both + "B NMR 7 | *A GALT? {8/8.5} |"},
	{"and at least the asker's time", "query/galt", sender + ahead + "B TAR 5, B grant 5 | *B GALT? {5/4} |"},
	{"and defined while another regulates", "query/galt", sender + "*B GALT? {1/-} |"},
	{"and only then", "query/galt", sender + "*A GALT? {-/1} |"},
	{"beside a call it may be the value before or after", "query/galt", sender + "A TAR 5, A grant 5, B GALT? 1, *B GALT? {6/7} |"},
	{"even one that it falls from", "", both + "B NMR 7 | A GALT? 8, A send m1 B 1, A TARA 1, B receive m1 1, B grant 1, A grant 1 |"},
	{"LITS counts the queue", "query/lits", sender + "A send m1 B 3 |" + ahead + "*B LITS? {3/21} |"},
	{"also with no regulator left", "query/lits", sender + "A send m1 B 3 | A resign | *B LITS? {3/-} |"},

	// Progress.
	{"TARA at GALT is owed", "progress/grant-owed", sender + "B {TAR/TARA} 1 *|"},
	{"an unconstrained federate is granted at once", "progress/grant-owed", "A regulates 1 | B NMR 5 {, B grant 5/} *|"},
	{"a flush never waits", "progress/grant-owed", sender + "B FQR 5 {, B grant 1/} *|"},
	{"the paper's deadlock", "progress/grant-owed", "A regulates 0.5, A constrained, B regulates 0.5, B constrained | A NMR 5 | B NMR 7 {, A grant 5/} *|"},
	{"zero lookaheads at one time", "progress/grant-owed", zero + "A NMR 1 | B NMR 1 {, A grant 1, B grant 1/} *|"},
	{"a message held long ago hides no deadlock", "progress/grant-owed", "A regulates 1 | B TAR 5, B grant 5 | B constrain | A send m1 B 2 |" +
		"A TAR 5, A grant 5, B constraining 5 | B regulate 1, B regulating 5 | A constrain, A constraining 5 | B NMR 9 | A NMR 7 {, A grant 7/} *|"},
	{"a resigned federate bounds nobody", "progress/grant-owed", sender + "B TAR 5 | A resign {, B grant 5/} *|"},
	{"infinity is granted when nobody can send", "progress/grant-owed", both + "A TAR inf | B TAR inf {, A grant inf, B grant inf/} *|"},
	{"regulation is owed", "progress/enable-owed", "A regulate 1 {, A regulating 0/} *|"},
	{"unless a constrained federate is far ahead", "progress/enable-owed", sender + "{C constrained | C TAR 9/C TAR 9, C grant 9} | B regulate 1 *|"},
	{"a quiet line before a wait was a guess", "progress/grant-owed", "A TAR 5 | wait {, A grant 5/} *|"},
}

const (
	started  = "A regulates 1, B constrained, "
	finished = ", A TAR 20, A grant 20"
)

var perFederate = []pair{
	{"a grant alone is not judged", "", started + "B TAR 5, B grant 5, B GALT? 99"},
	{"but its harm is", "order/past", started + "A send m1 B {6/3}, B TAR 5, B grant 5, B TAR 9, *B receive m1 {6/3}, B grant 9"},
	{"a receive follows its send", "delivery/unsent", "{A send m1 B -, A get m2/*A get m2, A send m1 B -}, B get m1, B send m2 A -"},
	{"the receiver may have joined later", "", started + "A send m1 B 3, A send m2 B 4, B TAR 5, B receive m2 4, B grant 5" + finished},
	{"an earlier arrival proves a loss", "delivery/lost",
		started + "A send m1 B 3, A send m2 B 4, B TAR 5, B receive m1 3, {B receive m2 4/}, *B grant 5, B resign" + finished},
	{"unless it was in receive order", "", started + "A send m1 B -, A send m2 B 4, B TAR 5, B get m1, B grant 5" + finished},
	{"a message from the receiver proves a loss", "delivery/lost",
		started + "B send m1 A -, A get m1, A send m2 B 4, B TAR 5, {B receive m2 4/}, *B grant 5" + finished},
	{"so does a chain of them", "delivery/lost",
		started + "B send m1 C -, C get m1, C send m2 A -, A get m2, A send m3 B 4, B TAR 5, {B receive m3 4/}, *B grant 5" + finished},
	{"unless the chain is out of order", "", started + "B send m1 C -, C send m2 A -, C get m1, A get m2, A send m3 B 4, B TAR 5, B grant 5" + finished},
	{"or the receiver was not yet constrained", "", "A regulates 1, B send m1 A -, B constrained, A get m1, A send m2 B 4, B TAR 5, B grant 5" + finished},
	{"or it may have left before regulation began", "", "A join, B constrained, B send m1 A -, B TAR 5, B grant 5, B resign, A get m1, A regulates 1, A send m2 B 4"},
	{"no grant has passed the message", "", started + "B send m1 A -, A get m1, A send m2 B 5, B TARA 5, B grant 5" + finished},
	{"a retracted message is not lost", "", started + "B send m1 A -, A get m1, A send m2 B 4, A retract m2, B TAR 5, B grant 5" + finished},
	{"the order type needs proof too", "delivery/order-type",
		started + "B send m1 A -, {A send m2 B 4, A get m1/A get m1, A send m2 B 4}, B TAR 5, *B get m2, B grant 5" + finished},
	{"a recall is due once its stamp has passed", "retraction/not-requested",
		started + "A send m1 B 6, A retract m1, B FQR 9, B receive m1 6, B grant 1, {B recall m1/}, B TAR 9, *B grant 9, B resign" + finished},
	{"asynchronous delivery has ended by the next request", "advancing/receive-order",
		started + "A send m1 B -, B async, B sync, B TARA 0, {B get m1, B grant 0/B grant 0, *B get m1}"},
}

const clocked = "A regulates 1 @1-2, B constrained @1-2, "

var timed = []pair{
	{"a grant follows the request that frees it", "grant-safety/grant", clocked + "B TAR 5 @10-11, *B grant 5 @20-21, A TAR 9 @{21/22}-30, A grant 9 @31-31"},
	{"a message arrives after its send began", "delivery/unsent", "A join @1-2, B join @1-2, *B get m1 @10-11, A send m1 B - @{11/12}-20"},
	{"the clock proves a loss", "delivery/lost", clocked + "A send m1 B 3 @5-6, A TAR 9 @7-8, A grant 9 @9-9, B TAR 5 @10-11, {B receive m1 3 @12-12/}, *B grant 5 @13-13"},
	{"a flush may miss a message", "", clocked + "A send m1 B 3 @5-6, B FQR 5 @10-11, B grant 1 @12-12"},
	{"GALT may lag but not lead", "query/galt", clocked + "A TAR 5 @5-6, A grant 5 @7-7, *B GALT? {1/7} @10-11"},
	{"a callback may come inside its call", "", clocked + "B TARA 1 @10-20, B grant 1 @12-13"},
	{"a call that never returned has no outcome", "lookahead/send-accepted", clocked + "*A send m1 B 0 @10-{4611686018427387904/11}"},
}
