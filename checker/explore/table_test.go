package explore

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/warpcheck/warpcheck/checker/explore/state"
)

func TestAnExactTableTellsApartStatesWithOneFingerprint(t *testing.T) {
	table := newTable(true, false)
	var b batch
	b.reset(0)
	for _, word := range []uint64{1, 2, 1, 3, 2, 3} {
		b.hashes, b.keys.items = append(b.hashes, 42), state.Pack(b.keys.items, []uint64{word})
		b.keys.close()
	}
	if table.identify(&b, 0); !slices.Equal(b.numbers, []uint32{0, 1, 0, 2, 1, 2}) {
		t.Errorf("got %v", b.numbers)
	}
}

// The reported chance of a collision takes fingerprints to be random. Each half
// of them must then collide as often as 32 random bits do, on states as regular
// as real ones.
func TestFingerprintsCollideByChanceAlone(t *testing.T) {
	const n = 1 << 19 // so 32 collisions are expected
	for name, word := range map[string]func(uint64) uint64{
		"integers": func(v uint64) uint64 { return v },
		"floats":   func(v uint64) uint64 { return math.Float64bits(float64(v)) },
	} {
		var h hasher
		var halves [2][]uint32
		for i := range uint64(n) {
			hash := h.fingerprint([]uint64{word(i & 7), word(i >> 3 & 7), word(i >> 6 & 7), word(i >> 9 & 7), word(i >> 12 & 7), word(i >> 15 & 3), word(i >> 17)})
			halves[0], halves[1] = append(halves[0], uint32(hash)), append(halves[1], uint32(hash>>32))
		}
		for _, half := range halves {
			slices.Sort(half)
			if collisions := n - len(slices.Compact(half)); collisions < 12 || collisions > 60 {
				t.Errorf("%s: %d collisions", name, collisions)
			}
		}
	}
}

func TestATableIsASetHoweverAlikeItsFingerprints(t *testing.T) {
	table, numbers, random := newTable(false, true), map[uint64]uint32{}, rand.New(rand.NewPCG(1, 1))
	for range 40 {
		var b batch
		for range 2000 { // with two low bytes, and some that differ in one other byte
			hash := random.Uint64N(40_000)*0x9e3779b97f4a7c15<<8 | 1 + random.Uint64N(2)
			b.hashes = append(b.hashes, hash, hash^1<<(8+random.IntN(56)))
		}
		table.reserve(len(numbers)+len(b.hashes), 2)
		table.identify(&b, uint32(len(numbers)))
		for i, hash := range b.hashes {
			if _, old := numbers[hash]; !old {
				numbers[hash] = uint32(len(numbers))
			}
			if b.numbers[i] != numbers[hash] {
				t.Fatalf("%x is number %d, want %d", hash, b.numbers[i], numbers[hash])
			}
		}
	}
	if len(table.hashes) < 8 {
		t.Error("the table hardly grew")
	}
}
