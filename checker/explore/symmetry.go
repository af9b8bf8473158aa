package explore

import (
	"errors"
	"fmt"
	"slices"
)

// A Symmetry says that processes can be renamed: a renamed state has the
// renamed steps, and every function of the model judges it alike. Then only
// one state of each class is explored. A model that breaks ties by process
// number is not symmetric.
type Symmetry[S any] struct {
	// Groups list the numbers of interchangeable processes.
	Groups [][]int
	// Swap exchanges two processes of a group, and every mention of them.
	Swap func(s *S, i, j int)
	// Compare, if given, orders the processes of a group by their states, and a
	// class is recognised by sorting them. Otherwise every permutation is tried.
	// A Compare that overlooks differences costs states, never the verdict.
	Compare func(s *S, i, j int) int
}

func (y *Symmetry[S]) validate() error {
	if y == nil {
		return nil
	}
	if y.Swap == nil {
		return errors.New("its Symmetry needs Swap")
	}
	all := slices.Concat(y.Groups...)
	if slices.Sort(all); len(slices.Compact(slices.Clone(all))) < len(all) {
		return fmt.Errorf("its Symmetry names a process twice in %v", y.Groups)
	}
	return nil
}

// representative renames the worker's state, whose words are given, and
// returns the words that stand for its class.
func (w *worker[S, A]) representative(words []uint64) []uint64 {
	y := w.Symmetry
	if y.Compare == nil {
		w.least = append(w.least[:0], words...)
		w.permute(y.Groups, 0)
		return w.least
	}
	moved := false
	for _, g := range y.Groups {
		for i := 1; i < len(g); i++ {
			for j := i; j > 0 && y.Compare(w.s, g[j-1], g[j]) > 0; j-- {
				y.Swap(w.s, g[j-1], g[j])
				moved = true
			}
		}
	}
	if !moved {
		return words
	}
	w.least = w.codec.Append(w.least[:0], w.s)
	return w.least
}

// permute keeps the least words of all orders of the groups, in the first of
// which the processes before from are fixed.
func (w *worker[S, A]) permute(groups [][]int, from int) {
	if len(groups) == 0 {
		return
	}
	g := groups[0]
	if from >= len(g)-1 {
		w.permute(groups[1:], 0)
		return
	}
	w.permute(groups, from+1)
	for _, other := range g[from+1:] {
		w.Symmetry.Swap(w.s, g[from], other)
		if w.other = w.codec.Append(w.other[:0], w.s); slices.Compare(w.other, w.least) < 0 {
			w.least, w.other = w.other, w.least
		}
		w.permute(groups, from+1)
		w.Symmetry.Swap(w.s, g[from], other)
	}
}
