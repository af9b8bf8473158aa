package save_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/warpcheck/warpcheck/internal/save"
)

func TestFileMakesItsFolderAndLeavesNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "b", "log")
	for _, want := range []string{"the first", "next", ""} {
		if err := save.File(path, []byte(want)); err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(filepath.Dir(path)); string(got) != want || len(files) != 1 {
			t.Errorf("got %q among %v, want %q", got, files, want)
		}
	}
}
