package conform

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// grace is how long a program has to exit by itself, or to finish its output.
const grace = 500 * time.Millisecond

// A process is a running program, with its children.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *os.File
	lines  *bufio.Scanner
	stderr tail // to be read once it has exited
	exited chan struct{}
}

func start(command []string) (*process, error) {
	if len(command) == 0 {
		return nil, errors.New("no adapter is given")
	}
	// The pipe is ours and not the command's, so that it outlasts Wait and closing it ends a read.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	p := &process{cmd: exec.Command(command[0], command[1:]...), stdout: stdout, lines: bufio.NewScanner(stdout), exited: make(chan struct{})}
	p.lines.Buffer(make([]byte, 1<<16), maxLine)
	// Half a last line is what a crash leaves in a buffer, and the crash is the news.
	p.lines.Split(func(data []byte, _ bool) (int, []byte, error) { return bufio.ScanLines(data, false) })
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = theirs, &p.stderr, grace
	isolate(p.cmd)
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start the adapter: %w", err), stdout.Close())
	}
	go func() {
		_ = p.cmd.Wait() // the status is read from ProcessState
		// A child may hold the pipe open for ever.
		_ = stdout.SetReadDeadline(time.Now().Add(grace))
		close(p.exited)
	}()
	return p, nil
}

// kill may be called at any time, and ends any read or write.
func (p *process) kill() {
	killAll(p.cmd.Process)
	_ = p.stdin.Close()
	_ = p.stdout.Close()
}

// stop closes the program's stdin, and kills whatever has not exited in time.
func (p *process) stop(patience time.Duration) {
	_ = p.stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(patience):
	}
	p.kill()
	<-p.exited
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const size = 4096
	*t = append(*t, p[max(0, len(p)-size):]...)
	*t = (*t)[max(0, len(*t)-size):]
	return len(p), nil
}

func (t tail) lines() []string {
	const most = 30
	lines := strings.FieldsFunc(string(t), func(c rune) bool { return c == '\n' || c == '\r' })
	return lines[max(0, len(lines)-most):]
}
