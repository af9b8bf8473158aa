package check

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A sequentialLog is read only as fast as the comparison needs it.
type sequentialLog struct {
	log     *logs.Log
	stream  *logs.Stream
	file    int // its index among the report's files
	history tw.History
	err     error // io.EOF once all is read
}

func openSequential(options Options, run *logs.Log, processes *logs.Processes) (*sequentialLog, error) {
	if options.Against == "-" && slices.Contains(run.Files, logs.Stdin) {
		return nil, errors.New("standard input is given twice")
	}
	log, err := logs.Open([]string{options.Against}, logs.Options{Stdin: options.Stdin})
	if err != nil {
		return nil, err
	}
	if log.Kind != logs.TimeWarp || len(log.Files) > 1 {
		log.Close()
		return nil, fmt.Errorf("%s is not a sequential run, which is one file of Time Warp records", options.Against)
	}
	s := &sequentialLog{log: log, stream: log.TimeWarp(processes), file: len(run.Files)}
	s.history.More = s.more
	return s, nil
}

func (s *sequentialLog) more() bool {
	if s.err != nil {
		return false
	}
	var records []tw.Record
	records, s.err = s.stream.Next()
	for i := 0; s.err == nil && i < len(records); i++ {
		r := &records[i]
		at := r.At
		r.At = spec.Line(s.file, at.Line())
		if err := s.history.Add(r); err != nil {
			s.err = s.log.ErrorAt(at, err)
		}
	}
	return s.err == nil
}

// finish reports whether the log gave out while the comparison still needed
// it. It reads the rest, so that bad input is bad wherever it is.
func (s *sequentialLog) finish() (cut bool, err error) {
	cut = s.err != nil && !s.history.Ended()
	for s.err == nil {
		_, s.err = s.stream.Next()
	}
	if errors.Is(s.err, io.EOF) {
		return cut, nil
	}
	return false, s.err
}
