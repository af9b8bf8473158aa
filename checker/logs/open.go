// Package logs reads and writes the two formats of log: Time Warp, with a file
// for each rank, and federation. [Open] finds a run's files and tells their
// kind. The Append functions write a line, and a [FederationParser] reads one.
package logs

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/warpcheck/warpcheck/spec"
)

// Stdin is the name that standard input has among a log's files.
const Stdin = "stdin"

// Options say how to read. The zero value reads no standard input and no notes.
type Options struct {
	// Stdin is what the path "-" reads.
	Stdin io.Reader
	// Notes keeps the notes, which otherwise take no memory.
	Notes bool
}

// A Log is the files of one run. Its records can be read once.
type Log struct {
	Kind Kind
	// Files names the files, in the order that places and ranks refer to.
	Files []string
	// Skipped names the files of a folder that hold JSON Lines but no log.
	Skipped []string
	// Notes holds the comments read so far, if they were asked for.
	Notes []Note

	options Options
	sources []*source
	size    int // of a block
	closers []func()
}

// A Note is a comment in a log: its "text", or else the whole line.
type Note struct {
	At   spec.Place
	Text string
}

// Open takes files, folders and "-". A folder stands for the logs in it.
func Open(paths []string, options Options) (*Log, error) {
	l := &Log{options: options}
	if err := l.open(paths); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Close stops the reading and releases the files.
func (l *Log) Close() {
	for _, c := range l.closers {
		c()
	}
	l.closers = nil
}

// Cut names the files that break off in mid-line, once all has been read.
func (l *Log) Cut() []string { return l.names(func(s *source) bool { return s.cut }) }

// Empty names the files that hold no record.
func (l *Log) Empty() []string { return l.names(func(s *source) bool { return s.kind == 0 }) }

func (l *Log) names(want func(*source) bool) (names []string) {
	for _, s := range l.sources {
		if want(s) {
			names = append(names, s.name)
		}
	}
	return names
}

// ErrorAt gives an error the file and line of its cause.
func (l *Log) ErrorAt(at spec.Place, err error) error {
	return l.sources[at.File()].errorAt(at.Line(), err)
}

func (l *Log) open(paths []string) error {
	files, err := list(paths)
	if err != nil {
		return err
	}
	// Blocks are large enough to be worth handing to another core, and all together they stay small.
	l.size = min(128<<10, max(12<<10, 2<<20/len(files)))
	var first *source
	bySize := map[int64][]file{}
	var others []file
	for _, f := range files {
		s, err := l.add(f)
		if err != nil {
			return err
		}
		if s == nil {
			others = append(others, f)
			continue
		}
		if f.info != nil {
			for _, g := range bySize[f.info.Size()] {
				if os.SameFile(f.info, g.info) {
					return fmt.Errorf("%s is given twice, the first time as %s", f.path, g.path)
				}
			}
			bySize[f.info.Size()] = append(bySize[f.info.Size()], f)
		}
		switch {
		case s.kind == 0:
		case first == nil:
			first, l.Kind = s, s.kind
		case s.kind != l.Kind:
			return s.errorAt(s.first, fmt.Errorf("two kinds of log are mixed: this is a %v log, and %s is a %v log", s.kind, first.name, l.Kind))
		}
	}
	// A file named like the logs is a rank's too, though it be empty or spoilt.
	for _, f := range siblings(others, l.Files) {
		f.found = false
		if _, err := l.add(f); err != nil {
			return err
		}
	}
	switch {
	case len(l.sources) == 0:
		return fmt.Errorf("%s: there is no log in this folder; its subfolders are not searched", paths[0])
	case first == nil:
		return fmt.Errorf("%s: the log is empty: it has no whole record, so there is nothing to judge", l.Files[0])
	}
	return nil
}

// add opens a file. It gives nil for one that merely lay in the folder.
func (l *Log) add(f file) (*source, error) {
	var r io.Reader
	switch {
	case f.info == nil && l.options.Stdin == nil:
		return nil, errors.New("there is no standard input to read")
	case f.info == nil:
		r, f.path = l.options.Stdin, Stdin
	case f.info.Mode().IsRegular():
		r = &reopened{path: f.path}
	default: // a pipe cannot be opened twice
		pipe, err := os.Open(f.path)
		if err != nil {
			return nil, err
		}
		r, l.closers = pipe, append(l.closers, func() { pipe.Close() })
	}
	s, err := newSource(f.path, r, l.size)
	foreign := false
	if err == nil {
		s.index = len(l.sources)
		foreign, err = l.sniff(s)
	}
	switch {
	case f.found && !namedAsLog(f.path) && (s == nil || s.first == 0):
		return nil, nil
	case f.found && foreign:
		l.Skipped = append(l.Skipped, f.path)
		return nil, nil
	case err != nil:
		return nil, err
	}
	l.sources, l.Files = append(l.sources, s), append(l.Files, f.path)
	return s, nil
}
