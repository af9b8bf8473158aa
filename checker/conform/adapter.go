package conform

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// What an adapter may print.
const (
	maxLine  = 1 << 20 // bytes
	maxLines = 100_000 // for one call
	// grace is how long an adapter has to exit by itself, or to finish its stderr.
	grace = 500 * time.Millisecond
)

// An adapter is a running program that speaks the protocol.
type adapter struct {
	ctx     context.Context
	command []string
	timeout time.Duration

	*process // nil once stopped
	parser   logs.FederationParser
	text     []byte // to write
	between  bool   // a reset is not yet known to be over, so lines belong to no federation
}

type process struct {
	cmd      *exec.Cmd
	stdin    io.WriteCloser
	stdout   *os.File
	lines    *bufio.Scanner
	stderr   tail
	exited   chan struct{}
	watchdog *time.Timer
	hung     atomic.Bool
	release  func() bool
}

func (a *adapter) start() (err error) {
	p := &process{cmd: exec.Command(a.command[0], a.command[1:]...), exited: make(chan struct{})}
	// The pipe is ours and not the command's, so that it outlasts Wait and closing it ends a read.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	p.stdout, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = stdout, theirs, &p.stderr, grace
	isolate(p.cmd)
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot start the adapter: %w", err), stdout.Close())
	}
	go func() {
		_ = p.cmd.Wait() // the status is read from ProcessState
		close(p.exited)
	}()
	p.lines = bufio.NewScanner(stdout)
	p.lines.Buffer(make([]byte, 1<<16), maxLine)
	p.watchdog = time.AfterFunc(a.timeout, func() { p.hung.Store(true); p.kill() })
	p.watchdog.Stop()
	p.release = context.AfterFunc(a.ctx, p.kill)

	a.process, a.parser, a.text = p, logs.FederationParser{}, a.text[:0]
	for f := range hla.Fed(maxFederates) {
		a.parser.Fed(hla.Names{}.Fed(f))
	}
	return nil
}

func (p *process) kill() {
	killAll(p.cmd.Process)
	_ = p.stdout.Close()
}

// stop closes the adapter's stdin, and kills whatever does not then exit.
func (a *adapter) stop() {
	if p := a.process; p != nil {
		a.process = nil
		p.watchdog.Stop()
		p.release()
		_ = p.stdin.Close()
		select {
		case <-p.exited:
		case <-time.After(grace):
		}
		p.kill()
		<-p.exited
	}
}

// reset is written with the next call, which saves a round trip. It replaces an
// adapter that has failed.
func (a *adapter) reset() error {
	if a.process == nil {
		if err := a.start(); err != nil {
			return err
		}
	}
	a.text, a.between = logs.AppendCall(a.text[:0], &hla.Record{Op: hla.Reset}, hla.Names{}), true
	return nil
}

func (a *adapter) answer(call hla.Record, log []hla.Record) ([]hla.Record, error) {
	patience := a.timeout
	if call.Op == hla.Wait {
		patience += time.Duration(call.Time) * time.Millisecond
	}
	a.watchdog.Reset(patience)
	defer a.watchdog.Stop()
	// Ids are numbered here before the adapter can name them, so both ends agree.
	for id := hla.ID(max(len(a.parser.Names.IDs), 1)); id <= max(call.ID, maxMessages); id++ {
		a.parser.ID(hla.Names{}.ID(id))
	}
	// A dead adapter shows in what it has printed, so the write's error adds nothing.
	_, _ = a.stdin.Write(logs.AppendCall(a.text, &call, hla.Names{}))
	a.text = a.text[:0]
	log, err := a.read(&call, log)
	if err != nil {
		err = a.fail(&call, err)
	}
	return log, err
}

func (a *adapter) read(call *hla.Record, log []hla.Record) ([]hla.Record, error) {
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
		case r.Op.IsCallback():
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
			if log = append(log, *call); call.NoWait {
				return log, nil
			}
		default:
			return log, fmt.Errorf("printed %.200q, which is not an echo of that call", a.lines.Bytes())
		}
	}
	return log[:start], fmt.Errorf("flooded its output with over %d lines", maxLines)
}

// fail ends the adapter and says what it did.
func (a *adapter) fail(call *hla.Record, cause error) error {
	p := a.process
	a.stop()
	switch {
	case !errors.Is(cause, io.EOF):
	case p.hung.Load():
		cause = fmt.Errorf("hung, with no complete answer in %v (does it flush its output?)", a.timeout)
	default:
		cause = fmt.Errorf("died or closed its output (%v)", p.cmd.ProcessState)
	}
	asked := strings.TrimSpace(string(logs.AppendCall(nil, call, hla.Names{})))
	return &failure{fmt.Sprintf("given %s, the adapter %v", asked, cause), p.stderr.lines()}
}

// A failure is an adapter's hang, death or nonsense.
type failure struct {
	what   string
	stderr []string
}

func (f *failure) Error() string { return f.what }

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const size = 4096
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-size):]
	return len(p), nil
}

func (t *tail) lines() []string {
	const most = 30
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.FieldsFunc(string(t.text), func(c rune) bool { return c == '\n' || c == '\r' })
	return lines[max(0, len(lines)-most):]
}
