// Package check judges a run from its records: logs on disk with [Paths], or
// records in memory with [TimeWarp] and [Federation].
package check

import (
	"fmt"
	"io"
	"time"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/checker/report"
)

// Options are those of the check command. The zero value is good.
type Options struct {
	// Against is the path of a sequential run to compare a Time Warp run with.
	Against string
	// Policy silences findings and requires laws.
	Policy report.Policy
	// Stdin is what the path "-" reads.
	Stdin io.Reader
	// Timeout limits the search for an order of a timed federation log. Zero means [DefaultTimeout].
	Timeout time.Duration
	// Draw is the path of an HTML page to write if a timed log has no such order.
	Draw string
}

// Paths judges one run's logs: files, folders, or "-". An error means bad
// input, and names the file, the line and the cause.
func Paths(paths []string, options Options) (*report.Report, error) {
	log, err := logs.Open(paths, logs.Options{Stdin: options.Stdin})
	if err != nil {
		return nil, err
	}
	defer log.Close()
	rep := report.New(options.Policy, log.Files...)
	if len(log.Skipped) > 0 {
		rep.Note("not a log, so not read: %s", report.Some(log.Skipped))
	}
	if log.Kind == logs.TimeWarp {
		err = timeWarpLog(rep, log, options)
	} else {
		err = federationLog(rep, log, options)
	}
	if err != nil {
		return nil, err
	}
	return rep, nil
}

func federationLog(rep *report.Report, log *logs.Log, options Options) error {
	if options.Against != "" {
		return fmt.Errorf("%s is a federation log, and only a Time Warp log is checked against a sequential run", log.Files[0])
	}
	records, names, err := log.Federation()
	if err != nil {
		return err
	}
	doubtCut(rep, log)
	if empty := log.Empty(); len(empty) > 0 {
		rep.Doubt("there is no record in %s", report.Some(empty))
	}
	return federations(rep, records, names, options)
}

func doubtCut(rep *report.Report, log *logs.Log) {
	if cut := log.Cut(); len(cut) > 0 {
		rep.Doubt("the last line is cut off in %s, as when a run is killed", report.Some(cut))
	}
}
