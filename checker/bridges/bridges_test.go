package bridges

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/internal/outside"
	"github.com/warpcheck/warpcheck/spec"
)

// The command lines of the compilers, by language.
var compilers = map[string][]string{
	"C":   {"cc", "-std=c99"},
	"C++": {"c++", "-std=c++11", "-x", "c++"},
}

// compile builds a program of testdata, with no warning allowed.
func compile(t *testing.T, language, source string) string {
	t.Helper()
	compiler := compilers[language]
	program := filepath.Join(t.TempDir(), "program.exe")
	cmd := exec.Command(outside.Program(t, compiler[0]), compiler[1:]...)
	cmd.Args = append(cmd.Args, "-Wall", "-Wextra", "-pedantic", "-Werror", "-I.", "-o", program, filepath.Join("testdata", source))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return program
}

// inBothLanguages runs test on source compiled as C and as C++.
func inBothLanguages(t *testing.T, source string, test func(t *testing.T, program string)) {
	for language := range compilers {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			test(t, compile(t, language, source))
		})
	}
}

// record runs a program and returns the folder of its logs.
func record(t *testing.T, program, mode string, stdin []byte) string {
	t.Helper()
	folder := t.TempDir()
	cmd := exec.Command(program, folder, mode)
	cmd.Stdin = bytes.NewReader(stdin)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return folder
}

// judge checks the logs in folder. If the verdict is that a law is broken,
// laws must be among the broken ones, and otherwise among the checked ones.
func judge(t *testing.T, folder, against string, want report.Verdict, laws ...string) {
	t.Helper()
	rep, err := check.Paths([]string{folder}, check.Options{Against: against})
	if err != nil {
		t.Fatal(err)
	}
	if rep.Verdict != want {
		t.Fatalf("want the verdict %s, got\n%s", want, rep)
	}
	shown := rep.Checked
	if want == report.Violated {
		shown = nil
		for _, f := range rep.Findings {
			shown = append(shown, f.Law)
		}
	}
	for _, law := range laws {
		if !slices.ContainsFunc(shown, func(l spec.Law) bool { return l.String() == law }) {
			t.Errorf("want %s in\n%s", law, rep)
		}
	}
}

type line struct {
	Op, Fed, Error string
	Time           json.RawMessage
	Began, Ended   int64
}

func read(t *testing.T, folder, file string) []line {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, file))
	if err != nil {
		t.Fatal(err)
	}
	var lines []line
	for text := range bytes.Lines(data) {
		var l line
		if err := json.Unmarshal(text, &l); err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		lines = append(lines, l)
	}
	return lines
}

func timesReadBack(t *testing.T, program string) {
	times := []float64{0, 0.1, -1.5, 5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1)}
	for e := -2; e < 66; e++ {
		p := math.Ldexp(1, e)
		times = append(times, math.Nextafter(p, 0), p, math.Nextafter(p, 2*p))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		times = append(times, math.Ldexp(1+random.Float64(), random.IntN(60)-4), float64(random.IntN(1e6))/1000)
	}
	stdin, err := binary.Append(nil, binary.NativeEndian, times)
	if err != nil {
		t.Fatal(err)
	}
	lines := read(t, record(t, program, "times", stdin), "rank0.jsonl")
	if len(lines) != len(times)+1 {
		t.Fatalf("%d lines for %d times", len(lines), len(times))
	}
	for i, want := range times {
		if got, err := strconv.ParseFloat(strings.Trim(string(lines[i].Time), `"`), 64); err != nil || got != want {
			t.Fatalf("%v is written as %s", want, lines[i].Time)
		}
	}
}

// failsAloud makes file impossible to create, and then impossible to write.
func failsAloud(t *testing.T, program, file string) {
	fails := func(folder, want string) {
		out, err := exec.Command(program, folder, "good").CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("got %v, %q; want a failure with %q", err, out, want)
		}
	}
	folder := t.TempDir()
	fails(filepath.Join(folder, "missing"), file)
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("no /dev/full to stand for a full disk")
	}
	if err := os.Symlink("/dev/full", filepath.Join(folder, file)); err != nil {
		t.Fatal(err)
	}
	fails(folder, "cannot write the log")
}

func TestTimeWarp(t *testing.T) {
	inBothLanguages(t, "timewarp.c", func(t *testing.T, program string) {
		sequential := record(t, program, "sequential", nil)
		t.Run("good", func(t *testing.T) {
			judge(t, record(t, program, "good", nil), sequential, report.Holds,
				"tw.annihilation", "tw.gvt-floor", "tw.order", "tw.restore", "tw.commit", "tw.delivery", "tw.sequential")
		})
		t.Run("faulty", func(t *testing.T) {
			judge(t, record(t, program, "faulty", nil), sequential, report.Violated, "tw.restore", "tw.sequential")
		})
		t.Run("lazy", func(t *testing.T) {
			judge(t, record(t, program, "lazy", nil), "", report.Holds, "tw.annihilation", "tw.restore")
		})
		t.Run("times read back exactly", func(t *testing.T) { timesReadBack(t, program) })
		t.Run("write errors", func(t *testing.T) { failsAloud(t, program, "rank0.jsonl") })
	})
}

func TestFederate(t *testing.T) {
	const never = 1 << 62
	inBothLanguages(t, "federate.c", func(t *testing.T, program string) {
		t.Run("good", func(t *testing.T) {
			judge(t, record(t, program, "good", nil), "", report.Holds,
				"hla.lookahead", "hla.order", "hla.delivery", "hla.grant-time", "hla.retraction")
		})
		t.Run("faulty", func(t *testing.T) {
			judge(t, record(t, program, "faulty", nil), "", report.Violated, "hla.order")
		})
		t.Run("lines", func(t *testing.T) {
			folder := record(t, program, "good", nil)
			for file, want := range map[string]line{
				"sender.jsonl":   {Fed: "a \"sender\"\\\t\x1b", Error: "refused"},
				"receiver.jsonl": {Fed: "récepteur\n", Error: "unsupported"},
			} {
				var errors string
				var last int64
				for _, l := range read(t, folder, file) {
					if l.Fed != want.Fed || l.Began < last || l.Ended < l.Began || l.Ended == never {
						t.Errorf("%s has %+v after a line that began at %d", file, l, last)
					}
					errors += l.Error
					last = l.Began
				}
				if errors != want.Error {
					t.Errorf("%s has the errors %q, want %q", file, errors, want.Error)
				}
			}
		})
		t.Run("a hang leaves its call", func(t *testing.T) {
			folder := record(t, program, "hung", nil)
			judge(t, folder, "", report.Inconclusive)
			lines := read(t, folder, "receiver.jsonl")
			if last := lines[len(lines)-1]; last.Op != "timeAdvanceRequest" || last.Ended != never {
				t.Errorf("the last line is %+v", last)
			}
		})
		t.Run("write errors", func(t *testing.T) { failsAloud(t, program, "sender.jsonl") })
	})
}

func TestHungFederationIsNoPass(t *testing.T) {
	judge(t, filepath.Join("testdata", "hung"), "", report.Inconclusive, "hla.order", "hla.grant-time")
}

func TestAdapterLines(t *testing.T) {
	t.Parallel()
	program := compile(t, "C++", "line.cpp")
	const malformed = "expected JSON of the form {...}"
	for in, want := range map[string]string{
		`{ "time" : 3e0, "id": "a \"},:\\" }` + "\r": `{"id":"a \"},:\\","time":3}`,
		`{"x":{"time":[1,2]},"time":0.1}`:            `{"x":{"time":[1,2]},"time":0.1}`,
		`{"time":9.000000000000002}`:                 `{"time":9.0000000000000018}`,
		`{"to":["A", "B"],"time":"inf"}`:             `{"to":2,"time":"inf"}`,
		`{"to":[],"time":0}`:                         `{"to":0,"time":0}`,
		`{"time":null}`:                              `"time" is missing`,
		`{"time":"soon"}`:                            `"time" is not a number`,
		`{"time"}`:                                   "a key has no value",
		`{"time":}`:                                  malformed,
		`{"time":1`:                                  malformed,
		`{"time":1}{}`:                               malformed,
		`{"time":"1}`:                                malformed,
	} {
		cmd := exec.Command(program)
		cmd.Stdin = strings.NewReader(in)
		if got, err := cmd.Output(); err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%s gives %s, %v; want %s", in, got, err, want)
		}
	}
}
