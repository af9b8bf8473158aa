package explore

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

const bucketSize = 8

// A bucket is a cache line of fingerprints, filled in order. Its first word
// holds their low bytes, which are never 0, so that one comparison finds the
// slot to look at. Their other seven bytes fill the line from its end.
type bucket [8 * bucketSize]byte

// word is the slot's seven bytes and the one below. That belongs to the next
// slot, or for the last slot is its own low byte.
func (b *bucket) word(slot uint) []byte {
	return (*[8]byte)(unsafe.Add(unsafe.Pointer(b), 56-7*(slot%bucketSize)))[:]
}

// at gives the fingerprint in a slot, whose low byte is 0 if there is none.
func (b *bucket) at(slot uint) uint64 {
	return binary.LittleEndian.Uint64(b.word(slot))&^0xff | uint64(b[slot%bucketSize])
}

// put fills the first empty slot.
func (b *bucket) put(slot uint, hash uint64) {
	binary.LittleEndian.PutUint64(b.word(slot), hash)
	b[slot%bucketSize] = byte(hash)
}

func (b *bucket) len() uint { return b.candidate(0) }

// candidate is the first slot that is empty or has the fingerprint's low byte, or else bucketSize.
func (b *bucket) candidate(hash uint64) uint {
	const ones = 0x0101010101010101
	low := binary.LittleEndian.Uint64(b[:])
	other := low ^ hash&0xff*ones
	return uint(bits.TrailingZeros64(((low-ones)&^low|(other-ones)&^other)&(0x80*ones))) / 8
}
