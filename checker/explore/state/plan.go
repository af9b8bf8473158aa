package state

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// A coder holds the plans of the types that it has met, and their pools.
type coder struct {
	plans   map[reflect.Type]*plan
	dynamic []dynamic
	pooled  []*plan
	strings map[string]string
	maps    []*mapPool
	text    []byte
	words   []uint64
	entries []entry
	depth   int

	cloning  bool // load into new memory, and not into the pools
	learning bool // the value being saved was loaded, so its slices began in the pools
	cramped  bool // a slice wants more spare
	grew     bool // a pool moved during this load
	opaque   bool // the state loaded reaches memory outside the pools
}

// A plan says where in a value of one type the state is. Nested structs and
// arrays are laid out flat, and numbers are read a word at a time whatever
// their types.
type plan struct {
	typ    reflect.Type
	size   int
	dense  bool   // every byte is a number's
	words  []word // the numbers
	slices []slice
	refs   []ref // all else that leads elsewhere
	kept   []ref // the fields that are not state

	// The pool is an array of this type, from which loaded states are built.
	pool       unsafe.Pointer
	used, room int // in bytes
}

type word struct {
	offset int
	mask   uint64
}

type slice struct {
	offset int
	elem   *plan
	// spare is the capacity beyond a loaded slice's length. It grows to wanted
	// as steps are seen to need it, so that they stop allocating.
	spare, wanted int
}

const maxSpare = 4

type ref struct {
	kind      reflect.Kind // Invalid for a type that encodes itself
	offset    int
	typ       reflect.Type
	key, elem *plan
	size      int // of a field that is not state
	pool      *mapPool
	pointers  bool // in a type that encodes itself
}

type selfEncoder interface {
	AppendState(words []uint64) []uint64
	ReadState(words []uint64) (rest []uint64)
}

func (c *coder) plan(t reflect.Type) *plan { return c.planAt(t, t.String()) }

func (c *coder) planAt(t reflect.Type, path string) *plan {
	if pl := c.plans[t]; pl != nil {
		return pl
	}
	if c.plans == nil {
		c.plans = map[reflect.Type]*plan{}
	}
	pl := &plan{typ: t, size: int(t.Size())}
	c.plans[t] = pl // before its parts, which may refer to it
	mask := make([]byte, max(pl.size, 8))
	c.lay(pl, mask, t, 0, path)
	pl.dense = !slices.Contains(mask[:pl.size], 0)
	for offset := 0; offset < pl.size; offset += 8 {
		at := min(offset, len(mask)-8) // the last word is moved back to stay inside the value
		if m := binary.LittleEndian.Uint64(mask[at:]); m != 0 {
			pl.words = append(pl.words, word{at, m})
			clear(mask[at : at+8])
		}
	}
	return pl
}

// lay adds to pl the part of type t at an offset, and marks its numbers in mask.
func (c *coder) lay(pl *plan, mask []byte, t reflect.Type, offset int, path string) {
	r := ref{kind: t.Kind(), offset: offset, typ: t}
	if encodesItself(t) {
		pl.keepAll(t, offset)
		pl.refs = append(pl.refs, ref{offset: offset, typ: t, pointers: HasPointers(t)})
		return
	}
	switch r.kind {
	case reflect.Struct:
		for f := range t.Fields() {
			if at := offset + int(f.Offset); !pl.keep(f, at) && f.Name != "_" {
				c.lay(pl, mask, f.Type, at, path+"."+f.Name)
			}
		}
		return
	case reflect.Array:
		for i := range t.Len() {
			c.lay(pl, mask, t.Elem(), offset+i*int(t.Elem().Size()), path)
		}
		return
	case reflect.Map:
		r.key, r.elem, r.pool = c.planAt(t.Key(), path), c.planAt(t.Elem(), path), new(mapPool)
		c.maps = append(c.maps, r.pool)
	case reflect.Slice:
		pl.slices = append(pl.slices, slice{offset: offset, elem: c.planAt(t.Elem(), path)})
		return
	case reflect.Pointer:
		r.elem = c.planAt(t.Elem(), path)
	case reflect.String, reflect.Interface:
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		panic(Error(fmt.Sprintf("%s holds a %s, which cannot be state; if it never changes, tag the field `explore:\"-\"`", path, r.kind)))
	default:
		mark(mask[offset:][:t.Size()])
		return
	}
	pl.refs = append(pl.refs, r)
}

func mark(mask []byte) {
	for i := range mask {
		mask[i] = 0xff
	}
}

// keep notes the field if it is not state, and reports whether it did.
func (pl *plan) keep(f reflect.StructField, offset int) bool {
	tag, tagged := f.Tag.Lookup("explore")
	if tagged && tag != "-" {
		panic(Error(fmt.Sprintf("the field %s is tagged `explore:%q`; the only such tag is `explore:\"-\"`", f.Name, tag)))
	}
	if tagged && f.Type.Size() > 0 {
		pl.kept = append(pl.kept, ref{offset: offset, typ: f.Type, size: int(f.Type.Size())})
	}
	return tagged
}

// keepAll notes such fields in a struct, and in the structs within it.
func (pl *plan) keepAll(t reflect.Type, offset int) {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if at := offset + int(f.Offset); !pl.keep(f, at) {
				pl.keepAll(f.Type, at)
			}
		}
	}
}

// encodesItself is false where the methods may be those of an embedded field,
// which would lose the other fields.
func encodesItself(t reflect.Type) bool {
	has := func(t reflect.Type) bool {
		encoder := reflect.TypeFor[selfEncoder]()
		return t.Implements(encoder) || reflect.PointerTo(t).Implements(encoder)
	}
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Anonymous && has(f.Type) {
				return false
			}
		}
	}
	return t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface && has(t)
}

// HasPointers reports whether a value of the type can refer to memory outside itself.
func HasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return HasPointers(t.Elem())
	case reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return HasPointers(f.Type) })
	}
	return t.Kind() > reflect.Complex128
}
