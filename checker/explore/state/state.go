// Package state copies, compares and encodes ordinary Go values, by a plan
// derived from their type.
//
// Every field counts, exported or not: numbers, strings, arrays, slices, maps,
// and what pointers and interface values hold. Pointers are followed as a tree,
// so a copy shares nothing, and a cycle is an error. A nil slice or map is the
// same state as an empty one. Functions and channels cannot be state.
//
// A field tagged `explore:"-"` is not state: it is neither compared nor
// followed. [Clone] copies it by assignment. [Codec.Load] assigns it what the
// initial state has in the same place, or zero if there is no such place, as
// beyond the initial length of a slice.
//
// A type may encode itself, say to leave out what is dead, with two methods on
// its pointer. It needs no import for that:
//
//	AppendState(words []uint64) []uint64
//	ReadState(words []uint64) (rest []uint64)
//
// ReadState is called on a value that is zero but for its tagged fields. The
// methods are not used for a struct that embeds a type that has them.
package state

import (
	"encoding/binary"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// An Error says why a value cannot be a state. Where a function has no error
// to return, it panics with one.
type Error string

func (e Error) Error() string { return string(e) }

// Clone returns a deep copy of *v.
func Clone[T any](v *T) *T {
	c, pl := borrow(v)
	clone := new(T)
	c.load(pl, unsafe.Pointer(clone), 1, unsafe.Pointer(v), 1, c.words)
	cloners.Put(c)
	return clone
}

// Equal reports whether *a and *b are the same state.
func Equal[T any](a, b *T) bool {
	c, pl := borrow(a)
	n := len(c.words)
	c.words = c.save(pl, unsafe.Pointer(b), 1, c.words)
	equal := slices.Equal(c.words[:n], c.words[n:])
	cloners.Put(c)
	return equal
}

// Key returns a short string that is the same exactly for equal states. It
// means nothing to another process.
func Key[T any](v *T) string {
	c, _ := borrow(v)
	key := string(Pack(nil, c.words))
	cloners.Put(c)
	return key
}

var cloners = sync.Pool{New: func() any { return &coder{cloning: true} }}

// borrow returns a coder whose words are those of *v.
func borrow[T any](v *T) (*coder, *plan) {
	c := cloners.Get().(*coder)
	pl := c.plan(reflect.TypeFor[T]())
	c.words = c.save(pl, unsafe.Pointer(v), 1, c.words[:0])
	return c, pl
}

// A Codec turns one variable into words and back, without allocating. It is
// for one goroutine.
type Codec[T any] struct {
	coder
	root       *plan
	v, initial *T
	loaded     []uint64
	snapshot   []byte
}

// NewCodec takes over the variable v, whose present value is the initial state.
func NewCodec[T any](v *T) (c *Codec[T], err error) {
	defer func() {
		if p := recover(); p != nil {
			bad, ok := p.(Error)
			if err = bad; !ok {
				panic(p)
			}
		}
	}()
	c = &Codec[T]{v: v, initial: Clone(v)}
	c.root = c.plan(reflect.TypeFor[T]())
	return c, nil
}

// Flat reports whether the words of a value are its very memory, as they are
// for a T of numbers with no padding.
func (c *Codec[T]) Flat() bool {
	return c.root.dense && c.root.size > 0 && binary.NativeEndian.Uint16([]byte{1, 0}) == 1
}

// Append appends the words of *v, which are the same exactly for equal states.
func (c *Codec[T]) Append(words []uint64, v *T) []uint64 {
	if pl := c.root; pl.dense {
		return appendBytes(words, unsafe.Pointer(v), pl.size)
	}
	c.depth, c.learning = 0, v == c.v && c.loaded != nil
	return c.save(c.root, unsafe.Pointer(v), 1, words)
}

// Load sets the variable to the state that words encode. All that it points to
// is then the codec's memory, valid until the next Load. Words must not change
// while Undo may be called.
func (c *Codec[T]) Load(words []uint64) {
	if c.loaded = words; c.cramped {
		c.widen()
	}
	c.reload()
}

// reload puts everything where it was before, since a step may point there.
func (c *Codec[T]) reload() {
	words := c.loaded
	if c.root.dense {
		readBytes(words, unsafe.Pointer(c.v), c.root.size)
		return
	}
	for c.grew = true; c.grew; {
		c.recycle()
		clear(bytesAt(unsafe.Pointer(c.v), c.root.size))
		c.load(c.root, unsafe.Pointer(c.v), 1, unsafe.Pointer(c.initial), 1, words)
	}
	c.snapshot = append(c.snapshot[:0], bytesAt(unsafe.Pointer(c.v), c.root.size)...)
	for _, pl := range c.pooled {
		c.snapshot = append(c.snapshot, bytesAt(pl.pool, pl.used)...)
	}
}

// Undo sets the variable to the state last loaded, faster than Load would.
//
// It copies pointers behind the collector's back. That is safe because each of
// them points to what the codec keeps alive anyway: a pool, an interned string
// or a field of the initial state.
func (c *Codec[T]) Undo() {
	if c.opaque || c.root.dense {
		c.reload()
		return
	}
	rest := c.snapshot[copy(bytesAt(unsafe.Pointer(c.v), c.root.size), c.snapshot):]
	for _, pl := range c.pooled {
		rest = rest[copy(bytesAt(pl.pool, pl.used), rest):]
	}
}
