package check

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/checker/history"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Federation judges the records of a federation as it would their log. Records
// with no place are numbered as its lines. An error means bad input.
func Federation(records []hla.Record, names hla.Names, options Options) (*report.Report, error) {
	records = slices.Clone(records)
	for i := range records {
		r := &records[i]
		if r.To = slices.Clip(r.To); r.At == 0 {
			r.At = spec.Line(0, i+1)
		}
	}
	rep := report.New(options.Policy)
	if err := federations(rep, records, names, options); err != nil {
		return nil, err
	}
	return rep, nil
}

func federations(rep *report.Report, records []hla.Record, names hla.Names, options Options) error {
	histories, err := history.Of(records, names, rep.Files)
	if err != nil {
		return err
	}
	if len(histories) == 0 {
		return fmt.Errorf("no federate does anything in %s", report.Some(rep.Files))
	}
	j := federationJudge{rep: rep, names: names, options: options, cut: len(rep.Doubts) > 0}
	for i := range histories {
		if err := j.judge(&histories[i], i == len(histories)-1); err != nil {
			return err
		}
	}
	rep.Measure("records", float64(j.records), "%s, %s", report.Count(j.records, j.kind+" record"), report.Count(j.federates, "federate"))
	rep.Close(spec.Laws("hla."), j.exercised)
	return nil
}

type federationJudge struct {
	rep     *report.Report
	names   hla.Names
	options Options
	cut     bool // some file lacks its ending

	exercised          spec.LawSet
	unsupported        []hla.Op
	kind               string
	records, federates int
}

func (j *federationJudge) judge(h *history.History, last bool) error {
	prune(h)
	m := hla.NewMonitor(h.Order)
	m.Names, m.Cut = j.names, j.partial(h)
	m.KeepTrail()
	var found []spec.Finding
	acted := map[hla.Fed]bool{}
	for i := range h.Records {
		r := &h.Records[i]
		for _, f := range m.Observe(r) {
			if !j.unknown(h, r, f) {
				found = append(found, f)
			}
		}
		if j.limits(h, r); r.Op == hla.Join {
			acted[r.Fed] = true
		}
	}
	found = append(found, m.End()...)
	j.exercised |= m.Exercised
	j.kind, j.records, j.federates = h.Order.String(), j.records+len(h.Records), max(j.federates, len(acted))
	for _, f := range found {
		j.rep.Add(f)
	}
	if h.Order == hla.PerFederate {
		j.perFederate(h)
	}
	if last {
		j.ending(h, m)
	}
	if h.Timed {
		j.kind = "timed"
		return j.linearize(h, found)
	}
	return nil
}

// partial reports whether the files show that some records are missing.
func (j *federationJudge) partial(h *history.History) bool { return j.cut || len(h.Strangers) > 0 }

// unknown reports whether a finding about a record rests on what the log lacks.
func (j *federationJudge) unknown(h *history.History, r *hla.Record, f spec.Finding) bool {
	switch {
	case r.Op.IsCall() && r.Ended >= history.NeverEnded:
		return true // the call might yet have been refused, and a query has no answer
	case h.Order != hla.PerFederate:
		return false
	}
	// The send or the retract may be in a file that is missing or cut off.
	return f.Kind == hla.Unsent && h.Strangers[r.ID] || f.Kind == hla.StrayRecall && j.partial(h)
}

// limits notes what a record keeps from being checked.
func (j *federationJudge) limits(h *history.History, r *hla.Record) {
	switch {
	case r.Error == hla.Unsupported && !slices.Contains(j.unsupported, r.Op):
		j.unsupported = append(j.unsupported, r.Op)
		Unsupported(j.rep, r.Op)
	case r.Error != "":
	case r.Unaddressed:
		j.rep.Skip(spec.HLADelivery, `a lost message cannot be seen where a send has no "to"`)
	case (r.Op == hla.QueryGALT || r.Op == hla.QueryLITS) && h.Order == hla.PerFederate && !h.Timed:
		j.rep.Skip(spec.HLAQuery, "answers about GALT need quiet lines or intervals")
	}
	if r.Ended >= history.NeverEnded {
		j.rep.Doubt("%s's %s never returned", j.names.Fed(r.Fed), j.names.Call(r))
	}
}

// Unsupported says in a report that an RTI lacks a service, and leaves
// unchecked the law that is about that service.
func Unsupported(rep *report.Report, op hla.Op) {
	why := fmt.Sprintf("the RTI does not support %v", op)
	switch op {
	case hla.Retract:
		rep.Skip(spec.HLARetraction, why)
	case hla.QueryGALT, hla.QueryLITS, hla.QueryTime:
		rep.Skip(spec.HLAQuery, why)
	default:
		rep.Note("%s, so that went unchecked", why)
	}
}

func (j *federationJudge) perFederate(h *history.History) {
	j.rep.Skip(spec.HLAProgress, "the log has no quiet lines")
	if !h.Timed {
		j.rep.Skip(spec.HLAGrantSafety, "the log has no quiet lines")
	}
	if n := len(h.Strangers); n > 0 {
		j.rep.Skip(spec.HLADelivery, "some senders are not logged")
		j.rep.Doubt("no file sends %s that arrived: a federate's log is missing or cut off", report.Count(n, "message"))
	}
}

// ending keeps a run that hung or died from passing.
func (j *federationJudge) ending(h *history.History, m *hla.Monitor) {
	if h.Records[len(h.Records)-1].Op == hla.Quiet {
		return
	}
	var waiting []string
	for i := range m.Members {
		if m.Members[i].Waiting() {
			waiting = append(waiting, j.names.Fed(hla.Fed(i)))
		}
	}
	switch {
	case len(waiting) > 0:
		j.rep.Doubt("the log ends with a request still waiting, of %s; `warpcheck explain` says for whom", report.Some(waiting))
	case h.Order == hla.LockStep:
		j.rep.Doubt("the log ends without a quiet line, so its last calls may not have taken effect")
	}
}
