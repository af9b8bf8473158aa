package explore

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A hasher fingerprints words by NH, the hash of UMAC: a sum of products of
// words offset by random keys, in which any two states of one length collide
// for one key in 2^64. The keys are the same on every run.
type hasher struct {
	keys   []uint64
	recent *[1 << 14]uint64
}

// varying stands for states that are not flat.
type varying struct{}

// fingerprints gives one for each of the states, which are flat values of S or
// else varying. The low byte of none is 0, which marks an empty slot.
func fingerprints[S any](h *hasher, hashes []uint64, states *reel[uint64]) []uint64 {
	hashes = slices.Grow(hashes[:0], states.len)[:states.len]
	width := widthOf[S]()
	for k := range hashes {
		var words []uint64
		if width > 0 {
			words = states.items[k*width : k*width+width : k*width+width]
		} else {
			words = states.at(k)
		}
		if len(h.keys) <= len(words) {
			h.extend(len(words))
		}
		keys := h.keys[:len(words)+1]
		last := keys[len(words)]
		high, low := last, uint64(0) // which tells lengths apart
		if len(words)&1 != 0 {
			high, low = bits.Mul64(words[len(words)-1]+keys[len(words)-1], last)
		}
		for i := 1; i < len(words); i += 2 {
			h, l := bits.Mul64(words[i-1]+keys[i-1], words[i]+keys[i])
			low, l = bits.Add64(low, l, 0)
			high, _ = bits.Add64(high, h, l)
		}
		high, low = bits.Mul64(high^0x9e3779b97f4a7c15, low^0xbb67ae8584caa73b)
		hash := high ^ low
		hashes[k] = hash | uint64(one(byte(hash) == 0))
	}
	return hashes
}

func (h *hasher) fingerprint(words []uint64) uint64 {
	single := reel[uint64]{items: words, ends: []int32{0, int32(len(words))}, len: 1}
	return fingerprints[varying](h, nil, &single)[0]
}

// sift drops the fingerprints that this hasher has met lately, which are most
// of the old ones, and so spares the merge a miss in the cache for each. It
// gives the others with their indices.
func (h *hasher) sift(hashes []uint64, indices []int32) ([]uint64, []int32) {
	if h.recent == nil {
		h.recent = new([1 << 14]uint64)
	}
	n, recent := 0, h.recent
	indices = slices.Grow(indices[:0], len(hashes))[:len(hashes)]
	// Two passes, because in one each read of a slot waits to learn where the last write goes.
	for i, hash := range hashes {
		slot := &recent[hash%uint64(len(recent))]
		indices[i], *slot = int32(one(*slot != hash)), hash
	}
	for i, hash := range hashes {
		unmet := int(indices[i])
		hashes[n], indices[n] = hash, int32(i)
		n += unmet
	}
	return hashes[:n], indices[:n]
}

func (h *hasher) extend(words int) {
	h.keys = make([]uint64, 2*words+2)
	source := rand.NewPCG(1, 1)
	for i := range h.keys {
		h.keys[i] = source.Uint64()
	}
}
