package model

import "math"

// A Trail is the state of the built-in models. It depends on every event so
// far and on their order, so no wrong history can reach the right state. It is
// their random generator too, which is therefore rolled back with the rest.
type Trail struct {
	Hash   uint64
	Events int32
}

func (t Trail) after(m Message) Trail {
	return Trail{Mix(t.Hash, math.Float64bits(float64(m.Time)), uint64(m.Key()), uint64(m.Data)), t.Events + 1}
}

// draw gives a random number from 0 to n-1.
func (t *Trail) draw(n int) int {
	t.Hash = Mix(t.Hash)
	return int(t.Hash % uint64(n))
}

// Mix hashes words in order, with the finaliser of SplitMix64. Feeding it its
// own result makes a random generator that fits in a model's state.
func Mix(words ...uint64) uint64 {
	var h uint64
	for _, w := range words {
		h += w + 0x9e3779b97f4a7c15
		h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
		h = (h ^ h>>27) * 0x94d049bb133111eb
		h ^= h >> 31
	}
	return h
}
