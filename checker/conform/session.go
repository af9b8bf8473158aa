package conform

import (
	"fmt"
	"slices"
	"time"

	"github.com/warpcheck/warpcheck/checker/history"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

const (
	maxFederates = 5
	maxMessages  = 200 // in one random federation
)

// A session is one federation on the target, judged as it goes.
type session struct {
	*campaign
	// patient sessions wait after every call, so that nothing is blamed on a hasty quiet.
	patient bool
	// settled lists kinds that need no wait to be believed.
	settled func(spec.Kind) bool

	program  []hla.Record // the calls made
	log      []hla.Record
	feds     [maxFederates]hla.Federate
	sent     []hla.Record // the sends accepted
	monitor  *hla.Monitor
	judged   int // records of the log that the monitor has seen
	findings []spec.Finding
	// over says that the RTI has failed, or left the laws in a way that would
	// make later findings mere consequences.
	over bool
	err  error
}

func (c *campaign) begin(patient bool, settled func(spec.Kind) bool) *session {
	s := &session{campaign: c, patient: patient, settled: settled, monitor: hla.NewMonitor(hla.LockStep)}
	s.fail(c.target.reset())
	return s
}

func (s *session) fail(err error) {
	if err == nil {
		err = s.ctx.Err()
	}
	if err != nil && s.err == nil {
		s.over, s.err = true, err
	}
}

// play makes a program's calls.
func (s *session) play(program []hla.Record) *session {
	for _, call := range program {
		s.call(call)
	}
	s.settle()
	return s
}

// call makes a call, unless it is one that an adapter may have no way to make.
func (s *session) call(call hla.Record) {
	if s.over || s.lacks(&call) || s.feds[call.Fed].Joined == (call.Op == hla.Join) ||
		call.Op == hla.Retract && !slices.ContainsFunc(s.sent, func(r hla.Record) bool { return r.ID == call.ID }) {
		return
	}
	s.program = append(s.program, call)
	s.calls++
	if s.exchange(call); s.over || call.NoWait {
		return
	}
	if s.patient {
		s.wait(s.pause)
	}
	s.judge()
}

// settle brings the federation to rest after a call that did not wait.
func (s *session) settle() {
	if !s.over && s.judged < len(s.log) {
		s.wait(0)
		s.judge()
	}
}

func (s *session) wait(d time.Duration) {
	if !s.over {
		s.exchange(hla.Record{Op: hla.Wait, Time: spec.Time(d.Milliseconds())})
	}
}

func (s *session) exchange(call hla.Record) {
	start := len(s.log)
	log, err := s.target.answer(call, s.log)
	s.log = log
	s.fail(err)
	for i := start; i < len(log); i++ {
		r := &log[i]
		switch r.At = spec.Line(0, i+1); {
		case r.Op == hla.Quiet || r.Op == hla.Wait:
			continue
		case r.Op == 0 || r.Op > hla.Wait || r.Fed < 0 || r.Fed >= maxFederates:
			s.log = log[:i]
			s.fail(fmt.Errorf("the answer to %s holds a record for none of the federates A to E", hla.Names{}.Call(&call)))
			return
		case r.Error == hla.Unsupported:
			s.unsupported[r.Op] = true
		case r.Error != "":
		case r.Op == hla.Send:
			s.sent = append(s.sent, *r)
		default:
			s.feds[r.Fed].Apply(r)
		}
		if r.Op.IsCallback() && start > 0 && log[start-1].Op == hla.Quiet && (i == start || call.Op == hla.Wait) {
			// The adapter's quiet is a guess, and this time it was early.
			if s.hasty = true; call.Op == hla.Wait {
				s.pause = max(s.pause, time.Duration(call.Time)*time.Millisecond)
			}
		}
	}
}

// judge gives the monitor the records up to the last Quiet. Before it believes
// that something is missing, it waits for it, longer and longer.
func (s *session) judge() {
	if s.err != nil {
		return
	}
	found := s.observe(s.log[s.judged:])
	doubtful := func(f spec.Finding) bool {
		return s.log[f.At.Line()-1].Op == hla.Quiet && !s.settled(f.Kind) && !s.Policy.Ignores(f.Kind)
	}
	for d, left := time.Millisecond, s.Wait; left > 0 && slices.ContainsFunc(found, doubtful); d *= 4 {
		if d = min(d, left); !s.hasty {
			d = left
		}
		if s.wait(d); s.err != nil {
			return
		}
		left -= d
		s.monitor = hla.NewMonitor(hla.LockStep)
		s.observe(s.log[:s.judged])
		found = s.observe(s.log[s.judged:])
	}
	s.judged, s.exercised = len(s.log), s.exercised|s.monitor.Exercised
	for _, f := range found {
		if !s.Policy.Ignores(f.Kind) {
			s.findings = append(s.findings, f)
			s.over = s.over || !s.harmless(f)
		}
	}
}

func (s *session) observe(records []hla.Record) (found []spec.Finding) {
	records = history.LockStep(slices.Clone(records))
	for i := range records {
		found = append(found, s.monitor.Observe(&records[i])...)
	}
	return found
}

// harmless findings leave the RTI and the laws agreed on the federation's state.
func (s *session) harmless(f spec.Finding) bool {
	r := &s.log[f.At.Line()-1]
	return r.Op.IsQuery() && r.Op != hla.QueryTime || r.Error != "" || f.Law == spec.HLAAdvancing
}

// shows returns the session's first finding of a kind, or nil.
func (s *session) shows(k spec.Kind) *spec.Finding {
	if i := slices.IndexFunc(s.findings, func(f spec.Finding) bool { return f.Kind == k }); i >= 0 {
		return &s.findings[i]
	}
	return nil
}

// upTo is the calls that lead to a finding.
func (s *session) upTo(f *spec.Finding) []hla.Record {
	n := 0
	for i := range s.log {
		if s.log[i].Op.IsCall() {
			n++
		} else if i+1 >= f.At.Line() && s.log[i].Op == hla.Quiet {
			break
		}
	}
	return s.program[:min(n, len(s.program))]
}
