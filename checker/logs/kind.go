package logs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/warpcheck/warpcheck/spec"
)

// A Kind is one of the two formats.
type Kind uint8

// The kind of a log follows from its first record.
const (
	TimeWarp Kind = iota + 1
	Federation
)

func (k Kind) String() string { return [...]string{"empty", "Time Warp", "federation"}[k] }

// sniff reads up to a file's first record, and leaves it to be read again. A
// file is foreign if it begins with JSON Lines that have nothing of a log.
func (l *Log) sniff(s *source) (foreign bool, err error) {
	var f fields
	for {
		b, err := s.next()
		if errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		var notes []Note
		for n, line := range b.lines {
			if err := f.split(line); err != nil {
				if errors.Is(err, errSyntax) && (bytes.IndexByte(line, 0) >= 0 || !utf8.Valid(line)) {
					err = errors.New("this is not text: a log is UTF-8, or UTF-16 with a byte-order mark, and may be compressed with gzip or zstd")
					return false, s.errorAt(n, err)
				}
				ours := bytes.Contains(b.text, []byte(`"op"`)) || f.has(keyLP) || f.has(keyFed)
				return !ours && !errors.Is(err, errSyntax), s.errorAt(n, err)
			}
			if f.isNote() {
				notes = append(notes, f.note(s.place(n), line))
				continue
			}
			s.first, s.held = n, &b
			if s.kind, err = f.kind(); err != nil {
				return false, s.errorAt(n, err)
			}
			return false, nil
		}
		if l.options.Notes {
			l.Notes = append(l.Notes, notes...)
		}
	}
}

func (f *fields) isNote() bool { return bytes.EqualFold(f.values[keyOp].text, []byte("note")) }

func (f *fields) note(at spec.Place, line []byte) Note {
	if f.has(keyText) {
		if text := f.text(keyText); text != nil {
			line = text
		}
	}
	return Note{at, string(line)}
}

// kind tells which format a record belongs to. Only send and receive are ops of both.
func (f *fields) kind() (Kind, error) {
	op := f.text(keyOp)
	switch warp, federation := timeWarpOp(op) != 0, federationOp(op) != 0; {
	case f.err != nil:
		return 0, f.err
	case !warp && !federation:
		return 0, fmt.Errorf("there is no op %s", f.values[keyOp])
	case !federation || warp && f.has(keyLP):
		return TimeWarp, nil
	case !warp || f.has(keyFed):
		return Federation, nil
	}
	return 0, fmt.Errorf(`%s needs "lp" in a Time Warp log, or "fed" in a federation log`, f.values[keyOp])
}

// stray explains a record that a log of the given kind cannot hold, if it is
// of the other kind or of neither.
func (f *fields) stray(in Kind) error {
	kind, err := f.kind()
	if err == nil && kind != in {
		return fmt.Errorf("two kinds of log are mixed: this is a %v record in a %v log", kind, in)
	}
	return err
}
