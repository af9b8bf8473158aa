package explore

import (
	"math/bits"
	"math/rand/v2"
)

// A hasher fingerprints words by NH, the hash of UMAC: a sum of products of
// words offset by random keys, in which any two states of one length collide
// for one key in 2^64. The keys are the same on every run.
type hasher struct{ keys []uint64 }

// fingerprint is never 0, which marks an empty slot.
func (h *hasher) fingerprint(words []uint64) uint64 {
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
	return max(fold(fold(high^0x9e3779b97f4a7c15, low^0xbb67ae8584caa73b), 0x3c6ef372fe94f82b), 1)
}

func (h *hasher) extend(words int) {
	h.keys = make([]uint64, 2*words+2)
	source := rand.NewPCG(1, 1)
	for i := range h.keys {
		h.keys[i] = source.Uint64()
	}
}

func fold(x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	return high ^ low
}
