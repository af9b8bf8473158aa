package explore

import (
	"encoding/binary"
	"slices"
	"sort"
	"unsafe"
)

const chunkSize = 1 << 12

// A column is a list that grows without being copied.
type column[T any] struct {
	chunks []*[chunkSize]T
	len    int
}

func (c *column[T]) at(i int) T { return c.chunks[i/chunkSize][i%chunkSize] }

func (c *column[T]) add(v T) {
	if c.len%chunkSize == 0 {
		c.chunks = append(c.chunks, new([chunkSize]T))
	}
	c.chunks[c.len/chunkSize][c.len%chunkSize] = v
	c.len++
}

func (c *column[T]) bytes() int64 {
	return int64(len(c.chunks)) * int64(unsafe.Sizeof(*c.chunks[0]))
}

// A store is a list of packed states.
type store struct {
	slabs  [][]byte
	places column[[2]uint32] // slab and offset
	size   int64
}

func (s *store) add(key []byte) {
	last := len(s.slabs) - 1
	if last < 0 || cap(s.slabs[last])-len(s.slabs[last]) < len(key) {
		s.slabs = append(s.slabs, make([]byte, 0, max(1<<16, 16*len(key))))
		last++
		s.size += int64(cap(s.slabs[last]))
	}
	s.places.add([2]uint32{uint32(last), uint32(len(s.slabs[last]))})
	s.slabs[last] = append(s.slabs[last], key...)
}

// from returns a state and whatever follows it.
func (s *store) from(i int) []byte {
	place := s.places.at(i)
	return s.slabs[place[0]][place[1]:]
}

func (s *store) bytes() int64 {
	if s == nil {
		return 0
	}
	return s.size + s.places.bytes()
}

// A tree remembers how each state was first reached, in two bytes a state.
// States are numbered in the order of their parents, so it is enough to write
// for each parent a 0, and then for each new child the index of its step plus 1.
type tree struct {
	blocks  []block
	last    []byte // of the last block, while it is being written
	parents int
	size    int64
}

const blockParents = 256

type block struct {
	firstChild int
	data       []byte
}

// open begins the next parent, whose first new child would have the given number.
func (t *tree) open(child int) {
	if t.parents%blockParents == 0 {
		if t.parents > 0 {
			t.blocks[len(t.blocks)-1].data = slices.Clone(t.last)
		}
		t.size += int64(len(t.last))
		t.blocks, t.last = append(t.blocks, block{firstChild: child}), t.last[:0]
	}
	t.parents++
	t.last = append(t.last, 0)
}

func (t *tree) add(step int) { t.last = binary.AppendUvarint(t.last, uint64(step+1)) }

func (t *tree) bytes() int64 { return t.size }

// path gives the indices of the steps from the initial state to a state.
func (t *tree) path(state int) []int {
	var steps []int
	for state > 0 {
		var step int
		state, step = t.parent(state)
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return steps
}

func (t *tree) parent(state int) (parent, step int) {
	i := sort.Search(len(t.blocks), func(i int) bool { return t.blocks[i].firstChild > state }) - 1
	data := t.blocks[i].data
	if i == len(t.blocks)-1 {
		data = t.last
	}
	parent = i*blockParents - 1
	for child := t.blocks[i].firstChild; ; {
		code, n := binary.Uvarint(data)
		switch data = data[n:]; {
		case code == 0:
			parent++
		case child == state:
			return parent, int(code - 1)
		default:
			child++
		}
	}
}
