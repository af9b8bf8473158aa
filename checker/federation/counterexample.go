package federation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A Counterexample is a run that fails: its log, the laws it breaks, if any, and its story.
type Counterexample struct {
	verify.Replay
	Steps   int           // calls and steps, after the first federates have joined
	Manager *galt.Manager // at the end
	Err     error         // the first finding, or what the caller's own check returned
}

func (c *Counterexample) Error() string {
	return fmt.Sprintf("%v\n  %s", c.Err, strings.Join(c.Story, "\n  "))
}

func (c *Counterexample) Unwrap() error { return c.Err }

// or gives err in place of a run that breaks no law.
func (c *Counterexample) or(err error) error {
	if len(c.Findings) == 0 {
		return err
	}
	return c
}

var errRestless = errors.New("the time manager never comes to rest")

// replay takes the steps and then the loop again, this time keeping the log and
// the evidence. The log declares its order, so it is judged as the run was.
func (p *plan) replay(steps, loop []Action, m mode, cause error) *Counterexample {
	c := &Counterexample{Steps: len(steps) + len(loop), Err: cause}
	c.Log = logs.AppendFederation(nil, &hla.Record{Op: hla.Reset, Order: p.order()}, p.names)
	var records []hla.Record // of one action
	number, lines := p.numbering(), 1
	m.named, m.transcribe = true, func(r *hla.Record) {
		number(r)
		lines++
		r.At = spec.Line(0, lines)
		c.Log, records = logs.AppendFederation(c.Log, r, p.names), append(records, *r)
	}
	w := p.start(m)
	c.Story = []string{w.tellStart()}
	for k, a := range slices.Concat(steps, loop) {
		if k == len(steps) {
			c.Story = append(c.Story, "and then, again and again:")
		}
		records = records[:0]
		before := w.tellFlight(a)
		w.broken = w.do(a)
		c.Story = append(c.Story, w.tell(a, before, records))
	}
	if errors.Is(cause, errRestless) && w.broken == nil {
		w.quiet()
	}
	var broken findings
	if errors.As(w.broken, &broken) {
		c.Findings, c.Err = broken, broken
	}
	if len(broken) > 0 && broken[0].Law == spec.HLAProgress {
		c.Story = append(c.Story, w.tellWait()...)
	}
	c.Manager = &w.Manager
	return c
}
