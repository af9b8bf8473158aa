package galt

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// send queues a message for its receivers: in timestamp order if it has a
// stamp, its sender regulates and the receiver is constrained.
func (m *Manager) send(r *hla.Record) {
	msg, ordered := m.message(r)
	var reached []hla.Fed
	for _, to := range m.subscribers(r) {
		if !m.joined(to) {
			continue
		}
		m.Federates[to].enqueue(msg, ordered)
		if r.ID != 0 {
			reached = append(reached, to)
		}
	}
	if ordered && r.ID != 0 {
		msg.To = reached
		m.Federates[r.Fed].Sent.Push(msg)
	}
}

func (m *Manager) message(r *hla.Record) (_ Message, ordered bool) {
	return Message{Time: r.Time, ID: r.ID, Untimed: r.Untimed}, m.Federates[r.Fed].Regulating() && !r.Untimed
}

func (f *Federate) enqueue(msg Message, ordered bool) {
	if ordered && f.Constrained() {
		f.Queue.Push(msg)
	} else {
		f.Inbox = append(f.Inbox, msg)
	}
}

// subscribers are those that a send lists, each once, or else everybody but the sender.
func (m *Manager) subscribers(r *hla.Record) []hla.Fed {
	if !r.Unaddressed {
		if len(r.To) < 2 {
			return r.To
		}
		return slices.Compact(slices.Sorted(slices.Values(r.To)))
	}
	var others []hla.Fed
	for i := range hla.Fed(len(m.Federates)) {
		if i != r.Fed {
			others = append(others, i)
		}
	}
	return others
}

// receptive reports whether the federate may be given receive-order messages.
func (f *Federate) receptive() bool { return !f.Constrained() || f.Advancing() || f.Asynchronous }

func (f *Federate) deliverUnordered(i hla.Fed, out []hla.Record) []hla.Record {
	for _, id := range f.Retracted {
		out = append(out, hla.Record{Op: hla.RequestRetraction, Fed: i, ID: id})
	}
	f.Retracted = f.Retracted[:0]
	if f.receptive() {
		for _, msg := range f.Inbox {
			out = append(out, hla.Record{Op: hla.Receive, Fed: i, ID: msg.ID, Time: msg.Time, Untimed: msg.Untimed, ReceiveOrder: true})
		}
		f.Inbox = f.Inbox[:0]
	}
	return out
}

func (f *Federate) deliverUpTo(i hla.Fed, t spec.Time, out []hla.Record) []hla.Record {
	for len(f.Queue) > 0 && f.Queue.Next() <= t {
		msg := f.Queue.Pop()
		out = append(out, hla.Record{Op: hla.Receive, Fed: i, ID: msg.ID, Time: msg.Time})
	}
	return out
}
