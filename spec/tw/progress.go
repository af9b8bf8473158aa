package tw

import "github.com/warpcheck/warpcheck/spec"

// stuck is tw.progress. No log that merely stops can break it, since the run
// may have been killed a moment before its next step. Only one who sees the
// whole state, a fuzzer or a model checker, can know that it would never end.
func (m *Monitor) stuck(r *Record) {
	rank := &m.ranks[r.Rank]
	gvt, evidence := "there is no GVT yet", []spec.Evidence(nil)
	if rank.gvt > -spec.Inf {
		gvt, evidence = "GVT stays at "+rank.gvt.String(), rank.adoption()
	}
	if r.Cycle {
		m.breach(livelock, r.At, evidence, "the run goes round for ever and never ends; %s", gvt)
	} else {
		m.breach(deadlock, r.At, evidence, "the run has not ended and nothing more can happen; %s", gvt)
	}
}

// finished reports whether every rank has ended, and if so counts tw.progress
// as shown, unless GVT stopped short of the end time. That is no breach: a
// model may stop on a condition of its own.
func (m *Monitor) finished() bool {
	gvt, reached := m.finalGVT(), m.logged.has(GVT)
	for _, r := range m.ranks {
		if !r.ended {
			return false
		}
		reached = reached && gvt >= min(r.end, largest)
	}
	if reached {
		m.Exercised.Add(spec.TWProgress)
	}
	return true
}
