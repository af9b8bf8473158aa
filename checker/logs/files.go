package logs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// A file is a path that may hold a log.
type file struct {
	path  string
	info  os.FileInfo // nil for standard input
	found bool        // it lay in a folder, and was not asked for by name
}

// list turns paths into the files that they stand for.
func list(paths []string) ([]file, error) {
	if len(paths) == 0 {
		return nil, errors.New("no log is given")
	}
	var files []file
	for i, path := range paths {
		if path == "-" {
			if slices.Contains(paths[:i], "-") {
				return nil, errors.New("standard input is given twice")
			}
			files = append(files, file{path: path})
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			files = append(files, file{path: path, info: info})
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		before := len(files)
		for _, e := range entries {
			name := filepath.Join(path, e.Name())
			switch info, err := os.Stat(name); {
			case isLitter(e.Name()):
			case err != nil && namedAsLog(name):
				return nil, err
			case err == nil && info.Mode().IsRegular():
				files = append(files, file{name, info, true})
			}
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s: there is no log in this folder; its subfolders are not searched", path)
		}
	}
	return files, nil
}

// siblings gives the files whose names differ from a log's only in their digits.
func siblings(files []file, logs []string) []file {
	pattern := func(path string) string {
		return strings.Join(strings.FieldsFunc("/"+path+"/", unicode.IsDigit), "0")
	}
	patterns := map[string]bool{}
	for _, path := range logs {
		patterns[pattern(path)] = true
	}
	return slices.DeleteFunc(files, func(f file) bool { return !patterns[pattern(f.path)] })
}

// isLitter knows hidden files and editors' copies, which may well hold an old log.
func isLitter(name string) bool {
	return strings.ContainsAny(name[:1], ".#") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{".bak", ".orig", ".old", ".swp", ".tmp"}, strings.ToLower(filepath.Ext(name)))
}

func namedAsLog(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	for _, compressed := range []string{".gz", ".zst", ".zstd", ".xz", ".bz2", ".lz4", ".zip"} {
		name = strings.TrimSuffix(name, compressed)
	}
	return strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".ndjson")
}
