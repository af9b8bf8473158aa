// Package hla holds the laws of HLA time management, as a Monitor that watches
// a federation's calls and callbacks. The laws say what is allowed, not what to
// do: an RTI may deliver early or late, order ties as it likes and know less
// than the true GALT. Each law is in the file of its name.
package hla

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// A Monitor judges one federation. It goes on after a finding, from what the
// RTI did rather than what it should have done. The fields tagged for explore
// are settings and evidence; the rest is finite for a bounded federation.
type Monitor struct {
	// Members is indexed by Fed. While messages are anonymous a member names no
	// other, so permuting the members renames the federates.
	Members []Member

	Names     Names       `explore:"-"`
	Exercised spec.LawSet `explore:"-"`
	// Cut says that per-federate records may stop short of what their federates did.
	Cut bool `explore:"-"`

	order   Order          `explore:"-"`
	found   []spec.Finding `explore:"-"`
	segment segment        `explore:"-"`
	trail   *trail         `explore:"-"`
}

// A Member is a federate and what the laws remember about it.
type Member struct {
	Federate
	queued  queue // messages that have surely reached the RTI at this federate
	coming  queue // messages that may still be on their way
	outbox  []retractable
	recalls []recall
	advance advance
	ceiling spec.Time // how far pending regulation may be moving the federate
	recent  change    // since the laws across federates were last judged
	// Callbacks decided before a disable may still be on their way: in timestamp
	// order, or asynchronously.
	lateOrdered, lateAsynchronous bool
	stalled                       bool       // its wait has been reported
	peak                          spec.Bound `explore:"-"` // its highest floor before a grant in this segment
	evidence                      evidence   `explore:"-"`
}

// advance holds the least and the greatest stamp delivered to the pending request.
type advance struct {
	delivered   bool
	first, last spec.Time
}

type change uint8

const (
	joined change = 1 << iota
	beganRegulating
	beganConstraint
	granted
	moved // its last grant was that of regulation
	flushed
	received
)

// evidence holds the lines that made a member what it is.
type evidence struct {
	request, regulation, constraint spec.Place // the calls
	time, floor, promise, delivery  spec.Place
	term                            int // the trail's tick when it last began to regulate
}

// NewMonitor returns a monitor of an empty federation.
func NewMonitor(order Order) *Monitor {
	m := &Monitor{order: order}
	if order == LockStep || order == PerFederate {
		m.KeepTrail()
	}
	return m
}

// Observe judges the next record. A Send comes before its Receives and a
// Retract before its RequestRetractions. A Reset needs a new Monitor.
func (m *Monitor) Observe(r *Record) []spec.Finding {
	m.found = nil
	if m.trail != nil {
		m.trail.tick++
	}
	switch {
	case r.Op == Quiet:
		m.rest(r.At)
	case r.Op.IsCall():
		m.call(m.member(r.Fed), r)
	case r.Op.IsCallback():
		m.callback(m.member(r.Fed), r)
		if m.order >= Delayed {
			m.safety()
		}
	}
	if m.order == PerFederate && r.Op < Quiet {
		m.trail.proofs.note(m.trail, m.member(r.Fed), r)
	}
	return m.found
}

// End judges what only the end of the records can show.
func (m *Monitor) End() []spec.Finding {
	m.found = nil
	if m.order == PerFederate {
		m.prove()
	}
	return m.found
}

func (m *Monitor) member(f Fed) *Member {
	for int(f) >= len(m.Members) {
		m.Members = append(m.Members, Member{})
	}
	return &m.Members[f]
}

func (m *Monitor) call(f *Member, r *Record) {
	if r.Error == Unsupported {
		return
	}
	m.precondition(f, r)
	if r.Error != "" {
		return
	}
	if r.Op.IsQuery() {
		m.query(f, r)
		return
	}
	m.stir(f, r)
	switch r.Op {
	case Send:
		m.send(r)
		return
	case Retract:
		m.retract(f, r)
		return
	case Join:
		if f.Joined {
			return
		}
		f.evidence = evidence{time: r.At}
		m.note(f, joined)
	case Resign:
		m.resign(f, r.Fed)
	case EnableRegulation:
		f.evidence.regulation = r.At
		f.ceiling = m.furthest(f)
	case EnableConstraint:
		f.evidence.constraint = r.At
	case DisableConstraint:
		f.unorder()
		f.lateOrdered = m.order != Serial && f.receiving()
	case DisableAsynchronous:
		f.lateAsynchronous = m.order != Serial
	case ModifyLookahead:
		f.evidence.floor = r.At
	case TAR, TARA, NMR, NMRA, FQR:
		f.evidence.request, f.lateAsynchronous = r.At, false
	}
	f.Apply(r)
}

func (m *Monitor) resign(f *Member, fed Fed) {
	if m.order == PerFederate {
		m.recallsPassed(f, fed)
	}
	m.forgetHolder(fed)
	// What may be on its way may have been sent after the federate joined again.
	*f = Member{coming: f.coming}
	f.unorder()
	for i := range f.coming {
		f.coming[i].optional = true
	}
}

func (m *Monitor) callback(f *Member, r *Record) {
	m.stir(f, r)
	switch r.Op {
	case Receive:
		m.receive(f, r)
		return
	case RequestRetraction:
		m.requestRetraction(f, r)
		return
	case Grant:
		m.grant(f, r)
	case RegulationEnabled:
		m.regulationEnabled(f, r)
	case ConstraintEnabled:
		m.constraintEnabled(f, r)
	}
	f.stalled = false
	f.evidence.time = r.At
	f.expire()
}

// note marks a change for the laws that wait for rest. Where the order of all
// records is known, a join is no longer news after its own record.
func (m *Monitor) note(f *Member, c change) {
	if m.order == LockStep || m.order >= Delayed && c != joined {
		f.recent |= c
	}
}

// rest judges what holds only once every call has taken effect.
func (m *Monitor) rest(at spec.Place) {
	m.uphold()
	for i := range m.Members {
		f := &m.Members[i]
		f.lateOrdered, f.lateAsynchronous, f.peak = false, false, spec.Bound{}
		if len(f.coming) > 0 {
			m.crossed(f, Fed(i))
			f.settle()
		}
		if len(f.queued) > 0 {
			m.dueAtRest(f, Fed(i), at)
		}
		if len(f.recalls) > 0 {
			m.recallsAtRest(f, Fed(i), at)
		}
	}
	m.safety()
	m.progress(at)
	m.segment = segment{}
}

// breach builds a finding about a federate; format is what follows its name.
func (m *Monitor) breach(k spec.Kind, at spec.Place, who Fed, format string, args ...any) *spec.Finding {
	m.Exercised.Add(k.Law)
	m.found = append(m.found, spec.Finding{Kind: k, At: at, Message: m.Names.Fed(who) + fmt.Sprintf(format, args...)})
	return &m.found[len(m.found)-1]
}

// cite adds a line to the evidence of a finding.
func cite(f *spec.Finding, at spec.Place, format string, args ...any) {
	if at != 0 && !slices.ContainsFunc(f.Evidence, func(e spec.Evidence) bool { return e.At == at }) {
		f.Evidence = append(f.Evidence, spec.Evidence{At: at, Shows: fmt.Sprintf(format, args...)})
	}
}

func (m *Monitor) citeTime(found *spec.Finding, fed Fed) {
	f := &m.Members[fed]
	cite(found, f.evidence.time, "%s is at %v", m.Names.Fed(fed), f.Time)
}

func (m *Monitor) citeRequest(found *spec.Finding, fed Fed) {
	if f := &m.Members[fed]; f.Advancing() {
		cite(found, f.evidence.request, "%s asks %s", m.Names.Fed(fed), f.asked())
	}
}

func (m *Monitor) citeFloor(found *spec.Finding, fed Fed) {
	f := &m.Members[fed]
	cite(found, max(f.evidence.floor, f.evidence.time), "%s regulates at %v with lookahead %v", m.Names.Fed(fed), f.Time, f.ActualLookahead())
	m.citeRequest(found, fed)
}

func (f *Federate) asked() string { return fmt.Sprintf("%s(%v)", f.Request.Short(), f.Requested) }
