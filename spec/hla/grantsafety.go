package hla

import "github.com/warpcheck/warpcheck/spec"

// past bounds what may still arrive at a constrained federate: what its grants
// promised, and nothing before what it has been given other than by a flush.
func (f *Member) past() spec.Bound {
	if f.advance.delivered && f.Request != FQR {
		return f.Promise.Max(spec.From(f.advance.last))
	}
	return f.Promise
}

// safety judges that no output reaches into a past. A past grows by a callback.
// An output is new or lower only after regulation begins or a flush is granted.
func (m *Monitor) safety() {
	var recent change
	for i := range m.Members {
		recent |= m.Members[i].recent
	}
	if recent&^joined != 0 {
		h := m.horizon(sure)
		for i := range m.Members {
			f := &m.Members[i]
			if galt := h.galt(Fed(i)); f.Constrained() && galt.fed != nobody && f.recent&(granted|received|beganConstraint) != 0 {
				m.keepsOut(galt.fed, Fed(i))
			}
			if f.Regulating() && f.recent&(beganRegulating|flushed) != 0 {
				m.keepsOutOfAll(Fed(i))
			}
		}
	}
	if recent != 0 {
		for i := range m.Members {
			m.Members[i].recent = 0
		}
	}
}

func (m *Monitor) keepsOutOfAll(sender Fed) {
	furthest := nobody
	for i := range m.Members {
		f := &m.Members[i]
		if Fed(i) != sender && f.Constrained() && (furthest == nobody || m.Members[furthest].past().Less(f.past())) {
			furthest = Fed(i)
		}
	}
	if furthest != nobody {
		m.keepsOut(sender, furthest)
	}
}

// keepsOut judges one regulating and one constrained federate, and blames the
// callback that made them overlap.
func (m *Monitor) keepsOut(sender, receiver Fed) {
	s, f := &m.Members[sender], &m.Members[receiver]
	if f.recent&(granted|received) != 0 {
		m.Exercised.Add(spec.HLAGrantSafety)
	}
	output := s.output(sure)
	if !output.Less(f.past()) {
		return
	}
	k, at := unsafeGrant, f.evidence.promise
	switch {
	case s.recent&beganRegulating != 0:
		k, at = unsafeRegulation, s.evidence.time
	case f.recent&moved != 0:
		k = unsafeRegulation
	case f.recent&beganConstraint != 0:
		k = unsafeConstraint
	case f.recent&granted == 0 && s.recent&flushed != 0:
		at = s.evidence.time
	case f.recent&granted == 0 || !output.Less(f.Promise):
		k, at = unsafeDelivery, f.evidence.delivery
	}
	if n := len(m.found); n > 0 && m.found[n-1].Kind == k && m.found[n-1].At == at && at != 0 {
		return
	}
	found := m.breach(k, at, sender, " can still send %v, but %s may only receive %v", output, m.Names.Fed(receiver), f.past())
	m.citeFloor(found, sender)
	cite(found, f.evidence.promise, "%s is constrained at %v", m.Names.Fed(receiver), f.Time)
	if f.advance.delivered {
		cite(found, f.evidence.delivery, "%s receives a message stamped %v", m.Names.Fed(receiver), f.advance.last)
	}
}
