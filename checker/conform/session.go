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

// A pace says whether a session waits after every call, so that nothing can be
// blamed on a hasty quiet.
type pace bool

const brisk, patient pace = false, true

// A session is one federation on the target, judged as it goes.
type session struct {
	*campaign
	pace pace
	// onTrial tells the kinds that are believed only after the longest wait.
	onTrial func(spec.Kind) bool
	origin  string

	program  calls  // those made
	last     hla.Op // of the last line given to the target
	log      []hla.Record
	feds     [maxFederates]hla.Federate
	sent     calls // the sends accepted
	monitor  *hla.Monitor
	judged   int            // records of the log that the monitor has seen
	findings []spec.Finding // the first of each kind
	// over says that the RTI has failed, or left the laws in a way that would
	// make later findings mere consequences.
	over bool
	err  error
	// erratic says that the target failed, and did not when the program was played again.
	erratic bool
}

func always(spec.Kind) bool { return true }
func never(spec.Kind) bool  { return false }

func (c *campaign) begin(onTrial func(spec.Kind) bool, pace pace) *session {
	s := &session{campaign: c, pace: pace, onTrial: onTrial, monitor: hla.NewMonitor(hla.LockStep), log: make([]hla.Record, 0, 64)}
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
func (s *session) play(program calls) *session {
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
	if s.exchange(call); !call.NoWait {
		s.judge()
	}
}

// settle brings the federation to rest after a call that did not wait.
func (s *session) settle() {
	if s.judged < len(s.log) {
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
	s.log, s.last = log, call.Op
	s.fail(err)
	// The adapter's quiet is a guess. It was early if the next call's echo, or the end of a wait, has callbacks before it.
	late := start > 0 && log[start-1].Op == hla.Quiet
	for i := start; i < len(log); i++ {
		r := &log[i]
		switch r.At = spec.Line(0, i+1); {
		case r.Op == hla.Quiet || r.Op == hla.Wait:
		case r.Op == 0 || r.Op > hla.Wait || r.Fed < 0 || r.Fed >= maxFederates:
			s.log = log[:i]
			s.fail(fmt.Errorf("the answer to %s holds a record for none of the federates A to E", hla.Names{}.Call(&call)))
			return
		case r.Error == hla.Unsupported:
			s.unsupported[formOf(r)] = true
		case r.Error != "":
		case r.Op == hla.Send:
			s.sent = append(s.sent, *r)
		default:
			s.feds[r.Fed].Apply(r)
		}
		if late = late && !r.Op.IsCall(); r.Op.IsCallback() {
			s.responsive = true
			if late {
				s.lag = max(s.lag, time.Millisecond)
			}
		}
	}
}

// judge gives the monitor the records up to the last Quiet. Before it believes
// a finding that a late callback could undo, it waits, longer and longer.
func (s *session) judge() {
	if s.pace == patient {
		s.wait(max(s.Wait/40, 2*s.lag))
	}
	if s.over {
		return
	}
	found := s.observe(s.log[s.judged:])
	for waited := time.Duration(0); waited < s.patience(found); {
		d, before := max(waited, time.Millisecond), len(s.log)
		if s.pace == patient && !s.hasty() {
			d = s.patience(found) // one wait keeps the saved log short
		}
		if s.wait(d); s.over {
			return
		}
		if waited += d; slices.ContainsFunc(s.log[before:], func(r hla.Record) bool { return r.Op.IsCallback() }) {
			s.lag = max(s.lag, min(waited, s.Wait))
		}
		s.monitor = hla.NewMonitor(hla.LockStep)
		s.observe(s.log[:s.judged])
		found = s.observe(s.log[s.judged:])
	}
	s.judged, s.exercised = len(s.log), s.exercised|s.monitor.Exercised
	for _, f := range found {
		if s.Policy.Ignores(f.Kind) {
			continue
		}
		if s.over = s.over || !s.harmless(f); s.shows(f.Kind) == nil {
			s.findings = append(s.findings, f)
		}
	}
}

// patience is how long to wait for a callback that would undo some finding.
func (s *session) patience(found []spec.Finding) (d time.Duration) {
	for _, f := range found {
		switch missing := s.log[f.At.Line()-1].Op == hla.Quiet; {
		case !missing || !s.onTrial(f.Kind) || s.Policy.Ignores(f.Kind):
			d = max(d, s.lag)
		case s.hasty() || !s.responsive:
			d = max(d, 5*s.Wait)
		default:
			d = max(d, s.Wait)
		}
	}
	return d
}

func (s *session) observe(records []hla.Record) (found []spec.Finding) {
	records = history.LockStep(slices.Clone(records))
	for i := range records {
		found = append(found, s.monitor.Observe(&records[i])...)
	}
	return found
}

// harmless findings leave the RTI and the laws agreed on every federate's time
// and queue: a wrong answer, a refusal, the manner in which a message came.
func (s *session) harmless(f spec.Finding) bool {
	r := &s.log[f.At.Line()-1]
	return r.Op.IsQuery() || r.Error != "" || r.Op == hla.Receive && f.Law != spec.HLAGrantSafety || r.Op == hla.RequestRetraction
}

// shows returns the session's finding of a kind, or nil.
func (s *session) shows(k spec.Kind) *spec.Finding {
	if i := slices.IndexFunc(s.findings, func(f spec.Finding) bool { return f.Kind == k }); i >= 0 {
		return &s.findings[i]
	}
	return nil
}

// upTo is the calls that lead to the session's finding of a kind.
func (s *session) upTo(k spec.Kind) calls {
	n, line := 0, s.shows(k).At.Line()
	for i := range s.log {
		if s.log[i].Op.IsCall() {
			n++
		} else if i+1 >= line && s.log[i].Op == hla.Quiet {
			break
		}
	}
	return s.program[:n]
}
