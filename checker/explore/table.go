package explore

import (
	"bytes"
	"unsafe"
)

const (
	segmentBits = 14
	segmentSize = 1 << segmentBits
)

// A table is a set of fingerprints, with open addressing inside segments. It
// doubles by splitting every segment, so it never holds an old copy of itself.
// A slot is named by its segment's index followed by its own.
type table struct {
	prints  []*[segmentSize]uint64
	numbers []*[segmentSize]uint32 // of the states, if they are needed
	keys    *store                 // the states themselves, in an exact search
	touched uint64
}

func newTable(exact, numbered bool) table {
	t := table{prints: segments[uint64](nil, 1)}
	if exact {
		t.keys = new(store)
	}
	if exact || numbered {
		t.numbers = segments[uint32](nil, 1)
	}
	return t
}

func segments[T any](all []*[segmentSize]T, more int) []*[segmentSize]T {
	block := make([][segmentSize]T, more)
	useHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&block[0])), more*int(unsafe.Sizeof(block[0]))))
	for i := range block {
		all = append(all, &block[i])
	}
	return all
}

func (t *table) slotBytes() int64 { return int64(8*len(t.prints)+4*len(t.numbers)) * segmentSize }
func (t *table) bytes() int64     { return t.slotBytes() + t.keys.bytes() }

func crowded(states, segments int) bool { return states > segments*(segmentSize/4*3) }

// growth is the number of bytes that reserve would add.
func (t *table) growth(states int) int64 {
	times := 1
	for crowded(states, times*len(t.prints)) {
		times *= 2
	}
	return int64(times-1) * t.slotBytes()
}

// reserve makes room for a number of states in all.
func (t *table) reserve(states int) {
	for crowded(states, len(t.prints)) {
		t.double()
	}
}

func (t *table) double() {
	n := len(t.prints)
	t.prints = segments(t.prints, n)
	prints, numbers := new([segmentSize]uint64), new([segmentSize]uint32)
	if t.numbers != nil {
		t.numbers = segments(t.numbers, n)
	}
	for i := range n {
		*prints, *t.prints[i] = *t.prints[i], [segmentSize]uint64{}
		if t.numbers != nil {
			*numbers = *t.numbers[i]
		}
		for j, p := range prints {
			if p == 0 {
				continue
			}
			if slot, _ := t.add(p); t.numbers != nil {
				t.setNumber(slot, numbers[j])
			}
		}
	}
}

func (t *table) segment(print uint64) uint64 { return print >> segmentBits & uint64(len(t.prints)-1) }

// prefetch reads the slots of many fingerprints at once, so that the cache
// misses overlap.
func (t *table) prefetch(prints []uint64) {
	var sum uint64
	for _, p := range prints {
		sum += t.prints[t.segment(p)][p%segmentSize]
	}
	t.touched = sum
}

// add finds the fingerprint's slot, and reports whether it had none before.
func (t *table) add(print uint64) (slot uint64, fresh bool) {
	s := t.segment(print)
	segment := t.prints[s]
	for i := print % segmentSize; ; i = (i + 1) % segmentSize {
		if p := segment[i]; p == print || p == 0 {
			segment[i] = print
			return s<<segmentBits | i, p == 0
		}
	}
}

// addExactly gives a state whose fingerprint is taken another one.
func (t *table) addExactly(print uint64, key []byte) (slot uint64, fresh bool) {
	for ; ; print = max(print+0x9e3779b97f4a7c15, 1) {
		if slot, fresh = t.add(print); fresh {
			t.keys.add(key)
			return slot, true
		}
		// No packed state is the beginning of another.
		if bytes.HasPrefix(t.keys.from(int(t.number(slot))), key) {
			return slot, false
		}
	}
}

func (t *table) number(slot uint64) uint32 { return t.numbers[slot>>segmentBits][slot%segmentSize] }

func (t *table) setNumber(slot uint64, n uint32) { t.numbers[slot>>segmentBits][slot%segmentSize] = n }
