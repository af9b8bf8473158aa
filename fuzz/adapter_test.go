package fuzz_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/conform"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/ref/galt"
)

const someCalls = `{"op":"reset"}
{"op":"join","fed":"A"}
{"op":"join","fed":"B"}
{"op":"enableTimeRegulation","fed":"A","lookahead":1}
{"op":"enableTimeConstrained","fed":"B"}
{"op":"send","fed":"A","id":"m1","time":2,"to":["B"]}
{"op":"nextMessageRequest","fed":"B","time":5}
{"op":"timeAdvanceRequest","fed":"A","time":3}
{"op":"queryGALT","fed":"B"}
`

func window() conform.Manager { return galt.New(galt.SlidingWindow{}) }

func serve(calls []byte) ([]byte, error) {
	var answers bytes.Buffer
	err := conform.Serve(bytes.NewReader(calls), &answers, window)
	return answers.Bytes(), err
}

// FuzzServe gives the adapter's end of the protocol any bytes at all. It must
// refuse them with the line's number, and whatever it has printed is a log that
// breaks no law.
func FuzzServe(f *testing.F) {
	f.Add([]byte(someCalls))
	f.Add([]byte(someCalls + `{"op":"send","fed":"A","id":"m2","time":9,"nowait":true}
{"op":"retract","fed":"A","id":"m2"}
{"op":"flushQueueRequest","fed":"B","time":"inf"}
{"op":"wait","ms":1}
{"op":"modifyLookahead","fed":"A","lookahead":0}
{"op":"resign","fed":"A"}
` + someCalls))
	f.Fuzz(func(t *testing.T, calls []byte) {
		answers, err := serve(calls)
		if err != nil && !strings.HasPrefix(err.Error(), "stdin:") {
			t.Fatalf("the error names no line: %v", err)
		}
		if !bytes.Contains(answers, []byte(`"fed"`)) {
			return
		}
		r, err := check.Paths([]string{"-"}, check.Options{Stdin: bytes.NewReader(answers)})
		if err != nil || len(r.Findings) > 0 {
			t.Fatalf("%v %v, in\n%s", r, err, answers)
		}
	})
}

// adapt makes the test binary an adapter. It prints the file, whatever it is
// asked; or if there is none, it answers rightly and keeps the answers there.
func adapt(path string) error {
	if text, err := os.ReadFile(path); err == nil {
		_, errWrite := os.Stdout.Write(text)
		errClose := os.Stdout.Close()
		_, errRead := io.Copy(io.Discard, os.Stdin)
		return errors.Join(errWrite, errClose, errRead)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(conform.Serve(os.Stdin, io.MultiWriter(file, os.Stdout), window), file.Close())
}

// FuzzAdapter has an adapter print any bytes at all. The driver must come to a
// verdict that is fit for a terminal, and pass no adapter that has not answered.
func FuzzAdapter(f *testing.F) {
	dir := f.TempDir()
	calls, answers := filepath.Join(dir, "calls.jsonl"), filepath.Join(dir, "answers")
	write := func(t testing.TB, path string, text []byte) {
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	drive := func(t testing.TB) *report.Report {
		r, err := conform.TestAdapter(t.Context(), []string{os.Args[0], "adapt", answers}, conform.Options{Replay: calls})
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	log, errServe := serve([]byte(someCalls))
	write(f, calls, log)
	drive(f)
	right, errRead := os.ReadFile(answers)
	if err := errors.Join(errServe, errRead); err != nil {
		f.Fatal(err)
	}
	f.Add(right)
	f.Add(right[:len(right)/2])
	f.Add(bytes.ReplaceAll(right, []byte(`"time":2`), []byte(`"time":0`)))
	f.Fuzz(func(t *testing.T, text []byte) {
		write(t, answers, text)
		r := drive(t)
		switch holds, shown := r.Verdict == report.Holds, strings.ReplaceAll(r.String(), "\n", ""); {
		case !holds && bytes.Equal(text, right):
			t.Fatalf("the right answers do not hold: %v", r)
		case holds && bytes.Count(text, []byte("\n")) < strings.Count(someCalls, "\n"):
			t.Fatalf("too few answers hold: %v", r)
		case shown != report.Printable(shown):
			t.Fatalf("control characters in %q", r)
		}
	})
}
