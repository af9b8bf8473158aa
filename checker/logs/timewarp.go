package logs

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/buger/jsonparser"
	"github.com/cespare/xxhash/v2"

	"github.com/warpcheck/warpcheck/spec/tw"
)

func timeWarpOp(name []byte) tw.Op {
	switch string(name) { // the commonest, for speed
	case "send":
		return tw.Send
	case "execute":
		return tw.Execute
	case "commit":
		return tw.Commit
	case "receive":
		return tw.Receive
	}
	for op := tw.Send; op <= tw.Stuck; op++ {
		if len(name) == len(op.String()) && bytes.EqualFold(name, []byte(op.String())) {
			return op
		}
	}
	return 0
}

// A batch is the records of a block. Blocks are parsed on any core and in any
// order, so nothing is shared between them: ids, states and keys become hashes,
// and processes get their numbers later, from [Processes].
type batch struct {
	block   block
	records []tw.Record
	notes   []Note
	err     error         // comes after the records
	parsed  chan struct{} // gets a token when the records are ready

	// Until it is numbered, an LP is the small integer that is its name, or
	// else the complement of an index into names.
	names []string
	arena strings.Builder
}

// smallName is the limit of the integers that are looked up by index.
const smallName = 1 << 20

func (b *batch) parse(s *source, keepNotes bool) {
	b.records, b.notes, b.names = b.records[:0], nil, b.names[:0]
	if cap(b.records) < b.block.count {
		b.records = make([]tw.Record, 0, b.block.count*5/4)
	}
	size := b.arena.Len()
	b.arena.Reset()
	b.arena.Grow(size + size/8)
	var f fields
	for n, line := range b.block.lines {
		if b.err = f.split(line); b.err == nil {
			b.records = append(b.records, tw.Record{Rank: int32(s.index), At: s.place(n)})
			if b.record(&f, &b.records[len(b.records)-1]) {
				continue
			}
			b.records = b.records[:len(b.records)-1]
			if !f.isNote() {
				b.err = f.err
			} else if keepNotes {
				b.notes = append(b.notes, f.note(s.place(n), line))
			}
		}
		if b.err != nil {
			b.err = s.errorAt(n, b.err)
			return
		}
	}
}

// record reports whether the fields make a record.
func (b *batch) record(f *fields, r *tw.Record) bool {
	r.Op = timeWarpOp(f.text(keyOp))
	if r.Op == 0 && f.isNote() {
		return false
	}
	if r.Op == 0 || f.has(keyFed) {
		if err := f.stray(TimeWarp); err != nil {
			f.err = err
			return false
		}
	}
	switch r.Op {
	case tw.GVT, tw.End:
		r.Time = f.time(keyTime)
	case tw.Stuck:
		r.Cycle = f.flag(keyCycle)
	case tw.Census:
		if r.Sum = int16(f.integer(keySum, 16)); r.Sum != 0 {
			r.LP, r.To, r.Time = b.process(f, keyLP), b.process(f, keyTo), f.time(keyTime)
		}
	default:
		r.LP = b.process(f, keyLP)
		id := f.name(keyID)
		r.ID, r.Name = tw.ID(xxhash.Sum64(id)), b.keep(id)
	}
	switch r.Op {
	case tw.Send:
		r.To, r.Time, r.Key = b.process(f, keyTo), f.time(keyTime), f.digest(keyKey)
	case tw.Execute:
		r.Time, r.State = f.time(keyTime), f.digest(keyState)
	case tw.Coast:
		r.State = f.digest(keyState)
	}
	return f.err == nil
}

// keep copies a name out of the block, with one allocation for the whole batch.
func (b *batch) keep(name []byte) string {
	start := b.arena.Len()
	b.arena.Write(name)
	return b.arena.String()[start:]
}

func (b *batch) process(f *fields, k key) tw.LP {
	if v := &f.values[k]; f.has(k) {
		if n, ok := small(v.text); ok {
			return n
		}
	}
	name := f.name(k)
	if n, ok := small(name); ok {
		return n
	}
	b.names = append(b.names, b.keep(name))
	return ^tw.LP(len(b.names) - 1)
}

// small reads an integer below smallName that has no leading zero.
func small(name []byte) (n tw.LP, ok bool) {
	for _, c := range name {
		if n = n*10 + tw.LP(c-'0'); c-'0' > 9 || n >= smallName {
			return 0, false
		}
	}
	return n, len(name) == 1 || len(name) > 1 && name[0] != '0'
}

// digest hashes a state or a key, which may be any JSON value.
func (f *fields) digest(k key) tw.Digest {
	if !f.given(k) {
		return 0
	}
	text := f.values[k].text
	switch f.values[k].kind {
	case jsonparser.String:
		text = f.unescape(k, text)
	case jsonparser.Number:
		if digits, ok := whole(text); ok {
			text = digits
		} else if x, err := strconv.ParseFloat(string(text), 64); err == nil {
			text = strconv.AppendFloat(nil, x, 'f', -1, 64)
		}
	}
	return tw.Digest(max(1, xxhash.Sum64(text)))
}

// Processes numbers the processes of Time Warp logs as they are met. Two logs
// that are to be compared share one. Its zero value is ready to use.
type Processes struct {
	// Names leads back from the numbers.
	Names   []string
	byName  map[string]tw.LP
	bySmall []tw.LP // one more than the number
}

// Name names a process.
func (p *Processes) Name(lp tw.LP) string {
	if int(lp) >= len(p.Names) {
		return lp.String()
	}
	return p.Names[lp]
}

// number replaces the batch's provisional LPs.
func (p *Processes) number(b *batch) {
	for i := range b.records {
		r := &b.records[i]
		if r.Op == tw.GVT || r.Op == tw.End || r.Op == tw.Stuck || r.Op == tw.Census && r.Sum == 0 {
			continue
		}
		if r.LP = p.numberOf(r.LP, b); r.Op == tw.Send || r.Op == tw.Census {
			r.To = p.numberOf(r.To, b)
		}
	}
}

func (p *Processes) numberOf(lp tw.LP, b *batch) tw.LP {
	if lp < 0 {
		return intern(&p.byName, &p.Names, []byte(b.names[^lp]))
	}
	for int(lp) >= len(p.bySmall) {
		p.bySmall = append(p.bySmall, 0)
	}
	if p.bySmall[lp] == 0 {
		p.Names = append(p.Names, strconv.Itoa(int(lp)))
		p.bySmall[lp] = tw.LP(len(p.Names))
	}
	return p.bySmall[lp] - 1
}
