package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/scenario"
	"github.com/warpcheck/warpcheck/spec"
)

// asCommand, in the environment, makes the test binary be warpcheck.
const asCommand = "WARPCHECK_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

func invoke(t *testing.T, stdin string, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, err strings.Builder
	status = execute(t.Context(), args, strings.NewReader(stdin), &out, &err)
	return status, out.String(), err.String()
}

func TestRunsOfCorrectAlgorithmsHold(t *testing.T) {
	for _, name := range scenario.Builtins() {
		for seed := range 25 {
			_, log, _ := invoke(t, "", "run", name, "--seed", fmt.Sprint(seed))
			if status, out, err := invoke(t, log, "check", "-"); status != 0 {
				t.Fatalf("%s, seed %d: exit %d\n%s%s", name, seed, status, out, err)
			}
		}
	}
}

func TestStragglerShowsThePapersClocks(t *testing.T) {
	_, log, _ := invoke(t, "", "run", "straggler", "--seed", "7")
	got := fmt.Sprint(regexp.MustCompile(`\d, \d, \d`).FindAllString(log, -1))
	if want := "[4, 9, 8 4, 5, 2 4, 9, 8]"; got != want {
		t.Errorf("clocks are %s, want %s", got, want)
	}
}

func TestCounterexampleIsRejectedForTheSameLaw(t *testing.T) {
	junit := filepath.Join(t.TempDir(), "junit.xml")
	first := func(args ...string) report.Finding {
		var r report.Report
		status, out, _ := invoke(t, "", append(args, "--json")...)
		if err := json.Unmarshal([]byte(out), &r); err != nil || status != exitViolated || r.Spec != spec.Version {
			t.Fatalf("%v: exit %d, %v\n%s", args, status, err, out)
		}
		return r.Findings[0]
	}
	found := first("verify", "two-federates", "--algorithm", "conventional", "--out", t.TempDir(), "--junit", junit)
	if again := first("check", found.File); found.Law != spec.HLAProgress || again.Law != found.Law || again.Line != found.Line {
		t.Errorf("verify found %v, and check %v", found, again)
	}
	if text, err := os.ReadFile(junit); err != nil || !strings.Contains(string(text), `failures="1"`) {
		t.Errorf("JUnit report: %v\n%s", err, text)
	}
}

func TestExitStatus(t *testing.T) {
	_, deadlock, _ := invoke(t, "", "run", "two-federates", "--algorithm", "conventional")
	for _, c := range []struct {
		args, stdin string
		status      int
		says        string
	}{
		{"check -", deadlock, exitViolated, "hla.progress/grant-owed"},
		{"check - --ignore hla.progress/grant-owed", deadlock, 0, "ignored: 1 finding"},
		{"check - --ignore hla.progress --require hla.order", deadlock, exitInconclusive, "hla.order is required"},
		{"check - --ignore hla.progres", deadlock, exitBadInput, "no law is called"},
		{"check - --ignore hla.progress/slow", deadlock, exitBadInput, "hla.progress/grant-owed"},
		{"check -", "", exitBadInput, "warpcheck: "},
		{"check -", `{"op":"jion","fed":"A"}` + "\n", exitBadInput, "jion"},
		{"check", "", exitBadInput, "usage: warpcheck check PATH..."},
		{"test adapter --its-flag", "", exitBadInput, "usage: warpcheck test [flags] -- COMMAND..."},
		{"view - -o -", deadlock, 0, "</html>"},
		{"laws hla.delivery/lost", "", 0, "## hla.delivery"},
		{"__complete check --ignore hla.order,hla.d", "", 0, "hla.order,hla.delivery"},
		{"verify three-federates --timeout 1ns", "", exitInconclusive, "still waiting"},
		{"verify ring --memory lots", "", exitBadInput, "8GB"},
		{"run nothing", "", exitBadInput, "straggler"},
		{"run ring --algorithm fast", "", exitBadInput, "null-message"},
		{"run ring --sequential", "", exitBadInput, "is a federation"},
		{"run ring --yaml", "", 0, "federates:"},
		{"laws TW.Order", "", 0, "## tw.order"},
		{"laws \x1b[2J", "", exitBadInput, `\x1b[2J`},
		{"chek", "", exitBadInput, "check"},
		{"__complete laws hla.g", "", 0, "hla.grant-safety"},
		{"__complete run two", "", 0, "two-federates"},
		{"completion bash", "", 0, "__start_warpcheck"},
	} {
		status, out, err := invoke(t, c.stdin, strings.Fields(c.args)...)
		if status != c.status || !strings.Contains(out+err, c.says) || status == exitBadInput && out != "" {
			t.Errorf("%q: exit %d, want %d and %q\n%s%s", c.args, status, c.status, c.says, out, err)
		}
	}
}

func TestEveryHelpHasAnExample(t *testing.T) {
	for name := range strings.FieldsSeq("check run verify test serve explain view laws claims completion") {
		status, help, _ := invoke(t, "", name, "--help")
		if _, examples, _ := strings.Cut(help, "Examples:"); status != 0 || !strings.Contains(examples, "warpcheck "+name) {
			t.Errorf("%s --help: exit %d\n%s", name, status, help)
		}
	}
}
