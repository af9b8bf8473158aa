package explore

import "unsafe"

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
