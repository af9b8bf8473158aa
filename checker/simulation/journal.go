package simulation

import (
	"bufio"
	"fmt"
	"io"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A journal writes a log and counts its lines. A nil journal writes nothing.
type journal struct {
	out   *bufio.Writer
	lines int
	err   error
}

func newJournal(out io.Writer) *journal { return &journal{out: bufio.NewWriterSize(out, 1<<16)} }

// record writes r, and gives it its place.
func (j *journal) record(r *tw.Record) {
	if j != nil {
		j.write(logs.AppendTimeWarp(j.out.AvailableBuffer(), r, nil))
		r.At = spec.Line(0, j.lines)
	}
}

func (j *journal) note(text string) {
	if j != nil {
		j.write(logs.AppendNote(j.out.AvailableBuffer(), text))
	}
}

// outcome notes the output or the failure of an event that has committed.
func (j *journal) outcome(m model.Message, o timewarp.Outcome) {
	if j != nil && o.Output != "" {
		j.note(fmt.Sprintf("%v prints at %v: %s", m.To, m.Time, o.Output))
	}
	if j != nil && o.Failure != "" {
		j.note(failure(m, o))
	}
}

func failure(m model.Message, o timewarp.Outcome) string {
	return fmt.Sprintf("%v fails at %v: %s", m.To, m.Time, o.Failure)
}

func (j *journal) write(line []byte) {
	j.lines++
	_, j.err = j.out.Write(line)
}

func (j *journal) close() error { return j.out.Flush() }
