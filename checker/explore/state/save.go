package state

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// maxDepth is far beyond any state that can be explored, and so means a cycle.
const maxDepth = 10_000

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func bytesAt(p unsafe.Pointer, n int) []byte {
	return *(*[]byte)(unsafe.Pointer(&sliceHeader{p, n, n}))
}

func wordAt(p unsafe.Pointer, offset int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, offset))[:])
}

// shortAt reads fewer than 8 bytes.
func shortAt(p unsafe.Pointer, n int) (w uint64) {
	for i, b := range bytesAt(p, n) {
		w |= uint64(b) << (8 * i & 63)
	}
	return w
}

func appendBytes(out []uint64, p unsafe.Pointer, n int) []uint64 {
	for i := 0; i+8 <= n; i += 8 {
		out = append(out, wordAt(p, i))
	}
	switch {
	case n&7 == 0:
		return out
	case n < 8:
		return append(out, shortAt(p, n))
	}
	return append(out, wordAt(p, n-8)>>(-n&7*8))
}

// save appends the words of n values that begin at p.
func (c *coder) save(pl *plan, p unsafe.Pointer, n int, out []uint64) []uint64 {
	if pl.dense {
		return appendBytes(out, p, n*pl.size)
	}
	c.descend(pl)
	for i := range n {
		v := unsafe.Add(p, i*pl.size)
		if pl.size >= 8 {
			at := len(out)
			out = slices.Grow(out, len(pl.words))[:at+len(pl.words)]
			gather(out[at:], v, pl.words)
		} else if len(pl.words) > 0 {
			out = append(out, shortAt(v, pl.size)&pl.words[0].mask)
		}
		// Most slices are empty, so only the others are listed: number, length and contents.
		if all := pl.slices; len(all) > 0 {
			for j := range all {
				if s := (*sliceHeader)(unsafe.Add(v, all[j].offset)); s.len > 0 {
					c.watch(&all[j], s)
					out = c.save(all[j].elem, s.data, s.len, append(out, uint64(j+1), uint64(s.len)))
				}
			}
			out = append(out, 0)
		}
		for j := range pl.refs {
			out = c.saveRef(&pl.refs[j], unsafe.Add(v, pl.refs[j].offset), out)
		}
	}
	c.depth--
	return out
}

func gather(out []uint64, p unsafe.Pointer, words []word) {
	out = out[:len(words)]
	for i, w := range words {
		out[i] = wordAt(p, w.offset) & w.mask
	}
}

// watch asks for more spare if the slice has outgrown its place in the pool.
func (c *coder) watch(field *slice, s *sliceHeader) {
	pl := field.elem
	if uintptr(s.data)-uintptr(pl.pool) >= uintptr(pl.room) && c.learning && field.spare < maxSpare {
		field.wanted, c.cramped = field.spare+1, true
	}
}

func (c *coder) descend(pl *plan) {
	if c.depth++; c.depth > maxDepth {
		panic(Error("a " + pl.typ.String() + " leads back to itself; tag the field that points back `explore:\"-\"`, or use an index"))
	}
}

func (c *coder) saveRef(r *ref, at unsafe.Pointer, out []uint64) []uint64 {
	switch r.kind {
	case reflect.String:
		s := *(*string)(at)
		return appendBytes(append(out, uint64(len(s))), unsafe.Pointer(unsafe.StringData(s)), len(s))
	case reflect.Pointer:
		if to := *(*unsafe.Pointer)(at); to != nil {
			return c.save(r.elem, to, 1, append(out, 1))
		}
		return append(out, 0)
	case reflect.Interface:
		return c.saveInterface(r, (*iface)(at), out)
	case reflect.Map:
		return c.saveMap(r, reflect.NewAt(r.typ, at).Elem(), out)
	}
	return encoderAt(r, at).AppendState(out)
}

func encoderAt(r *ref, at unsafe.Pointer) selfEncoder {
	return reflect.NewAt(r.typ, at).Interface().(selfEncoder)
}

func (c *coder) loadItself(r *ref, at unsafe.Pointer, in []uint64) []uint64 {
	c.opaque = c.opaque || r.pointers
	defer func() {
		if p := recover(); p != nil {
			panic(Error(fmt.Sprintf("ReadState of %s cannot read what AppendState wrote: %v", r.typ, p)))
		}
	}()
	return encoderAt(r, at).ReadState(slices.Clip(in))
}
