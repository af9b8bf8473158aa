package explore

import (
	"bytes"
	"encoding/binary"
	"sync"
	"unsafe"
)

const (
	segmentBits = 11
	segmentSize = 1 << segmentBits // in buckets
	slots       = segmentSize * bucketSize
	burst       = 8
	foresight   = 4 * burst // look-ups in the time of a miss in the cache
)

// A table is a set of fingerprints. Each belongs in one bucket of one segment,
// or if that is full in the next. The table doubles by splitting every segment,
// so it never holds an old copy of itself. Buckets and slots are numbered
// through all the segments.
type table struct {
	hashes  directory
	numbers []*[slots]uint32 // of the states, if they are needed
	keys    *store           // the states themselves, in an exact search
}

type directory []*[segmentSize]bucket

// home numbers the fingerprint's own bucket among all.
func (d directory) home(hash uint64) uint { return uint(hash>>8) & uint(len(d)*segmentSize-1) }

// at avoids indexing, whose check for nil would read another cache line.
func (d directory) at(i uint) *bucket {
	return (*bucket)(unsafe.Add(unsafe.Pointer(d[i/segmentSize]), i%segmentSize*uint(len(bucket{}))))
}

// after gives the next bucket in the same segment.
func after(i uint) uint { return i&^(segmentSize-1) | (i+1)%segmentSize }

func newTable(exact, numbered bool) table {
	t := table{hashes: segments[[segmentSize]bucket](nil, 1)}
	if exact {
		t.keys = new(store)
	}
	if exact || numbered {
		t.numbers = segments[[slots]uint32](nil, 1)
	}
	return t
}

func segments[T any](all []*T, more int) []*T {
	block := make([]T, more)
	useHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&block[0])), more*int(unsafe.Sizeof(block[0]))))
	for i := range block {
		all = append(all, &block[i])
	}
	return all
}

func (t *table) slotBytes() int64 { return int64(8*len(t.hashes)+4*len(t.numbers)) * slots }
func (t *table) bytes() int64     { return t.slotBytes() + t.keys.bytes() }

func crowded(states, segments int) bool { return states > segments*(slots/4*3) }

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
	d, hashes, numbers := t.hashes, new([slots]uint64), new([slots]uint32)
	for i := from; i < to; i++ {
		count, segment := uint(0), d[i]
		for j := range segment {
			b, n := &segment[j], count
			for slot := range uint(bucketSize) {
				hashes[(n+slot)%slots] = b.at(slot)
			}
			if count += b.len(); t.numbers != nil {
				copy(numbers[n:], t.numbers[i][j*bucketSize:][:bucketSize])
			}
		}
		clear(segment[:])
		// The twin is zero already, but writing it in order brings it into the
		// cache, and costs one page fault where reading it first would cost two.
		clear(unsafe.Slice(d.at(uint(i+len(d)/2)*segmentSize), segmentSize))
		var filled [2][segmentSize]uint8
		for j, hash := range hashes[:count] {
			at := d.home(hash)
			filled := &filled[one(at/segmentSize != uint(i))]
			for filled[at%segmentSize] == bucketSize {
				at = after(at)
			}
			slot := uint(filled[at%segmentSize])
			filled[at%segmentSize]++
			if d.at(at).put(slot, hash); t.numbers != nil {
				*t.number(at*bucketSize + slot) = numbers[j]
			}
		}
	}
}

// foresee prefetches for the fingerprints that come some way after the i-th. It
// does so in bursts, since only then do the misses in the TLB overlap.
func (t *table) foresee(hashes []uint64, i int) {
	var buckets [burst]*bucket
	d, ahead := t.hashes, hashes[min(i+foresight, len(hashes)):min(i+foresight+burst, len(hashes))]
	for j, hash := range ahead {
		buckets[j] = d.at(d.home(hash))
	}
	prefetch(buckets[:len(ahead)])
}

// keepNew adds the batch's fingerprints, and keeps the indices of those that were not there.
func (t *table) keepNew(b *batch) {
	n, hashes, indices := 0, b.hashes, b.indices
	for i := -foresight; i < len(hashes); i++ {
		if i%burst == 0 {
			t.foresee(hashes, i)
		}
		if i >= 0 {
			_, fresh := t.add(hashes[i])
			indices[n] = indices[i]
			n += one(fresh)
		}
	}
	b.indices = indices[:n]
}

// identify adds the batch's successors and numbers them, the new ones from next on.
func (t *table) identify(b *batch, next uint32) {
	b.indices = b.indices[:0]
	for i := -foresight; i < len(b.hashes); i++ {
		if i%burst == 0 {
			t.foresee(b.hashes, i)
		}
		if i < 0 {
			continue
		}
		var slot uint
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
func (t *table) add(hash uint64) (slot uint, fresh bool) {
	for at := t.hashes.home(hash); ; at = after(at) {
		b := t.hashes.at(at)
		for slot := b.candidate(hash); slot < bucketSize; slot++ {
			// Whether it is new cannot be predicted, so that takes no branch.
			word, low := binary.LittleEndian.Uint64(b.word(slot)), uint64(b[slot])
			if min(low, (word&^0xff|low)^hash) == 0 {
				if low == 0 {
					word = hash
				}
				binary.LittleEndian.PutUint64(b.word(slot), word)
				b[slot] = byte(hash)
				return at*bucketSize + slot, low == 0
			}
		}
	}
}

// addExactly gives a state whose fingerprint is taken another one.
func (t *table) addExactly(hash uint64, key []byte) (slot uint, fresh bool) {
	for ; ; hash += 0x9e3779b97f4a7d00 {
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

func (t *table) number(slot uint) *uint32 { return &t.numbers[slot/slots][slot%slots] }
