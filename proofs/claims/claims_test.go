package claims

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
)

// TestVerdicts pins each verdict, the length of its run, the law that its log
// breaks and the verdict on its nearest statement, and holds the manual to them.
func TestVerdicts(t *testing.T) {
	if testing.Short() {
		t.Skip("it searches half a million states")
	}
	want := []string{
		"sum-to-zero proved", "commit-floor proved", "time-warp-no-deadlock proved",
		"main-loop refuted 6 tw.delivery holds", "main-loop-kept refuted 12 tw.annihilation holds",
		"two-federates proved 2 hla.progress", "lemma-1 proved",
		"lemma-2 refuted 3 hla.progress proved", "lemma-3 refuted 3 hla.progress proved",
		"theorem-1 proved", "theorem-2 proved", "theorem-3 proved", "theorem-4 proved", "sufficiency refuted 2 proved",
		"window-mutual-exclusion refuted 1 proved", "window-hold-and-wait refuted 2 proved", "window-no-preemption refuted 1 proved",
		"window-circular-wait proved", "window-no-deadlock proved",
	}
	list, err := Settle(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	manual := read(t, "../../docs/claims.md")
	var got []string
	for _, c := range list {
		line := fmt.Sprint(c.ID, " ", c.Verdict)
		if c.found != nil {
			line += fmt.Sprint(" ", c.found.Steps)
			r, err := check.Paths([]string{c.found.File}, check.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if len(r.Findings) > 0 {
				line += fmt.Sprint(" ", r.Findings[0].Law)
			}
		}
		if c.Nearest != nil {
			line += fmt.Sprint(" ", c.Nearest.Verdict)
		}
		got = append(got, line)
		if !regexp.MustCompile(fmt.Sprintf("(?m)^\\| `%s` \\|[^|]*\\| %s \\(%s\\) \\|", c.ID, c.Verdict, c.Basis)).MatchString(manual) {
			t.Errorf("docs/claims.md does not give %s as %s (%s)", c.ID, c.Verdict, c.Basis)
		}
		if !strings.Contains(list.String(), fmt.Sprintf("%s: %s (%s)\n", c.ID, c.Verdict, c.Basis)) {
			t.Errorf("the text lacks the verdict and the basis of %s", c.ID)
		}
		if (c.Basis == Reconstructed) != (c.property != nil) {
			t.Errorf("%s is said to rest on what is %s", c.ID, c.Basis)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// A statement that is quoted alone must carry the limits without which it is false.
func TestLimitsAreStated(t *testing.T) {
	for _, c := range all() {
		if c.property != nil && (c.Assumes == "" || !strings.Contains(List{c}.String(), c.Assumes)) {
			t.Errorf("%s does not say which federations it is about", c.ID)
		}
		if c.loop != 0 && !strings.Contains(c.Nearest.Text, "first-in first-out") {
			t.Errorf("%s: the mended loop loses an anti-message that overtakes its message", c.ID)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// The tests in proofs/ have Lean check every theorem of those files.
func TestNamedTheoremsExist(t *testing.T) {
	text := read(t, "../../docs/claims.md")
	for _, c := range all() {
		text += fmt.Sprint(" ", c.Theorem, " ", c.refutation, " ", c.Note)
		if c.Nearest != nil {
			text += " " + c.Nearest.Theorem
		}
	}
	names := regexp.MustCompile(`\b(TimeWarp|Federation)\.(\w+)`).FindAllStringSubmatch(text, -1)
	if len(names) < len(all()) {
		t.Errorf("only %d theorems are named", len(names))
	}
	for _, name := range names {
		if !strings.Contains(read(t, filepath.Join("..", name[1], "Theorems.lean")), "\ntheorem "+name[2]+" ") {
			t.Errorf("there is no theorem %s", name[0])
		}
	}
}

// TestSearchDecides shows that no verdict is written in advance.
func TestSearchDecides(t *testing.T) {
	pair := []system{{[]spec.Time{1, 1}, "NMR", 2}}
	under := func(a galt.Algorithm) *property { return &property{a, pair, someWait, noneDeadlocked} }
	for want, s := range map[string]Statement{
		"holds":                     {property: under(galt.SlidingWindow{})},
		"proved":                    {property: under(galt.SlidingWindow{}), Theorem: "T"},
		"refuted":                   {property: under(galt.Conventional{})},
		"contradicts T":             {property: under(galt.Conventional{}), Theorem: "T"},
		"missed the counterexample": {property: under(galt.SlidingWindow{}), refutation: "T"},
		"found no run":              {property: under(galt.SlidingWindow{}), possible: true},
		"no state meets":            {property: &property{galt.SlidingWindow{}, pair, allDeadlocked, someRuns}},
		"did not test":              {Theorem: "T"},
	} {
		list := List{{Statement: s}}
		err := list.settle(t.Context(), "")
		if got := fmt.Sprint(list[0].Verdict, err); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// TestConclusionsCanFail turns what is true of one algorithm on the other, or on states that it is not about.
func TestConclusionsCanFail(t *testing.T) {
	systems := []system{{[]spec.Time{1, 1}, "TAR, NMR, FQR", 2}}
	properties := []*property{
		{galt.Conventional{}, systems, allWait, someGrant},
		{galt.Conventional{}, systems, someWait, chainsEnd},
		{galt.Conventional{}, systems, someHeld, removal(3, "", nil).property.conclusion},
	}
	for _, c := range conditions {
		properties = append(properties, &property{galt.SlidingWindow{}, systems, allWait, c.metByWaiting})
	}
	for k, p := range properties {
		list := List{{Statement: Statement{property: p}}}
		if err := list.settle(t.Context(), ""); err != nil || list[0].Verdict != Refuted {
			t.Errorf("property %d: %q, %v", k, list[0].Verdict, err)
		}
	}
}

func TestJSON(t *testing.T) {
	out := t.TempDir()
	list, err := Settle(t.Context(), out, "two-federates", "main-loop")
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(list)
	if err != nil {
		t.Fatal(err)
	}
	var got []map[string]any
	if err := json.Unmarshal(text, &got); err != nil || len(got) != 2 {
		t.Fatalf("%v: %s", err, text)
	}
	for k, want := range []string{"main-loop refuted printed", "two-federates proved reconstructed"} {
		if fmt.Sprint(got[k]["id"], " ", got[k]["verdict"], " ", got[k]["basis"]) != want {
			t.Errorf("got %v, want %s", got[k], want)
		}
	}
	if log := got[0]["counterexample"].(map[string]any)["log"]; log != filepath.Join(out, "main-loop.jsonl") {
		t.Errorf("the log is %v", log)
	}
}

func TestNoVerdictWithoutASearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, id := range []string{"sum-to-zero", "main-loop", "lemma-1"} {
		if list, err := Settle(ctx, "", id); err == nil || list != nil {
			t.Errorf("%s was settled by a search that was interrupted", id)
		}
	}
	if _, err := Settle(t.Context(), "", "lemma-4"); err == nil || !strings.Contains(err.Error(), "lemma-3") {
		t.Errorf("an unknown claim gives %v", err)
	}
}
