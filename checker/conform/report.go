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
		file, err := c.save(s.program, logs.AppendCall, "failure-%x.calls", "")
		if err != nil {
			return nil, err
		}
		if r.Doubt("%v", s.err); file != "" {
			r.Note("the calls up to the failure are in %s, which the adapter can take as its input", file)
		}
		if f, ok := errors.AsType[*failure](s.err); ok {
			for _, line := range f.stderr {
				r.Note("the adapter's stderr: %s", line)
			}
		}
	}
	for _, op := range slices.Sorted(maps.Keys(c.unsupported)) {
		check.Unsupported(r, op)
	}
	if c.noUnstamped {
		r.Note("the adapter takes no send without a stamp, so that went unchecked")
	}
	if c.hasty {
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

func (c *campaign) tell(r *report.Report, f *fault) error {
	found := *f.shown.shows(f.Kind)
	file, err := c.save(f.shown.log, logs.AppendFederation, f.Law.String()+"-"+f.Name+"-%x.jsonl", fmt.Sprintf("%v, from %s", found, f.origin))
	if err != nil {
		return err
	}
	if !f.confirmed {
		// A hasty quiet can make the laws across federates object. It cannot reorder one federate's callbacks.
		say := r.Doubt
		if c.hasty && f.Law != spec.HLAOrder && f.Law != spec.HLAGrantTime {
			say = r.Note
		}
		say("%v came once and not in a replay with waits, so it may be a race: %s (%s)", f.Kind, found.Message, strings.TrimSpace(f.origin+" "+file))
		return nil
	}
	r.Files = append(r.Files, file)
	inFile := func(at spec.Place) spec.Place { return spec.Line(len(r.Files)-1, at.Line()) }
	found.At, found.Evidence = inFile(found.At), slices.Clone(found.Evidence)
	for i := range found.Evidence {
		found.Evidence[i].At = inFile(found.Evidence[i].At)
	}
	r.Add(found)
	told := &r.Findings[len(r.Findings)-1]
	told.Count, told.Story = f.seen, story(f.shown.log)
	r.Measure("calls of "+f.Kind.String(), float64(len(f.shown.program)), "%-36v %2d calls   seen %5d times   first in %s", f.Kind, len(f.shown.program), f.seen, f.origin)
	return nil
}

// save writes records under a name made of their content, so that shards can
// share a folder.
func (c *campaign) save(records calls, write func([]byte, *hla.Record, hla.Names) []byte, name, note string) (string, error) {
	if c.Out == "" {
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
	path := filepath.Join(c.Out, fmt.Sprintf(name, sum[:4]))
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
