package planted

import (
	"slices"

	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Managers lists the faulty time managers.
func Managers() []Manager { return slices.Concat(shipped(), invented()) }

var ones, zeros = []spec.Time{1, 1}, []spec.Time{0, 0}

// shipped are kinds of fault that real RTIs have had.
func shipped() []Manager {
	return []Manager{{
		Name: "NMR with an empty queue becomes a TAR", Law: spec.HLAGrantTime, Shipped: "openlvc/portico #113",
		lookaheads: ones, calls: "NMR,TAR,send",
		hooks: afterCall(hla.NMR, func(f *galt.Federate, _ *hla.Record) {
			if len(f.Queue) == 0 {
				f.Request = hla.TAR
			}
		}),
	}, {
		Name: "available requests compared with <", Law: spec.HLAProgress, Shipped: "etopzone/CERTI 0348e51c",
		lookaheads: zeros, calls: "NMRA,TARA",
		hooks: hooks{withhold: func(m *galt.Manager, s galt.Step) bool {
			f := &m.Federates[s.Fed]
			return (f.Request == hla.TARA || f.Request == hla.NMRA) && f.Constrained() && m.GALT(s.Fed).Admits(f.Want())
		}},
	}, {
		Name: "zero lookahead faked by an epsilon", Law: spec.HLALookahead, Shipped: "openlvc/portico #190",
		lookaheads: zeros, calls: "NMRA,send",
		hooks: hooks{call: func(m *galt.Manager, r *hla.Record) {
			if r.Op == hla.Send && m.Refusal(r) == "" && m.Federates[r.Fed].Regulating() && !r.Untimed && r.Time < m.Federates[r.Fed].Time+1e-9 {
				r.Error = "InvalidLogicalTime"
			} else {
				m.Call(r)
			}
		}},
	}, {
		Name: "strict promise not made", Law: spec.HLAProgress, Shipped: "etopzone/CERTI 4aa2304b",
		lookaheads: zeros, calls: "NMR",
		algorithm: output(func(j *galt.Federate) spec.Bound { return spec.From(j.ELT().Time) }),
	}, {
		Name: "want ignores a message on its way", Law: spec.HLAGrantSafety, Shipped: "etopzone/CERTI 53b747a1",
		lookaheads: ones, calls: "NMR,send",
		algorithm: output(func(j *galt.Federate) spec.Bound {
			if j.Listening() {
				return j.SendFloor()
			}
			return j.ELT()
		}),
	}, {
		Name: "a bound crosses a message in flight", Law: spec.HLAGrantSafety, Shipped: "lf-lang/lingua-franca PR 1074",
		lookaheads: ones, calls: "NMR,send",
		Network: federation.Peers, algorithm: galt.SlidingWindow{},
	}, {
		Name: "constraint enabled ahead of GALT", Law: spec.HLAEnabling, Shipped: "openlvc/portico #110",
		lookaheads: ones, calls: "TAR,constrain,disable constraint",
		hooks: hooks{extra: func(m *galt.Manager, i hla.Fed) (galt.Kind, bool) {
			return galt.Constrain, m.Federates[i].Constraint == hla.Pending
		}},
	}, {
		Name: "flush ignores what it delivered", Law: spec.HLAGrantTime, Shipped: "onox/OpenRTI 2930767",
		lookaheads: ones, calls: "FQR,TAR,send",
		hooks: hidingQueue(func(f *galt.Federate) bool { return f.Request == hla.FQR }, true),
	}, {
		Name: "a departed regulator still bounds", Law: spec.HLAProgress, Shipped: "onox/OpenRTI 30df9b3",
		lookaheads: ones, calls: "TAR,resign",
		hooks: hooks{call: func(m *galt.Manager, r *hla.Record) {
			if r.Op != hla.Resign || m.Refusal(r) != "" {
				m.Call(r)
				return
			}
			left := m.Federates[r.Fed]
			if m.Call(r); left.Regulating() {
				m.Federates[r.Fed].Regulation, m.Federates[r.Fed].Floor = hla.On, left.Floor
			}
		}},
	}, {
		Name: "a waiting cycle in NMR", Law: spec.HLAProgress, Shipped: "onox/OpenRTI 785d7ff",
		lookaheads: []spec.Time{0.5, 0.5}, calls: "NMR",
		algorithm: galt.Conventional{},
	}}
}

// invented are for the remaining laws, and for the traps in the algorithms.
func invented() []Manager {
	return []Manager{{
		Name: "an advance into the past is accepted", Law: spec.HLAPrecondition,
		lookaheads: ones, calls: "TAR",
		hooks: accepting(hla.TAR, "LogicalTimeAlreadyPassed"),
	}, {
		Name: "lookahead falls at once", Law: spec.HLALookahead,
		lookaheads: ones, calls: "lookahead,send",
		hooks: afterCall(hla.ModifyLookahead, func(f *galt.Federate, r *hla.Record) { f.Floor = spec.From(f.Time + r.Lookahead) }),
	}, {
		Name: "the queue is delivered backwards", Law: spec.HLAOrder,
		lookaheads: ones, calls: "TAR,send",
		hooks: hooks{take: func(m *galt.Manager, s galt.Step) []hla.Record {
			out := m.Take(s, nil)
			slices.Reverse(out[:len(out)-1])
			return out
		}},
	}, {
		Name: "TAR leaves its messages queued", Law: spec.HLADelivery,
		lookaheads: ones, calls: "TAR,send",
		hooks: hidingQueue(func(f *galt.Federate) bool { return f.Request == hla.TAR }, false),
	}, {
		Name: "a safe message is delivered unasked", Law: spec.HLAAdvancing,
		lookaheads: ones, calls: "TAR,send",
		hooks: hooks{
			extra: func(m *galt.Manager, i hla.Fed) (galt.Kind, bool) {
				f := &m.Federates[i]
				return galt.Update, !f.Waiting() && len(f.Queue) > 0 && !m.GALT(i).Admits(f.Queue.Next())
			},
			take: func(m *galt.Manager, s galt.Step) []hla.Record {
				if s.Kind == galt.Update {
					return []hla.Record{received(s.Fed, m.Federates[s.Fed].Queue.Pop())}
				}
				return m.Take(s, nil)
			},
		},
	}, {
		Name: "a flush is trusted to move", Law: spec.HLAGrantSafety,
		lookaheads: zeros, calls: "NMR,FQR",
		algorithm: output(func(j *galt.Federate) spec.Bound {
			if j.Request == hla.FQR {
				return j.FloorAt(min(j.Requested, j.Queue.Next()))
			}
			return j.ELT()
		}),
	}, {
		Name: "a late regulator is not moved", Law: spec.HLAEnabling,
		lookaheads: ones, calls: "TAR,regulate,disable regulation",
		hooks: hooks{take: func(m *galt.Manager, s galt.Step) []hla.Record {
			if s.Kind != galt.Regulate {
				return m.Take(s, nil)
			}
			enabled := hla.Record{Op: hla.RegulationEnabled, Fed: s.Fed, Time: m.Federates[s.Fed].Time}
			m.Follow(&enabled)
			return []hla.Record{enabled}
		}},
	}, {
		Name: "a flushed message is not recalled", Law: spec.HLARetraction,
		lookaheads: ones, calls: "FQR,send,retract",
		hooks: hooks{call: func(m *galt.Manager, r *hla.Record) {
			m.Call(r)
			for i := range m.Federates {
				m.Federates[i].Retracted = nil
			}
		}},
	}, {
		Name: "LITS leaves out the queue", Law: spec.HLAQuery,
		lookaheads: ones, calls: "TAR,send,query LITS",
		hooks: hooks{call: func(m *galt.Manager, r *hla.Record) {
			if r.Op == hla.QueryLITS {
				r.Op = hla.QueryGALT
				defer func() { r.Op = hla.QueryLITS }()
			}
			m.Call(r)
		}},
	}, {
		Name: "null messages on a cycle of zero lookaheads", Law: spec.HLAProgress,
		lookaheads: zeros, calls: "NMR",
		algorithm: galt.NullMessage{},
	}, {
		Name: "null messages wrap around", Law: spec.HLAProgress,
		lookaheads: ones, calls: "NMR",
		algorithm: wrapping{},
	}}
}

// wrapping is a livelock: past two lookaheads, a null message starts again from the floor.
type wrapping struct{}

func (wrapping) StoresGALT() bool { return true }

func (wrapping) Output(j *galt.Federate) spec.Bound {
	if j.Listening() && j.GALT.Time > j.Floor.Time+j.Lookahead {
		return j.Floor
	}
	return galt.NullMessage{}.Output(j)
}
