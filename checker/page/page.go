// Package page turns a log into one self-contained HTML page on which the run
// can be watched, step by step. Go works out everything that the page shows,
// and its script only draws it.
package page

import (
	"bytes"
	"cmp"
	_ "embed" // the page's parts
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
)

// DefaultLines is how many records a page holds unless it is told otherwise.
const DefaultLines = 5000

// Options are those of the view command. The zero value is good.
type Options struct {
	// Options say how the log is judged, and what the path "-" reads.
	check.Options
	// Title heads the page. The default is the log's name.
	Title string
	// At opens the page at a line, "FILE:LINE" or just "LINE" of the first
	// file, and Time at a simulated time. The default is the first finding.
	At   string
	Time *spec.Time
	// Lines is the most records to show.
	Lines int
	// Only names the processes or federates to show. The default is all, or of
	// many those nearest to where the page opens.
	Only []string
	// Algorithm works out a federation's GALTs. The default is the sliding window.
	Algorithm galt.Algorithm
}

var (
	//go:embed page.html
	frame string
	//go:embed page.css
	style string
	//go:embed diagram.js
	diagram string
	//go:embed page.js
	script string
)

// Paths makes the page for one run's logs: files, folders, or "-". An error means bad input.
func Paths(paths []string, options Options) ([]byte, error) {
	s, err := stage(paths, options)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(s) // it escapes < and >, so no name can end the script element
	if err != nil {
		return nil, err
	}
	parts := strings.NewReplacer("/*style*/", style, "/*script*/", diagram+script, "/*scene*/", string(data))
	return []byte(parts.Replace(frame)), nil
}

// A reading is a log and its verdict.
type reading struct {
	Options
	log    *logs.Log
	report *report.Report
}

// stage reads the log twice: once to judge it, and once to draw it.
func stage(paths []string, options Options) (*scene, error) {
	if options.Lines = cmp.Or(options.Lines, DefaultLines); options.Lines < 0 {
		return nil, errors.New("the number of lines is negative")
	}
	if options.Time != nil && math.IsNaN(float64(*options.Time)) {
		return nil, errors.New("NaN is not a time")
	}
	stdin, err := rereadable(paths, options.Stdin)
	if err != nil {
		return nil, err
	}
	r := reading{Options: options}
	if slices.Contains(paths, "-") {
		r.Stdin = stdin()
	}
	if r.report, err = check.Paths(paths, r.Options.Options); err != nil {
		return nil, err
	}
	if r.log, err = logs.Open(paths, logs.Options{Stdin: stdin(), Notes: true}); err != nil {
		return nil, err
	}
	defer r.log.Close()
	draw := r.federation
	if r.log.Kind == logs.TimeWarp {
		draw = r.timeWarp
	}
	s, err := draw()
	if err != nil {
		return nil, err
	}
	name := filepath.Base(paths[0])
	if paths[0] == "-" {
		name = "A " + r.log.Kind.String() + " run"
	} else if len(paths) > 1 {
		name += fmt.Sprintf(" and %d more", len(paths)-1)
	}
	s.Title = text(cmp.Or(options.Title, name))
	r.annotate(s)
	return s, nil
}

// rereadable keeps standard input, if it is among the paths.
func rereadable(paths []string, stdin io.Reader) (func() io.Reader, error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
			return nil, fmt.Errorf("%s is a pipe, and the log is read twice; give it on standard input, as -", path)
		}
	}
	if stdin == nil || !slices.Contains(paths, "-") {
		return func() io.Reader { return nil }, nil
	}
	all, err := io.ReadAll(stdin)
	return func() io.Reader { return bytes.NewReader(all) }, err
}
