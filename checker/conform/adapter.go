package conform

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// What an adapter may print.
const (
	maxLine  = 1 << 20 // bytes
	maxLines = 100_000 // for one call
)

// An adapter is a program that speaks the protocol.
type adapter struct {
	ctx     context.Context
	command []string
	timeout time.Duration

	*process             // nil once closed
	watchdog *time.Timer // kills it, and runs during a call
	release  func() bool // keeps ctx from killing it
	parser   logs.FederationParser
	text     []byte // to write
	between  bool   // a reset is not yet known to be over, so lines belong to no federation
}

func (a *adapter) open() (err error) {
	if a.process, err = start(a.command); err != nil {
		return err
	}
	a.watchdog, a.release = time.AfterFunc(a.timeout, a.kill), context.AfterFunc(a.ctx, a.kill)
	a.watchdog.Stop()
	a.parser = logs.FederationParser{}
	for f := range hla.Fed(maxFederates) {
		a.parser.Fed(hla.Names{}.Fed(f))
	}
	return nil
}

func (a *adapter) close(patience time.Duration) {
	if a.process != nil {
		a.stop(patience)
		a.release()
		a.process = nil
	}
}

// reset is written with the next call, which saves a round trip. It replaces an
// adapter that has failed.
func (a *adapter) reset() error {
	a.text, a.between = logs.AppendCall(a.text[:0], &hla.Record{Op: hla.Reset}, hla.Names{}), true
	if a.process == nil {
		return a.open()
	}
	return nil
}

func (a *adapter) answer(call hla.Record, log []hla.Record) ([]hla.Record, error) {
	patience := a.timeout
	if call.Op == hla.Wait {
		patience += time.Duration(call.Time) * time.Millisecond
	}
	a.watchdog.Reset(patience)
	// Ids are numbered here before the adapter can name them, so both ends agree.
	for id := hla.ID(max(len(a.parser.Names.IDs), 1)); id <= max(call.ID, maxMessages); id++ {
		a.parser.ID(hla.Names{}.ID(id))
	}
	// A dead adapter shows in what it has printed, so the write's error adds nothing.
	a.text = logs.AppendCall(a.text, &call, hla.Names{})
	_, _ = a.stdin.Write(a.text)
	a.text = a.text[:0]
	log, err := a.read(call, log)
	if hung := !a.watchdog.Stop(); hung || err != nil {
		return log, a.fail(&call, err, hung)
	}
	return log, nil
}

func (a *adapter) read(call hla.Record, log []hla.Record) ([]hla.Record, error) {
	echoed, start := false, len(log)
	var r hla.Record
	for range maxLines {
		if !a.lines.Scan() {
			if errors.Is(a.lines.Err(), bufio.ErrTooLong) {
				return log, fmt.Errorf("flooded its output with a line of over %d bytes", maxLine)
			}
			return log, io.EOF
		}
		ok, err := a.parser.Parse(a.lines.Bytes(), &r)
		switch {
		case err != nil:
			return log, fmt.Errorf("printed %.200q, which is not a record (%w)", a.lines.Bytes(), err)
		case !ok, a.between && !r.Op.IsCall():
		case r.Op.IsCallback() && r.Fed < maxFederates:
			log = append(log, r)
		case r.Op == hla.Quiet && echoed:
			return append(log, r), nil
		case r.Op == hla.Quiet:
			// An adapter that cannot skip the wait for rest may ignore nowait.
		case r.Op == call.Op && r.Fed == call.Fed && !echoed:
			echoed, a.between = true, false
			if call.Error = r.Error; r.Op.IsQuery() {
				call.Time, call.Untimed, call.Lookahead = r.Time, r.Untimed, r.Lookahead
			}
			if log = append(log, call); call.NoWait {
				return log, nil
			}
		default:
			return log, fmt.Errorf("printed %.200q, which is neither its echo nor a callback to A, B, C, D or E", a.lines.Bytes())
		}
	}
	return log[:start], fmt.Errorf("flooded its output with over %d lines", maxLines)
}

// fail ends the adapter and says what it did.
func (a *adapter) fail(call *hla.Record, cause error, hung bool) error {
	p, patience := a.process, grace/10
	if errors.Is(cause, io.EOF) {
		patience = grace
	}
	a.close(patience)
	switch {
	case hung:
		cause = fmt.Errorf("hung, with no complete answer in %v (does it flush its output?)", a.timeout)
	case errors.Is(cause, io.EOF):
		cause = fmt.Errorf("died or closed its output (%v)", p.cmd.ProcessState)
	}
	asked := strings.TrimSpace(string(logs.AppendCall(nil, call, hla.Names{})))
	if a.between {
		asked = `{"op":"reset"} and ` + asked
	}
	return &failure{fmt.Sprintf("given %s, the adapter %v", asked, cause), hung, p.stderr.lines()}
}

// A failure is an adapter's hang, death or nonsense.
type failure struct {
	what   string
	hung   bool
	stderr []string
}

func (f *failure) Error() string { return f.what }
