package hla

import "github.com/warpcheck/warpcheck/spec"

// The laws know a range of right values for GALT, because records do not always
// say what is queued. Against an RTI that went too far they count only what is
// sure, and against one that holds back, all that is possible.
const (
	sure     = true
	possible = false
)

// want is the time at which the pending request would be granted if nothing
// more were sent.
func (f *Member) want(sure bool) spec.Time {
	switch {
	case f.Request == FQR && !sure:
		return f.Time
	case !f.Constrained() || f.Request == TAR || f.Request == TARA:
		return f.Requested
	}
	return max(f.Time, f.nextStamp(sure, f.limit()))
}

// nextStamp is the least of t and the stamps that are sure to arrive in
// timestamp order, or if not sure, that may.
func (f *Member) nextStamp(sure bool, t spec.Time) spec.Time {
	for _, q := range [...]queue{f.queued, f.coming} {
		if len(q) == 0 {
			continue
		}
		if x := q.next(ordered, always, t); x != nil {
			t = x.stamp
		}
		if !sure && q[0].class != ordered {
			if x := q.next(either, f.Promise, t); x != nil {
				t = x.stamp
			}
		}
	}
	return t
}

// output bounds what a regulator will send unless another sends to it first. That
// other's stamp is under its own output, so the least output bounds them all.
func (f *Member) output(sure bool) spec.Bound {
	if !f.Advancing() {
		return f.Floor
	}
	return f.FloorAt(f.want(sure))
}

// horizon holds the two least outputs, which give every federate's GALT.
type horizon [2]holder

// A holder is a regulating federate and its output, or nobody and Never.
type holder struct {
	fed Fed
	spec.Bound
}

const nobody Fed = -1

// open is the horizon where nobody regulates.
var open = horizon{{nobody, spec.Never}, {nobody, spec.Never}}

func (m *Monitor) horizon(sure bool) horizon {
	h := open
	for i := range m.Members {
		// An output is never below the floor, so most need not be worked out.
		if f := &m.Members[i]; f.Regulating() && (h[1].fed == nobody || f.Floor.Less(h[1].Bound)) {
			h.add(holder{Fed(i), f.output(sure)})
		}
	}
	return h
}

func (h *horizon) add(next holder) {
	switch {
	case h[0].fed == nobody || next.Less(h[0].Bound):
		*h = horizon{next, h[0]}
	case h[1].fed == nobody || next.Less(h[1].Bound):
		h[1] = next
	}
}

// galt is the least output of the federates other than fed.
func (h *horizon) galt(fed Fed) holder {
	if h[0].fed == fed {
		return h[1]
	}
	return h[0]
}
