// Package save writes files so that an interruption leaves the old one whole.
package save

import (
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// File replaces the file at path with data, and makes its folder if need be.
func File(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, data, 0o644)
}
