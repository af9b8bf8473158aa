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
		for j := range pl.refs {
			r := &pl.refs[j]
			at := unsafe.Add(v, r.offset)
			if e := r.elem; r.wordy && e.used+(int(in[0])+e.spare)*e.size < e.room { // the commonest case, without a call
				n, data := int(in[0]), unsafe.Add(e.pool, e.used)
				*(*sliceHeader)(at) = sliceHeader{data, n, n + e.spare}
				e.used += (n + e.spare) * e.size
				for k, w := range in[1 : 1+n*e.size>>3] {
					putWord(data, 8*k, w)
				}
				in = in[1+n*e.size>>3:]
				continue
			}
			var from unsafe.Pointer
			if model != nil {
				from = unsafe.Add(model, r.offset)
			}
			if r.kind == reflect.Slice {
				in = c.loadSlice(r.elem, (*sliceHeader)(at), (*sliceHeader)(from), in)
			} else {
				in = c.loadRef(r, at, from, in)
			}
		}
	}
	return in
}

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

func (c *coder) loadSlice(elem *plan, s, like *sliceHeader, in []uint64) []uint64 {
	if like == nil {
		like = &sliceHeader{}
	}
	n := int(in[0])
	room := n + elem.spare
	if c.cloning {
		if room = n; n == 0 && like.data == nil {
			return in[1:]
		}
	}
	*s = sliceHeader{c.take(elem, room), n, room}
	if n == 0 {
		return in[1:]
	}
	return c.load(elem, s.data, n, like.data, like.len, in[1:])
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
	array := func(n int) unsafe.Pointer { return reflect.MakeSlice(reflect.SliceOf(pl.typ), n, n).UnsafePointer() }
	if c.cloning {
		return array(n)
	}
	if pl.pool == nil {
		c.pooled = append(c.pooled, pl)
	}
	values := 2 * (n + pl.room/max(pl.size, 1))
	pl.pool, pl.room, pl.used, c.grew = array(values), max(values*pl.size, 1), n*pl.size, true
	return pl.pool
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
