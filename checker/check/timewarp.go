package check

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// TimeWarp judges the records of a Time Warp run, each rank's in their own
// order, and compares them with those of a sequential run unless that is nil.
// A record with no place is reported by its position, counted from 1, in
// "records" or "sequential".
func TimeWarp(records, sequential []tw.Record, policy report.Policy) (*report.Report, error) {
	if len(records) == 0 {
		return nil, errors.New("there are no records, so there is nothing to judge")
	}
	last := slices.MaxFunc(records, func(a, b tw.Record) int { return cmp.Compare(a.Rank, b.Rank) }).Rank
	if last < 0 || last >= tw.MaxProcesses {
		return nil, fmt.Errorf("ranks are numbered from 0 to %d", tw.MaxProcesses-1)
	}
	ranks := make([]string, last+1)
	for i := range ranks {
		ranks[i] = fmt.Sprint("rank ", i)
	}
	j := newJudge(report.New(policy, "records", "sequential"), ranks)
	if sequential != nil {
		j.monitor.Against = new(tw.History)
		for i, r := range sequential {
			r.At = cmp.Or(r.At, spec.Line(1, i+1))
			if err := j.monitor.Against.Add(&r); err != nil {
				return nil, fmt.Errorf("sequential:%d: %w", i+1, err)
			}
		}
		j.sequentialCut = !j.monitor.Against.Ended()
	}
	for i, r := range records {
		r.At = cmp.Or(r.At, spec.Line(0, i+1))
		if err := j.observe(&r); err != nil {
			return nil, fmt.Errorf("records:%d: %w", i+1, err)
		}
	}
	j.add(j.monitor.End())
	j.close()
	return j.report, nil
}

func timeWarpLog(rep *report.Report, log *logs.Log, options Options) error {
	var processes logs.Processes
	j := newJudge(rep, log.Files)
	j.monitor.Name = func(lp tw.LP) string {
		name := processes.Name(lp)
		if unicode.IsDigit(rune(name[0])) { // a bare number reads badly among times and ids
			return "LP " + name
		}
		return name
	}
	if options.Against == "" {
		if err := j.read(log, &processes); err != nil {
			return err
		}
	} else {
		sequential, err := openSequential(options, log, &processes)
		if err != nil {
			return err
		}
		defer sequential.log.Close()
		j.monitor.Against, rep.Files = &sequential.history, slices.Concat(log.Files, sequential.log.Files)
		if err := j.read(log, &processes); err != nil {
			return err
		}
		if j.sequentialCut, err = sequential.finish(); err != nil {
			return err
		}
	}
	doubtCut(rep, log)
	j.close()
	return nil
}

// A judge turns what a monitor finds, and what it could not see, into a report.
type judge struct {
	report        *report.Report
	monitor       *tw.Monitor
	costs         costs
	ranks         []string
	ended         []bool
	seen          [tw.Stuck + 1]bool
	sequentialCut bool
}

func newJudge(rep *report.Report, ranks []string) *judge {
	return &judge{report: rep, monitor: tw.NewMonitor(len(ranks)), costs: newCosts(len(ranks)), ranks: ranks, ended: make([]bool, len(ranks))}
}

func (j *judge) read(log *logs.Log, processes *logs.Processes) error {
	for stream := log.TimeWarp(processes); ; {
		records, err := stream.Next()
		if errors.Is(err, io.EOF) {
			j.add(j.monitor.End())
			return nil
		} else if err != nil {
			return err
		}
		for i := range records {
			if err := j.observe(&records[i]); err != nil {
				return log.ErrorAt(records[i].At, err)
			}
		}
	}
}

func (j *judge) observe(r *tw.Record) error {
	findings, err := j.monitor.Observe(r)
	if err != nil {
		return err
	}
	j.add(findings)
	j.costs.count(r)
	if j.seen[r.Op] = true; r.Op == tw.End {
		j.ended[r.Rank] = true
	}
	return nil
}

func (j *judge) add(findings []spec.Finding) {
	for i := range findings {
		j.report.Add(findings[i])
	}
}

func (j *judge) close() {
	rep := j.report
	j.costs.measure(rep)
	var unfinished []string
	for i, ended := range j.ended {
		if !ended {
			unfinished = append(unfinished, j.ranks[i])
		}
	}
	if horizon := j.monitor.Horizon(); len(unfinished) > 0 && horizon > -spec.Inf {
		rep.Doubt("there is no end in %s, so the run crashed, hung or was cut off; what is missing was judged only below GVT %v", report.Some(unfinished), horizon)
	} else if len(unfinished) > 0 {
		rep.Doubt("there is no end in %s, so the run crashed, hung or was cut off; with no GVT in every rank, what is missing could not be judged", report.Some(unfinished))
	}
	if j.monitor.Partial() {
		rep.Doubt("messages go to processes that appear nowhere, and others come from nowhere: is a rank's log missing?")
		for _, law := range []spec.Law{spec.TWDelivery, spec.TWSequential} {
			rep.Skip(law, "a rank's log seems to be missing")
		}
	}
	if j.sequentialCut {
		rep.Doubt("the sequential run has no end, so it was compared only as far as it goes")
	}
	if !j.seen[tw.Send] && !j.seen[tw.Execute] {
		rep.Doubt("nothing is sent or executed, so there is no run to judge")
	}
	if len(unfinished) == 0 && j.seen[tw.GVT] && !j.monitor.Exercised.Has(spec.TWProgress) {
		rep.Note("GVT stops short of the end time, so what is missing was judged only below %v", j.monitor.Horizon())
	}
	if n := j.monitor.PassedOver(); n > 0 {
		rep.Note("commit lines pass over %s; what is final counts as committed", report.Count(n, "event"))
	}
	if j.monitor.LateCommits() {
		rep.Doubt("the first commit lines come so far behind GVT that their events had been forgotten; log commits as they happen, or not at all")
	}
	for _, law := range spec.Laws("tw.") {
		if !j.monitor.Exercised.Has(law) {
			rep.Skip(law, j.whyUnchecked(law, len(unfinished) == 0))
		}
	}
	rep.Close(spec.Laws("tw."), j.monitor.Exercised)
}

func (j *judge) whyUnchecked(law spec.Law, finished bool) string {
	switch {
	case (law == spec.TWRestore || law == spec.TWAnnihilation) && !j.seen[tw.Undo]:
		return "nothing is rolled back"
	case law == spec.TWRestore:
		return "no event after a rollback has a state to compare"
	case law == spec.TWAnnihilation:
		return "no undone event sent a message below the horizon"
	case law == spec.TWProgress && !finished:
		return "a log that stops does not show that the run could not go on"
	case (law == spec.TWGVTFloor || law == spec.TWProgress) && !j.seen[tw.GVT]:
		return "the log has no gvt lines"
	case law == spec.TWProgress:
		return "the run ends before GVT reaches its end time"
	case law == spec.TWCommit:
		return "the log has no commit lines"
	case law == spec.TWSequential && j.monitor.Against == nil:
		return "no sequential run is given with --against"
	case law == spec.TWOrder:
		return "no event is executed"
	}
	return "no event lies below the horizon"
}
