package conform

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/internal/save"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

func (c *campaign) report(took time.Duration) (*report.Report, error) {
	r := report.New(c.Policy)
	for _, f := range c.faults {
		if err := c.tell(r, f); err != nil {
			return nil, err
		}
	}
	r.Measure("federations", float64(c.federations), "%s", report.Count(c.federations, "federation"))
	r.Measure("calls", float64(c.calls), "%s in %v", report.Count(c.calls, "call"), took.Round(time.Millisecond))
	for _, s := range c.failures {
		if err := c.tellFailure(r, s); err != nil {
			return nil, err
		}
	}
	if c.cases < c.dueCases && len(c.failures) == 0 && c.ctx.Err() == nil {
		r.Note("there was time for only %d of %d corner cases; give the test a longer duration", c.cases, c.dueCases)
	}
	for _, f := range slices.SortedFunc(maps.Keys(c.unsupported), func(a, b form) int { return int(a.op) - int(b.op) }) {
		if f.special == "" {
			check.Unsupported(r, f.op)
		} else if !c.unsupported[form{op: f.op}] {
			r.Note("the RTI takes no %v %s, so that went unchecked", f.op, f.special)
		}
	}
	if c.hasty() {
		r.Note("callbacks came after the adapter's quiet, so the driver had to wait for them")
	}
	switch {
	case c.ctx.Err() != nil:
		r.Doubt("the test was interrupted")
	case c.Replay == "" && len(c.failures) == 0 && !c.exercised.Has(spec.HLAGrantTime):
		r.Doubt("nothing was ever granted, so a pass would be empty")
	}
	r.Close(spec.Laws("hla."), c.exercised)
	return r, nil
}

// tell gives a fault its finding and its row of the table.
func (c *campaign) tell(r *report.Report, f *fault) error {
	if len(f.proofs) == 0 {
		return c.tellSuspicion(r, f)
	}
	for i, s := range f.proofs {
		found, file, err := c.saveFinding(s, f.Kind)
		if err != nil {
			return err
		}
		r.Files = append(r.Files, file)
		inFile := func(at spec.Place) spec.Place { return spec.Line(len(r.Files)-1, at.Line()) }
		found.At, found.Evidence = inFile(found.At), slices.Clone(found.Evidence)
		for i := range found.Evidence {
			found.Evidence[i].At = inFile(found.Evidence[i].At)
		}
		r.Add(found)
		if n := len(s.program); i == 0 {
			r.Measure("calls of "+f.String(), float64(n), "%-34v %2d calls  seen %5d times  from %s", f.Kind, n, f.seen, s.origin)
		} else {
			r.Measure("calls of "+f.String()+", another way", float64(n), "%-34s %2d calls  %s", "  also with "+servicesOf(s.program).String(), n, file)
		}
	}
	told := &r.Findings[len(r.Findings)-1]
	told.Count, told.Story = max(f.seen, told.Count), story(f.proofs[0].log)
	if p := f.proofs[0].program; len(p) == 1 && p[0].Op == hla.Join {
		r.Note("a federation's first join went wrong: does reset start an empty federation?")
	}
	if f.rough {
		r.Note("there was no time to shrink %v fully; give the test a longer duration", f.Kind)
	}
	return nil
}

// tellSuspicion keeps a finding that no replay has confirmed from being a pass.
func (c *campaign) tellSuspicion(r *report.Report, f *fault) error {
	// A hasty quiet can make the laws across federates object. It cannot reorder one federate's callbacks.
	if c.hasty() && c.going() && f.Law != spec.HLAOrder && f.Law != spec.HLAGrantTime {
		r.Note("%v went away in a replay with waits, and is put down to an early quiet", f.Kind)
		return nil
	}
	found, file, err := c.saveFinding(f.first, f.Kind)
	why := "did not come again in a replay with waits, so it may be a race"
	if !c.going() {
		why = "could not be replayed before the test ended"
	}
	r.Doubt("%v %s: %s (%s)", f.Kind, why, found.Message, strings.TrimSpace(f.first.origin+" "+file))
	return err
}

func (c *campaign) tellFailure(r *report.Report, s *session) error {
	r.Doubt("%v", s.err)
	if f, ok := errors.AsType[*failure](s.err); ok {
		for _, line := range f.stderr {
			r.Note("the adapter's stderr: %s", line)
		}
	}
	if s.erratic {
		r.Note("the last federation's calls did not fail again by themselves, so earlier federations or chance had a part")
	}
	input := append(calls{{Op: hla.Reset}}, s.program...)
	if s.last == hla.Wait {
		input = append(input, hla.Record{Op: hla.Wait})
	}
	file, err := c.save(input, logs.AppendCall, "failure-%x.calls", "")
	if file != "" {
		r.Note("the adapter can take %s as its input: the %s up to the failure", file, report.Count(len(s.program), "call"))
	} else {
		r.Note("before the failure: %s", strings.Join(story(s.log), "; "))
	}
	return err
}

func (c *campaign) saveFinding(s *session, k spec.Kind) (found spec.Finding, file string, err error) {
	found = *s.shows(k)
	file, err = c.save(s.log, logs.AppendFederation, k.Law.String()+"-"+k.Name+"-%x.jsonl", fmt.Sprintf("%v, from %s", found, s.origin))
	return found, file, err
}

// save writes records under a name made of their content, so that shards can
// share a folder.
func (o *Options) save(records calls, write func([]byte, *hla.Record, hla.Names) []byte, name, note string) (string, error) {
	if o.Out == "" {
		return "", nil
	}
	var text []byte
	for i := range records {
		text = write(text, &records[i], hla.Names{})
	}
	sum := sha256.Sum256(text)
	if note != "" {
		text = logs.AppendNote(text, note)
	}
	path := filepath.Join(o.Out, fmt.Sprintf(name, sum[:4]))
	return path, save.File(path, text)
}

// story gives a line for each call, with what came of it.
func story(log []hla.Record) (lines []string) {
	var names hla.Names
	for i := range log {
		r := &log[i]
		text := names.Fed(r.Fed) + " " + names.Call(r)
		for j, to := range r.To {
			text += [...]string{" to ", ","}[min(j, 1)] + names.Fed(to)
		}
		switch {
		case r.Error == hla.Unsupported:
			text += " is unsupported"
		case r.Error != "":
			text += " is refused"
		case r.Op == hla.QueryLookahead:
			text += " = " + r.Lookahead.String()
		case r.Op.IsQuery() && r.Untimed:
			text += " = undefined"
		case r.Op.IsQuery():
			text += " = " + r.Time.String()
		case r.ReceiveOrder:
			text += " in receive order"
		}
		if r.NoWait {
			text += ", not waiting"
		}
		switch n := len(lines) - 1; {
		case r.Op.IsCall():
			lines = append(lines, text)
		case r.Op.IsCallback() && n >= 0:
			lines[n] += " → " + text
		}
	}
	return lines
}
