package conform_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcheck/warpcheck/checker/conform"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// TestMain makes the test binary an adapter when its first argument says so.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "adapter" {
		fmt.Fprintln(os.Stderr, "last words")
		behave(os.Args[2], os.Args[3:])
		os.Exit(0)
	}
	// The race detector otherwise sleeps a second at each adapter's exit.
	if err := os.Setenv("GORACE", "atexit_sleep_ms=0"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func adapter(args ...string) []string { return append([]string{os.Args[0], "adapter"}, args...) }

func behave(manner string, args []string) {
	switch manner {
	case "window":
		_ = conform.Serve(os.Stdin, os.Stdout, window)
	case "terse": // answers no reset, and waits for rest even when told not to
		in, calls := io.Pipe()
		answers, out := io.Pipe()
		go func() { _ = out.CloseWithError(conform.Serve(in, out, window)) }()
		from := bufio.NewScanner(answers)
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			_, _ = fmt.Fprintln(calls, strings.ReplaceAll(lines.Text(), "nowait", "unknown"))
			for line := ""; line != `{"op":"quiet"}` && from.Scan(); {
				if line = from.Text(); !strings.Contains(lines.Text(), "reset") {
					fmt.Println(line)
				}
			}
		}
	case "tardy": // prints each call's callbacks before the next echo, even a wait's
		_ = conform.Serve(os.Stdin, &tardy{}, window)
	case "forgets": // ignores reset
		one := window()
		_ = conform.Serve(os.Stdin, os.Stdout, func() conform.Manager { return one })
	case "tires":
		calls := 0
		_ = conform.Serve(os.Stdin, os.Stdout, tamper(func(m *galt.Manager, r *hla.Record) {
			if m.Call(r); calls == 300 {
				os.Exit(7)
			}
			calls++
		}))
	case "stammers":
		fmt.Print(`{"op":"jo`)
		os.Exit(7)
	case "crashes":
		_ = conform.Serve(os.Stdin, os.Stdout, tamper(func(m *galt.Manager, r *hla.Record) {
			if m.Call(r); r.Op == hla.DisableAsynchronous && r.Error == "" {
				os.Exit(7)
			}
		}))
	case "dies":
		os.Exit(7)
	case "floods":
		for {
			fmt.Print(strings.Repeat(`{"op":"note"}`+"\n", 1000))
		}
	case "rambles":
		for {
			fmt.Print(strings.Repeat("x", 1<<16))
		}
	case "babbles":
		fmt.Println("Welcome \x1b[1m")
	case "misechoes":
		fmt.Println(`{"op":"join","fed":"Z"}`)
	case "closes":
		_ = os.Stdout.Close()
	case "breeds", "abandons": // leaves a child that shares its output
		child := exec.Command(os.Args[0], "adapter", "child", args[0])
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		if err := child.Start(); err != nil || manner == "abandons" {
			return
		}
	case "child": // stays connected for as long as it lives
		if c, err := net.Dial("unix", args[0]); err == nil {
			_, _ = io.Copy(io.Discard, c)
		}
		return
	}
	if !slices.Contains([]string{"window", "terse", "tardy", "forgets", "tires", "crashes"}, manner) {
		time.Sleep(time.Minute)
	}
}

// tardy is a stdout that gets one whole answer at a time. Only a wait's is complete.
type tardy struct{ held string }

func (w *tardy) Write(answer []byte) (int, error) {
	echo, rest, _ := strings.Cut(string(answer), "\n")
	callbacks, quiet := strings.CutSuffix(rest, `{"op":"quiet"}`+"\n")
	text := w.held + echo + "\r\n" + rest
	if w.held = ""; quiet && !strings.Contains(echo, `"wait"`) {
		text, w.held = strings.TrimSuffix(text, rest)+rest[len(callbacks):], callbacks
	}
	_, err := fmt.Print(text)
	return len(answer), err
}

func TestCallbacksBeforeTheEchoOfAWaitAreNotMissing(t *testing.T) {
	r, err := conform.TestAdapter(t.Context(), adapter("tardy"), conform.Options{Runs: 10})
	if err != nil || r.Verdict != report.Holds {
		t.Errorf("%v, %v", r, err)
	}
}

func TestIgnoredResetIsNamed(t *testing.T) {
	r, err := conform.TestAdapter(t.Context(), adapter("forgets"), conform.Options{Runs: 1})
	if err != nil || r.Verdict == report.Holds || !strings.Contains(r.String(), "does reset") {
		t.Errorf("%v, %v", r, err)
	}
}

func TestFailureThatTheCallsDoNotRepeatIsToldOnce(t *testing.T) {
	r, err := conform.TestAdapter(t.Context(), adapter("tires"), conform.Options{Runs: 1, Out: t.TempDir()})
	if err != nil || strings.Count(r.String(), "died") != 1 || !strings.Contains(r.String(), "did not fail again") {
		t.Errorf("%v, %v", r, err)
	}
}

func TestCorrectAdaptersHold(t *testing.T) {
	for _, manner := range []string{"window", "terse"} {
		r, err := conform.TestAdapter(t.Context(), adapter(manner), conform.Options{Runs: 30})
		if err != nil || r.Verdict != report.Holds || len(r.Notes)+len(r.Unchecked) > 0 {
			t.Errorf("%s: %v, %v", manner, r, err)
		}
	}
}

func TestBrokenAdaptersAreInconclusive(t *testing.T) {
	for manner, want := range map[string]string{
		"hangs":     "hung, with no complete answer",
		"dies":      `given {"op":"reset"} and {"op":"join","fed":"A"}, the adapter died or closed its output (exit status 7)`,
		"stammers":  "died or closed its output (exit status 7)",
		"crashes":   "the 3 calls up to the failure",
		"closes":    "died or closed its output",
		"floods":    "flooded its output with over",
		"rambles":   "flooded its output with a line",
		"babbles":   `printed "Welcome \x1b[1m", which is not a record`,
		"misechoes": "neither its echo",
	} {
		t.Run(manner, func(t *testing.T) {
			t.Parallel()
			o := conform.Options{Runs: 1, Out: t.TempDir()}
			if manner == "hangs" {
				o.Timeout = time.Second
			}
			r, err := conform.TestAdapter(t.Context(), adapter(manner), o)
			if err != nil || r.Verdict != report.Inconclusive || !strings.Contains(r.String(), want) || !strings.Contains(r.String(), "stderr: last words") {
				t.Errorf("want %q, got %v, %v", want, r, err)
			}
		})
	}
}

func TestNoChildOutlivesTheTest(t *testing.T) {
	for manner, want := range map[string]string{"breeds": "interrupted", "abandons": "died"} {
		t.Run(manner, func(t *testing.T) {
			t.Parallel()
			dir, err := os.MkdirTemp("", "") // t.TempDir may be too long for a socket
			if err != nil {
				t.Fatal(err)
			}
			defer os.RemoveAll(dir)
			listener, err := net.Listen("unix", filepath.Join(dir, "s"))
			if err != nil {
				t.Fatal(err)
			}
			defer listener.Close()
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			gone := make(chan struct{})
			go func() {
				defer close(gone)
				child, err := listener.Accept()
				if manner == "breeds" {
					interrupt()
				}
				if err == nil {
					defer child.Close()
					_, _ = io.Copy(io.Discard, child)
				}
			}()
			r, err := conform.TestAdapter(ctx, adapter(manner, listener.Addr().String()), conform.Options{})
			if err != nil || r.Verdict != report.Inconclusive || !strings.Contains(r.String(), want) {
				t.Errorf("want %q, got %v, %v", want, r, err)
			}
			_ = listener.Close() // the child may have been killed before it connected
			select {
			case <-gone:
			case <-time.After(20 * time.Second):
				t.Error("the child is still alive")
			}
		})
	}
}

func TestWhatCannotBeRunIsAnError(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.jsonl")
	if err := os.WriteFile(notes, []byte(`{"op":"quiet"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		command []string
		replay  string
	}{{}, {command: []string{"./no such adapter"}}, {adapter("window"), "no such log"}, {adapter("window"), notes}} {
		if r, err := conform.TestAdapter(t.Context(), c.command, conform.Options{Replay: c.replay}); err == nil {
			t.Errorf("%v: %v", c, r)
		}
	}
}

func TestServeRefusesBadInput(t *testing.T) {
	for _, line := range []string{
		`{"op":"jion","fed":"A"}`, `{"op":"TAR","fed":"A"}`, `{"op":"timeAdvanceGrant","fed":"A","time":1}`, `{"op":"quiet"}`, `join A`, strings.Repeat(" ", 2<<20),
	} {
		err := conform.Serve(strings.NewReader(`{"op":"join","fed":"A"}`+"\n"+line+"\n"), io.Discard, window)
		if err == nil || !strings.HasPrefix(err.Error(), "stdin:2: ") {
			t.Errorf("%.40s: %v", line, err)
		}
	}
}

type restless struct{ conform.Manager }

func (restless) Rest(out []hla.Record) ([]hla.Record, bool) { return out, false }

func TestServePrintsNoQuietUnlessAtRest(t *testing.T) {
	var out strings.Builder
	err := conform.Serve(strings.NewReader(`{"op":"join","fed":"A"}`), &out, func() conform.Manager { return restless{window()} })
	if !errors.Is(err, conform.ErrRestless) || strings.Contains(out.String(), "quiet") {
		t.Errorf("%v, after %s", err, &out)
	}
}

func BenchmarkAdapter(b *testing.B) {
	calls := 0.0
	for b.Loop() {
		r, err := conform.TestAdapter(b.Context(), adapter("window"), conform.Options{Runs: 1000})
		if err != nil || r.Verdict != report.Holds {
			b.Fatal(r, err)
		}
		calls += r.Figures[len(r.Figures)-1].Value
	}
	b.ReportMetric(calls/b.Elapsed().Seconds(), "calls/s")
}
