package logs

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/warpcheck/warpcheck/spec"
)

// MaxLine is the length, in bytes, past which a line is refused.
const MaxLine = 16 << 20

// maxWindow limits the memory that a zstd file can ask for. It is zstd's own default limit.
const maxWindow = 128 << 20

// A source gives one file's text in blocks of whole lines.
type source struct {
	name    string
	index   int
	scanner *bufio.Scanner
	line    int    // the number of the next block's first line
	held    *block // read already, to tell the kind of log
	kind    Kind
	first   int // the line of the first record
	cut     bool
}

// A block is whole lines, or else a last line that has no end.
type block struct {
	text  []byte
	line  int // the number of the first
	count int // of newlines
}

// A reopened file holds no descriptor between reads, so a run may have any number of ranks.
type reopened struct {
	path   string
	offset int64
}

func (r *reopened) Read(p []byte) (int, error) {
	f, err := os.Open(r.path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	n, err := f.ReadAt(p, r.offset)
	r.offset += int64(n)
	return n, err
}

// newSource undoes compression and encoding, which it knows by their first bytes.
func newSource(name string, r io.Reader, size int) (*source, error) {
	s := &source{name: name, line: 1}
	raw := bufio.NewReaderSize(r, max(size, 32<<10))
	magic, err := raw.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch r, err = raw, nil; {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		r, err = gzip.NewReader(raw)
	case string(magic) == "\x28\xb5\x2f\xfd" || strings.HasSuffix(string(magic), "\x2a\x4d\x18"): // a frame, or one to skip
		var z *zstd.Decoder
		if z, err = zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow)); err == nil {
			r = z
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s.scanner = bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	s.scanner.Buffer(make([]byte, size), MaxLine)
	searched := 0 // how much of the data is known to hold no newline
	s.scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if len(data) == 0 || !atEOF && len(data) < size*3/4 {
			return 0, nil, nil
		}
		n := len(data)
		if i := bytes.LastIndexByte(data[searched:], '\n'); i >= 0 {
			n = searched + i + 1
		} else if !atEOF {
			searched = n
			return 0, nil, nil
		}
		searched = 0
		return n, data[:n], nil
	})
	return s, nil
}

// next gives a block that is good until the next call, or io.EOF.
func (s *source) next() (block, error) {
	if held := s.held; held != nil {
		s.held = nil
		return *held, nil
	}
	for s.scanner.Scan() {
		text := s.scanner.Bytes()
		b := block{text, s.line, bytes.Count(text, []byte("\n"))}
		if s.line += b.count; b.count == 0 && (s.scanner.Err() != nil || isHalf(b.text)) {
			s.cut = true
			continue
		}
		return b, nil
	}
	switch err := s.scanner.Err(); {
	case errors.Is(err, io.ErrUnexpectedEOF): // a compressor was killed with the run
		s.cut = true
	case errors.Is(err, bufio.ErrTooLong):
		return block{}, s.errorAt(s.line, fmt.Errorf("this line is longer than the limit of %d MiB", MaxLine>>20))
	case err != nil:
		return block{}, s.errorAt(s.line, err)
	}
	return block{}, io.EOF
}

// isHalf reports whether a last line is the beginning of a record, or the
// zeros that a crashed machine leaves in its place.
func isHalf(line []byte) bool {
	line = bytes.TrimSpace(line)
	if len(line) == 0 || line[0] != '{' {
		return len(line) > 0 && len(bytes.Trim(line, "\x00")) == 0
	}
	return line[len(line)-1] != '}' || errors.Is(json.NewDecoder(bytes.NewReader(line)).Decode(new(struct{})), io.ErrUnexpectedEOF)
}

// lines yields the lines that are not blank, trimmed, with their numbers.
func (b block) lines(yield func(int, []byte) bool) {
	for n, text := b.line, b.text; len(text) > 0; n++ {
		line := text
		if i := bytes.IndexByte(text, '\n'); i >= 0 {
			line, text = text[:i], text[i+1:]
		} else {
			text = nil
		}
		if len(line) == 0 || line[0] != '{' || line[len(line)-1] != '}' {
			line = bytes.TrimSpace(line)
		}
		if len(line) > 0 && !yield(n, line) {
			return
		}
	}
}

func (s *source) place(line int) spec.Place { return spec.Line(s.index, line) }

func (s *source) errorAt(line int, err error) error {
	return fmt.Errorf("%s:%d: %w", s.name, line, err)
}
