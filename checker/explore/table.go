package explore

import (
	"bytes"
	"math/bits"
	"sync"
	"unsafe"
)

const (
	segmentBits = 14
	segmentSize = 1 << segmentBits
	bucketSize  = 8  // fingerprints in a cache line
	foresight   = 16 // look-ups in the time of a miss in the cache
)

// A table is a set of fingerprints. Each belongs in one bucket of one segment,
// or if that is full in the next. The table doubles by splitting every segment,
// so it never holds an old copy of itself. A slot is named by its segment's
// index followed by its own.
type table struct {
	hashes  directory
	numbers []*[segmentSize]uint32 // of the states, if they are needed
	keys    *store                 // the states themselves, in an exact search
}

type directory []*[segmentSize]uint64

func (d directory) home(hash uint64) (segment, slot uint64) {
	return hash >> segmentBits & uint64(len(d)-1), hash % segmentSize &^ (bucketSize - 1)
}

// at avoids indexing, whose check for nil would read another cache line.
func (d directory) at(segment, slot uint64) *[bucketSize]uint64 {
	return (*[bucketSize]uint64)(unsafe.Add(unsafe.Pointer(d[segment]), 8*slot))
}

func (d directory) bucket(hash uint64) *[bucketSize]uint64 { return d.at(d.home(hash)) }

// overflow is the next bucket if the fingerprint's own is full.
func (d directory) overflow(hash uint64) *[bucketSize]uint64 {
	segment, slot := d.home(hash)
	return d.at(segment, (slot+bucketSize*uint64(one(d.at(segment, slot)[bucketSize-1] != 0)))%segmentSize)
}

func newTable(exact, numbered bool) table {
	t := table{hashes: segments[uint64](nil, 1)}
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

func (t *table) slotBytes() int64 { return int64(8*len(t.hashes)+4*len(t.numbers)) * segmentSize }
func (t *table) bytes() int64     { return t.slotBytes() + t.keys.bytes() }

func crowded(states, segments int) bool { return states > segments*(segmentSize/4*3) }

// growth is the number of bytes that reserve would add.
func (t *table) growth(states int) int64 {
	times := 1
	for crowded(states, times*len(t.hashes)) {
		times *= 2
	}
	return int64(times-1) * t.slotBytes()
}

// reserve makes room for a number of states in all. The workers can do
// nothing else meanwhile, so as many goroutines share the splitting.
func (t *table) reserve(states, workers int) {
	for crowded(states, len(t.hashes)) {
		n := len(t.hashes)
		if t.hashes = segments(t.hashes, n); t.numbers != nil {
			t.numbers = segments(t.numbers, n)
		}
		var wg sync.WaitGroup
		for w := range min(workers, n) {
			wg.Go(func() { t.split(w*n/min(workers, n), (w+1)*n/min(workers, n)) })
		}
		wg.Wait()
	}
}

// split shares out each of a range of segments between itself and its new twin.
func (t *table) split(from, to int) {
	hashes, numbers := new([segmentSize]uint64), new([segmentSize]uint32)
	for i := from; i < to; i++ {
		count := 0
		for j, p := range t.hashes[i] {
			if hashes[count] = p; t.numbers != nil {
				numbers[count] = t.numbers[i][j]
			}
			count += one(p != 0)
		}
		clear(t.hashes[i][:])
		// The twin is zero already, but writing it in order brings it into the
		// cache, and costs one page fault where reading it first would cost two.
		clear(unsafe.Slice((*uint64)(unsafe.Pointer(t.hashes[i+len(t.hashes)/2])), segmentSize))
		var filled [2][segmentSize / bucketSize]uint8
		for j, p := range hashes[:count] {
			segment, slot := t.hashes.home(p)
			filled := &filled[one(segment != uint64(i))]
			for filled[slot/bucketSize] == bucketSize {
				slot = (slot + bucketSize) % segmentSize
			}
			slot += uint64(filled[slot/bucketSize])
			filled[slot/bucketSize]++
			if t.hashes.at(segment, slot&^(bucketSize-1))[slot%bucketSize] = p; t.numbers != nil {
				t.numbers[segment][slot] = numbers[j]
			}
		}
	}
}

// foresee prefetches for the fingerprints that come some way after the i-th.
func (t *table) foresee(hashes []uint64, i int) {
	if j := i + 2*foresight; j < len(hashes) {
		prefetch(t.hashes.bucket(hashes[j]))
	}
	if j := i + foresight; uint(j) < uint(len(hashes)) {
		prefetch(t.hashes.overflow(hashes[j]))
	}
}

// keepNew adds the fingerprints, and returns the indices of those that were not there.
func (t *table) keepNew(hashes []uint64, indices []int32) []int32 {
	n := 0
	for i := -2 * foresight; i < len(hashes); i++ {
		if t.foresee(hashes, i); i >= 0 {
			_, fresh := t.add(hashes[i])
			indices[n] = indices[i]
			n += one(fresh)
		}
	}
	return indices[:n]
}

// identify adds the batch's successors and numbers them, the new ones from next on.
func (t *table) identify(b *batch, next uint32) {
	b.indices = b.indices[:0]
	for i := -2 * foresight; i < len(b.hashes); i++ {
		if t.foresee(b.hashes, i); i < 0 {
			continue
		}
		var slot uint64
		var fresh bool
		if t.keys != nil {
			slot, fresh = t.addExactly(b.hashes[i], b.keys.at(i))
		} else {
			slot, fresh = t.add(b.hashes[i])
		}
		if fresh {
			*t.number(slot), b.indices = next, append(b.indices, int32(i))
			next++
		}
		b.numbers = append(b.numbers, *t.number(slot))
	}
}

// one turns a condition into a number, which costs no branch.
func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// add finds the fingerprint's slot, and reports whether it had none before.
func (t *table) add(hash uint64) (slot uint64, fresh bool) {
	segment, slot := t.hashes.home(hash)
	for ; ; slot = (slot + bucketSize) % segmentSize {
		b := t.hashes.at(segment, slot)
		// A bucket fills from its start, and these bits cost no branches.
		at := uint64(bits.TrailingZeros(uint(stops(b[0], hash) | stops(b[1], hash)<<1 | stops(b[2], hash)<<2 | stops(b[3], hash)<<3 |
			stops(b[4], hash)<<4 | stops(b[5], hash)<<5 | stops(b[6], hash)<<6 | stops(b[7], hash)<<7)))
		if at < bucketSize {
			fresh, b[at] = b[at] == 0, hash
			return segment<<segmentBits | (slot + at), fresh
		}
	}
}

// stops is 1 if a slot ends the search for a fingerprint: it holds it, or nothing.
func stops(p, hash uint64) int { return one(min(p, p^hash) == 0) }

// addExactly gives a state whose fingerprint is taken another one.
func (t *table) addExactly(hash uint64, key []byte) (slot uint64, fresh bool) {
	for ; ; hash = max(hash+0x9e3779b97f4a7c15, 1) {
		if slot, fresh = t.add(hash); fresh {
			t.keys.add(key)
			return slot, true
		}
		// No packed state is the beginning of another.
		if bytes.HasPrefix(t.keys.from(int(*t.number(slot))), key) {
			return slot, false
		}
	}
}

func (t *table) number(slot uint64) *uint32 { return &t.numbers[slot>>segmentBits][slot%segmentSize] }
