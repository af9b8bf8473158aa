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

func TestViewLosesNoFile(t *testing.T) {
	_, log, _ := invoke(t, "", "run", "straggler")
	for name, input := range map[string]string{"rank0.jsonl": log, "good.html": "not a log\n"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		status, _, _ := invoke(t, input, "view", "-", "-o", path)
		if kept, _ := os.ReadFile(path); status != exitBadInput || string(kept) != "old" {
			t.Errorf("%s: status %d, and %d bytes", name, status, len(kept))
		}
	}
}
