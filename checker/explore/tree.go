package explore

import (
	"encoding/binary"
	"slices"
	"sort"
)

// A tree remembers how each state was first reached, in two bytes a state.
// States and transitions are both numbered in the order of their parents.
type tree struct {
	firsts ladder // each state's first transition
	births ladder // the transition that found each state but the initial one
}

func (t *tree) bytes() int64 { return t.firsts.size + t.births.size }

// path gives the indices of the steps from the initial state to a state.
func (t *tree) path(state int) []int {
	var steps []int
	for state > 0 {
		birth := t.births.at(state - 1)
		state = t.firsts.upTo(birth) - 1
		steps = append(steps, int(birth-t.firsts.at(state)))
	}
	slices.Reverse(steps)
	return steps
}

// A ladder is numbers that never fall, kept as the gaps between them.
type ladder struct {
	blocks []block
	gaps   []byte // of the last block, while it is being written
	len    int
	top    int64
	size   int64
}

const blockSize = 256

type block struct {
	base int64 // the number before its first
	gaps []byte
}

// extend adds base plus each of the offsets.
func (l *ladder) extend(base int64, offsets []int32) {
	for len(offsets) > 0 {
		if l.len%blockSize == 0 {
			if l.len > 0 {
				l.blocks[len(l.blocks)-1].gaps = slices.Clone(l.gaps)
			}
			l.size += int64(len(l.gaps)) + 32
			l.blocks, l.gaps = append(l.blocks, block{base: l.top}), l.gaps[:0]
		}
		n, gaps, last := min(len(offsets), blockSize-l.len%blockSize), l.gaps, l.top-base
		for _, offset := range offsets[:n] {
			gaps, last = binary.AppendUvarint(gaps, uint64(int64(offset)-last)), int64(offset)
		}
		l.gaps, l.top, l.len, offsets = gaps, base+last, l.len+n, offsets[n:]
	}
}

// climb goes through a block for as long as the index and the number please more, and gives the last such.
func (l *ladder) climb(block int, more func(index int, number int64) bool) (index int, number int64) {
	gaps := l.blocks[block].gaps
	if block == len(l.blocks)-1 {
		gaps = l.gaps
	}
	for index, number = block*blockSize-1, l.blocks[block].base; len(gaps) > 0; {
		gap, n := binary.Uvarint(gaps)
		if !more(index+1, number+int64(gap)) {
			break
		}
		index, number, gaps = index+1, number+int64(gap), gaps[n:]
	}
	return index, number
}

func (l *ladder) at(i int) int64 {
	_, number := l.climb(i/blockSize, func(index int, _ int64) bool { return index <= i })
	return number
}

// upTo counts the numbers that are at most limit.
func (l *ladder) upTo(limit int64) int {
	block := sort.Search(len(l.blocks), func(i int) bool { return l.blocks[i].base > limit }) - 1
	index, _ := l.climb(block, func(_ int, number int64) bool { return number <= limit })
	return index + 1
}
