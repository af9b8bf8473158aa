package hla

import "github.com/warpcheck/warpcheck/spec"

func (m *Monitor) grant(f *Member, r *Record) {
	m.Exercised.Add(spec.HLAGrantTime)
	if f.Advancing() {
		m.grantTime(f, r)
		m.covered(f, r)
	} else {
		m.citeTime(m.breach(unrequestedGrant, r.At, r.Fed, " was granted %v with no request pending", r.Time), r.Fed)
	}
	if f.Request == FQR {
		m.note(f, flushed)
	}
	m.note(f, granted)
	f.recent &^= moved
	f.Apply(r)
	f.advance, f.lateOrdered = advance{}, false // timestamp-order messages come before their grant
	if f.Constrained() {
		f.evidence.promise = r.At
	}
}

// limit is the latest time that the pending request may be granted, by what has
// been delivered to it.
func (f *Member) limit() spec.Time {
	if f.advance.delivered && (f.Request.IsNext() || f.Request == FQR) {
		return min(f.Requested, max(f.Time, f.advance.first))
	}
	return f.Requested
}

func (m *Monitor) grantTime(f *Member, r *Record) {
	limit := f.limit()
	wrong := func(k spec.Kind, format string, args ...any) *spec.Finding {
		found := m.breach(k, r.At, r.Fed, " asked %s and was granted %v"+format, append([]any{f.asked(), r.Time}, args...)...)
		m.citeRequest(found, r.Fed)
		if limit < f.Requested {
			cite(found, f.evidence.delivery, "%s receives in this advance", m.Names.Fed(r.Fed))
		}
		return found
	}
	switch next := f.queued.next(ordered, spec.From(f.Time), r.Time); {
	case r.Time == f.Requested && !f.Constrained():
		// It may have given up its constraint after a delivery.
	case f.Request == FQR:
		// How far below the limit is the RTI's own affair; how far above GALT is grant safety.
		if r.Time < f.Time || r.Time > limit {
			wrong(wrongFlush, ", which is not from %v to %v", f.Time, limit)
		}
	case !f.Request.IsNext():
		if r.Time != limit {
			wrong(wrongTime, "")
		}
	case r.Time != limit && f.advance.delivered:
		wrong(wrongNext, ", but its next message is stamped %v", f.advance.first)
	case r.Time != limit:
		wrong(wrongNext, ", but received no message with that stamp")
	case next != nil && !next.optional && next.stamp < r.Time:
		cite(wrong(wrongNext, ", but its next message is stamped %v", next.stamp), next.sent, "%s is sent", m.Names.ID(next.id))
		m.unlessRetracted(next)
	}
}
