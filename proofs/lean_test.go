package proofs_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/warpcheck/warpcheck/internal/outside"
)

// lake runs Lean's build tool and returns what it printed. Without Lean it
// skips the test, unless CI is set.
func lake(t *testing.T, args ...string) []byte {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped, because -short leaves out Lean")
	}
	out, err := exec.CommandContext(t.Context(), outside.Program(t, "lake"), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("lake %v: %v\n%s", args, err, out)
	}
	return out
}

// leanFiles reads the Lean sources, by path. Reading them also tells go test
// that its cached result is stale once one has changed.
func leanFiles(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if path == ".lake" {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(path) != ".lean" {
			return err
		}
		text, err := os.ReadFile(path)
		files[filepath.ToSlash(path)] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// twin builds one of the executables of lakefile.toml and returns its path.
func twin(t *testing.T, name string) string {
	t.Helper()
	leanFiles(t)
	lake(t, "build", name)
	return filepath.Join(".lake", "build", "bin", name)
}

// tempFile writes a file that lasts as long as the test, and returns its path.
func tempFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
