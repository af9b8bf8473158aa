package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestViewAndExplainSucceedOnABrokenLaw(t *testing.T) {
	_, log, _ := invoke(t, "", "run", "two-federates", "--algorithm", "conventional")
	if status, out, _ := invoke(t, log, "explain", "-", "--json"); status != 0 || !strings.Contains(out, `"owed":[{"fed":"A"`) {
		t.Errorf("explain: status %d, %s", status, out)
	}
	path := filepath.Join(t.TempDir(), "new", "page.html")
	status, _, stderr := invoke(t, log, "view", "-", "-o", path)
	if html, _ := os.ReadFile(path); status != 0 || !strings.Contains(string(html), "hla.progress/grant-owed") {
		t.Errorf("view: status %d, %s", status, stderr)
	}
}

func TestNoOutputFlagLosesAFile(t *testing.T) {
	_, log, _ := invoke(t, "", "run", "straggler")
	for _, c := range []struct{ args, file, input string }{
		{"view - -o", "rank0.jsonl", log},
		{"view - -o", "good.html", "not a log\n"},
		{"check - --junit", "rank0.jsonl", log},
		{"check - --draw", "rank0.jsonl", log},
		{"verify straggler --junit", "mine.yaml", ""},
	} {
		path := filepath.Join(t.TempDir(), c.file)
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		status, _, _ := invoke(t, c.input, append(strings.Fields(c.args), path)...)
		if kept, _ := os.ReadFile(path); status != exitBadInput || string(kept) != "old" {
			t.Errorf("%s %s: status %d, and %d bytes", c.args, c.file, status, len(kept))
		}
	}
}
