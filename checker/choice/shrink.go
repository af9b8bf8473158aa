package choice

import "slices"

// A Tape is a Source that can be replayed: it plays Choices, then draws from
// More, or chooses 0 if More is nil, and appends what it drew.
type Tape struct {
	Choices []int
	More    Source
	used    int
}

// IntN implements Source.
func (t *Tape) IntN(n int) int {
	if t.used == len(t.Choices) {
		t.Choices = append(t.Choices, 0)
		if t.More != nil {
			t.Choices[t.used] = t.More.IntN(n)
		}
	}
	t.Choices[t.used] %= n
	t.used++
	return t.Choices[t.used-1]
}

// Shrink returns choices that still fail, of which none can be dropped or lowered.
func Shrink(choices []int, fails func(Source) bool) []int {
	best := choices
	try := func(c []int) bool {
		t := Tape{Choices: c}
		if !fails(&t) {
			return false
		}
		c = t.Choices[:t.used]
		if len(c) > len(best) || len(c) == len(best) && slices.Compare(c, best) >= 0 {
			return false
		}
		best = c
		return true
	}
	try(slices.Clone(best))
	for shrunk := true; shrunk; {
		shrunk = false
		// One generated item takes a few choices, so every short run is tried.
		for size := max(len(best)/2, 6); size > 0; size = max(size/2, min(size-1, 6)) {
			stride := 1
			if size > 6 {
				stride = size
			}
			for i := len(best) - size; i >= 0; i -= stride {
				if i+size <= len(best) && try(slices.Concat(best[:i], best[i+size:])) {
					shrunk = true
				}
			}
		}
		for i := range best {
			for v := 0; i < len(best) && v < best[i]; v += 1 + v/4 {
				lower := slices.Clone(best)
				lower[i] = v
				shrunk = try(lower) || shrunk
			}
		}
	}
	return best
}
