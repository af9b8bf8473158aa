package galt

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec/hla"
)

// retractionRefusal allows a federate to retract only what it could still
// replace: its own message, stamped beyond its lookahead.
func (f *Federate) retractionRefusal(id hla.ID) string {
	switch k := find(f.Sent, id); {
	case id == 0:
		return "InvalidMessageRetractionHandle"
	case k < 0 || f.Sent[k].Time <= f.SendFloor().Time:
		return "MessageCanNoLongerBeRetracted"
	}
	return ""
}

// retract drops the copies of a message that are still queued. A receiver that
// already has its copy will be asked to retract it.
func (m *Manager) retract(sender hla.Fed, id hla.ID) {
	sent := &m.Federates[sender].Sent
	k := find(*sent, id)
	if k < 0 { // another RTI accepted what this one would refuse
		return
	}
	for _, to := range sent.remove(k).To {
		if f := &m.Federates[to]; !f.drop(id) {
			f.Retracted = append(f.Retracted, id)
		}
	}
}

// drop takes a message out of the federate's queues, and reports whether it was there.
func (f *Federate) drop(id hla.ID) bool {
	if len(f.Inbox) > 0 && f.Inbox[0].ID == id { // the usual case in Follow, which must not search a long queue for it
		f.Inbox = f.Inbox[1:]
	} else if k := find(f.Queue, id); k >= 0 {
		f.Queue.remove(k)
	} else if k := find(f.Inbox, id); k >= 0 {
		f.Inbox = slices.Delete(f.Inbox, k, k+1)
	} else {
		return false
	}
	return true
}

// forgetReceiver sees to it that a federate that resigns and joins again is not
// asked to retract what it was sent before.
func (m *Manager) forgetReceiver(i hla.Fed) {
	for j := range m.Federates {
		for k, msg := range m.Federates[j].Sent {
			if at := slices.Index(msg.To, i); at >= 0 {
				m.Federates[j].Sent[k].To = slices.Concat(msg.To[:at], msg.To[at+1:])
			}
		}
	}
}

func find(messages []Message, id hla.ID) int {
	for k := range messages {
		if messages[k].ID == id {
			return k
		}
	}
	return -1
}
