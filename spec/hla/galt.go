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
// more were sent, and the federate's time if none is pending.
func (f *Member) want(sure bool) spec.Time {
	switch {
	case !f.Advancing(), f.Request == FQR && !sure:
		return f.Time
	case !f.Constrained() || f.Request == TAR || f.Request == TARA:
		return f.Requested
	}
	return max(f.Time, min(f.limit(), f.nextStamp(sure)))
}

func (f *Member) nextStamp(sure bool) spec.Time {
	t := spec.Inf
	if x := f.queued.next(sure); x != nil {
		t = x.stamp
	}
	if x := f.coming.next(sure); x != nil {
		t = min(t, x.stamp)
	}
	return t
}

// output bounds what a federate will send unless another sends to it first. That
// other's stamp is under its own output, so the least output bounds them all.
func (f *Member) output(sure bool) spec.Bound {
	switch {
	case !f.Regulating():
		return spec.Never
	case !f.Advancing():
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

func (m *Monitor) horizon(sure bool) horizon {
	h := horizon{{nobody, spec.Never}, {nobody, spec.Never}}
	for i := range m.Members {
		if f := &m.Members[i]; f.Regulating() {
			switch next := (holder{Fed(i), f.output(sure)}); {
			case h[0].fed == nobody || next.Less(h[0].Bound):
				h = horizon{next, h[0]}
			case h[1].fed == nobody || next.Less(h[1].Bound):
				h[1] = next
			}
		}
	}
	return h
}

// galt is the least output of the federates other than fed.
func (h *horizon) galt(fed Fed) holder {
	if h[0].fed == fed {
		return h[1]
	}
	return h[0]
}
