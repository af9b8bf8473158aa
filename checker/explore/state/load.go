package state

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// load reads n values into zeroed memory at p, and returns the words left. The
// fields that are not state come from the count values at like.
func (c *coder) load(pl *plan, p unsafe.Pointer, n int, like unsafe.Pointer, count int, in []uint64) []uint64 {
	if pl.dense {
		return readBytes(in, p, n*pl.size)
	}
	for i := range n {
		v := unsafe.Add(p, i*pl.size)
		if pl.size >= 8 {
			in := in[:len(pl.words)]
			for j, w := range pl.words {
				putWord(v, w.offset, wordAt(v, w.offset)|in[j])
			}
		} else if len(pl.words) > 0 {
			readBytes(in, v, pl.size)
		}
		in = in[len(pl.words):]
		var model unsafe.Pointer
		if i < count {
			if model = unsafe.Add(like, i*pl.size); len(pl.kept) > 0 {
				c.copyKept(pl, v, model)
			}
		}
		for j := range pl.slices {
			field := &pl.slices[j]
			s := (*sliceHeader)(unsafe.Add(v, field.offset))
			from := &noSlice
			if model != nil {
				from = (*sliceHeader)(unsafe.Add(model, field.offset))
			}
			if in[0] == uint64(j+1) {
				s.len, in = int(in[1]), in[2:]
			}
			if s.cap = s.len + field.spare; s.cap > 0 {
				s.data = c.take(field.elem, s.cap)
			} else if from.data != nil || !c.cloning {
				s.data = unsafe.Pointer(&noSlice) // empty, and not nil
			}
			if s.len > 0 {
				in = c.load(field.elem, s.data, s.len, from.data, from.len, in)
			}
		}
		if len(pl.slices) > 0 {
			in = in[1:]
		}
		for j := range pl.refs {
			r := &pl.refs[j]
			var from unsafe.Pointer
			if model != nil {
				from = unsafe.Add(model, r.offset)
			}
			in = c.loadRef(r, unsafe.Add(v, r.offset), from, in)
		}
	}
	return in
}

var noSlice sliceHeader

func putWord(p unsafe.Pointer, offset int, w uint64) {
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(p, offset))[:], w)
}

func readBytes(in []uint64, p unsafe.Pointer, n int) []uint64 {
	for i, w := range in[:n/8] {
		putWord(p, 8*i, w)
	}
	for i := n &^ 7; i < n; i++ {
		*(*byte)(unsafe.Add(p, i)) = byte(in[n/8] >> (i & 7 * 8))
	}
	return in[(n+7)/8:]
}

func (c *coder) copyKept(pl *plan, to, from unsafe.Pointer) {
	for i := range pl.kept {
		k := &pl.kept[i]
		to, from := unsafe.Add(to, k.offset), unsafe.Add(from, k.offset)
		if c.cloning { // a clone may outlive its source, so the collector must see the copy
			reflect.NewAt(k.typ, to).Elem().Set(reflect.NewAt(k.typ, from).Elem())
		} else if k.size == 8 {
			*(*[8]byte)(to) = *(*[8]byte)(from)
		} else {
			copy(bytesAt(to, k.size), bytesAt(from, k.size))
		}
	}
}

// loadOne reads a value into memory of its own. Like may be nil.
func (c *coder) loadOne(pl *plan, like unsafe.Pointer, in []uint64) (unsafe.Pointer, []uint64) {
	p := c.take(pl, 1)
	return p, c.load(pl, p, 1, like, present(like), in)
}

func present(p unsafe.Pointer) int {
	if p == nil {
		return 0
	}
	return 1
}

func (c *coder) loadRef(r *ref, at, like unsafe.Pointer, in []uint64) []uint64 {
	switch r.kind {
	case reflect.String:
		*(*string)(at), in = c.loadString(in)
		return in
	case reflect.Pointer:
		if in[0] == 0 {
			return in[1:]
		}
		if like != nil {
			like = *(*unsafe.Pointer)(like)
		}
		*(*unsafe.Pointer)(at), in = c.loadOne(r.elem, like, in[1:])
		return in
	case reflect.Interface:
		return c.loadInterface((*iface)(at), (*iface)(like), in)
	case reflect.Map:
		return c.loadMap(r, at, like, in)
	}
	return c.loadItself(r, at, in)
}

const maxInterned = 1 << 14

func (c *coder) loadString(in []uint64) (string, []uint64) {
	n := int(in[0])
	c.text = c.text[:0]
	for _, w := range in[1:][:(n+7)/8] {
		c.text = binary.LittleEndian.AppendUint64(c.text, w)
	}
	s, known := c.strings[string(c.text[:n])]
	if !known {
		if s = string(c.text[:n]); !c.cloning {
			c.strings[s] = s
		}
	}
	return s, in[1+(n+7)/8:]
}

// take returns zeroed memory for n values. A loaded state never reuses the
// memory that the last one pointed to, which a step may have made to share
// with configuration or with itself.
func (c *coder) take(pl *plan, n int) unsafe.Pointer {
	size := n * pl.size
	if pl.used+size >= pl.room {
		return c.allocate(pl, n)
	}
	pl.used += size
	return unsafe.Add(pl.pool, pl.used-size)
}

func (c *coder) allocate(pl *plan, n int) unsafe.Pointer {
	if c.cloning {
		return pl.array(n)
	}
	if pl.pool == nil {
		c.pooled = append(c.pooled, pl)
	}
	values := 2 * (n + pl.room/max(pl.size, 1))
	pl.pool, pl.room, pl.used, c.grew = pl.array(values), max(values*pl.size, 1), n*pl.size, true
	return pl.pool
}

func (pl *plan) array(n int) unsafe.Pointer {
	if n == 1 {
		return reflect.New(pl.typ).UnsafePointer()
	}
	return reflect.MakeSlice(reflect.SliceOf(pl.typ), n, n).UnsafePointer()
}

// widen gives the slices the spare capacity that they want.
func (c *coder) widen() {
	for _, pl := range c.plans {
		for i := range pl.slices {
			pl.slices[i].spare = pl.slices[i].wanted
		}
	}
	c.cramped = false
}

// recycle takes back the memory of the state last loaded.
func (c *coder) recycle() {
	for _, pl := range c.pooled {
		clear(bytesAt(pl.pool, pl.used))
		pl.used = 0
	}
	for _, m := range c.maps {
		m.used = 0
	}
	if c.strings == nil || len(c.strings) > maxInterned {
		c.strings = map[string]string{}
	}
	c.grew, c.opaque = false, false
}
