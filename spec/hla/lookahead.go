package hla

import (
	"math"

	"github.com/warpcheck/warpcheck/spec"
)

// maySend judges a stamped send. While regulation is pending the RTI may or may
// not have applied the new floor yet, so either outcome is right.
func (m *Monitor) maySend(f *Member, r *Record) {
	if !f.Regulating() {
		return
	}
	m.Exercised.Add(spec.HLALookahead)
	switch floor := f.SendFloor(); {
	case r.Error == "" && !floor.Admits(r.Time):
		m.citeFloor(m.breach(sendAccepted, r.At, r.Fed, " sent %s stamped %v, but may only send %v",
			m.Names.ID(r.ID), r.Time, floor), r.Fed)
	case r.Error != "" && floor.Admits(r.Time):
		m.citeFloor(m.breach(sendRefused, r.At, r.Fed, "'s send stamped %v was refused with %s, but it may send %v",
			r.Time, r.Error, floor), r.Fed)
	}
}

// queryLookahead judges the answer. An RTI may work it out as its floor less its
// time, which rounds once, or during a decrease in several steps.
func (m *Monitor) queryLookahead(f *Member, r *Record) {
	if !f.Regulating() {
		return
	}
	m.Exercised.Add(spec.HLALookahead)
	actual, rounding := f.ActualLookahead(), 0.0
	if actual != 0 && f.Floor.Time < spec.Inf {
		rounding = math.Abs(float64(f.Floor.Time)) * 0x1p-52
	}
	if actual != f.Lookahead {
		rounding *= 64
	}
	if r.Lookahead != actual && !(math.Abs(float64(r.Lookahead-actual)) <= rounding) {
		m.citeFloor(m.breach(wrongLookahead, r.At, r.Fed, " was told that its lookahead is %v, but it is %v", r.Lookahead, actual), r.Fed)
	}
}
