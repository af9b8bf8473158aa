// Package choice is where every random decision comes from. A generator that
// draws from a Source serves a seed, a fuzzer's bytes and rapid alike, and can
// be shrunk without knowing what it generates.
package choice

import "math/rand/v2"

// A Source makes choices. A generator puts its simplest option first, because
// shrinking moves every choice towards 0.
type Source interface {
	// IntN returns a number from 0 to n-1. n is positive.
	IntN(n int) int
}

// Seed returns a Source that makes the same choices for the same seed.
func Seed(seed uint64) Source { return rand.New(rand.NewPCG(seed, 0)) }

// Bytes returns a Source that reads its choices from data, and chooses 0 when
// they run out.
func Bytes(data []byte) Source { return (*byteSource)(&data) }

type byteSource []byte

func (b *byteSource) IntN(n int) int {
	v := 0
	for rest := n - 1; rest > 0 && len(*b) > 0; rest >>= 8 {
		v, *b = v<<8|int((*b)[0]), (*b)[1:]
	}
	return v % n
}

// Of picks one of the options.
func Of[T any](s Source, options ...T) T { return options[s.IntN(len(options))] }

// OneIn is true once in n times, and false when shrunk.
func OneIn(s Source, n int) bool { return s.IntN(n) == n-1 }
