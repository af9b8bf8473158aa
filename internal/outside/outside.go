// Package outside finds the programs that some tests need beside Go.
package outside

import (
	"os"
	"os/exec"
	"testing"
)

// Program gives the path of the first of the names that is installed. If none
// is, it skips the test, or fails it when CI is set.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not on the PATH, and CI requires it", names[0])
	}
	t.Skipf("skipped, because %s is not on the PATH", names[0])
	return ""
}
