package proofs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// lake runs Lean's build tool in dir and returns what it printed. Without
// Lean it skips the test, unless CI is set.
func lake(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath("lake"); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("CI must check the proofs: %v", err)
		}
		t.Skip("skipped, because Lean's lake is not on the PATH: see proofs/README.md")
	}
	cmd := exec.CommandContext(t.Context(), "lake", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("lake %v: %v\n%s", args, err, out)
	}
	return out
}

// leanFiles reads the Lean sources, by path. Reading them also tells go test
// that its cached result is stale once one has changed.
func leanFiles(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("[A-Z]*/*.lean")
	if err != nil {
		t.Fatal(err)
	}
	deeper, err := filepath.Glob("[A-Z]*/*/*.lean")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, path := range append(paths, deeper...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.ToSlash(path)] = string(text)
	}
	return files
}

// twin builds one of the executables of lakefile.toml and returns its path.
func twin(t *testing.T, name string) string {
	t.Helper()
	leanFiles(t)
	lake(t, ".", "build", name)
	return filepath.Join(".lake", "build", "bin", name)
}
