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

// A renaming is a list of swaps.
type renaming [][2]int

func (y *Symmetry[S]) rename(s *S, r renaming) {
	for _, pair := range r {
		y.Swap(s, pair[0], pair[1])
	}
}

// normalise renames the worker's state to the one that stands for its class.
func (w *worker[S, A]) normalise() {
	y := w.Symmetry
	if w.swaps = w.swaps[:0]; y.Compare == nil {
		w.least, w.tried = w.codec.Append(w.least[:0], w.s), w.tried[:0]
		w.permute(y.Groups, 0)
		y.rename(w.s, w.swaps)
		return
	}
	for _, g := range y.Groups {
		for i := 1; i < len(g); i++ {
			for j := i; j > 0 && y.Compare(w.s, g[j-1], g[j]) > 0; j-- {
				y.Swap(w.s, g[j-1], g[j])
				w.swaps = append(w.swaps, [2]int{g[j-1], g[j]})
			}
		}
	}
}

// permute finds the swaps that give the least words, of all orders of the
// groups, in the first of which the processes before from are fixed.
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
		w.tried = append(w.tried, [2]int{g[from], other})
		if w.other = w.codec.Append(w.other[:0], w.s); slices.Compare(w.other, w.least) < 0 {
			w.least, w.other, w.swaps = w.other, w.least, append(w.swaps[:0], w.tried...)
		}
		w.permute(groups, from+1)
		w.tried = w.tried[:len(w.tried)-1]
		w.Symmetry.Swap(w.s, g[from], other)
	}
}

// unrename turns a path of the search, which renames the processes before
// every step, into that of a real run, in which they keep their names.
func (a *auditor[S, A]) unrename(path []int) ([]int, error) {
	if a.Symmetry == nil {
		return path, nil
	}
	var all renaming // from the real state to the search's
	run, searched := a.initial, a.initial
	a.taken, a.path = nil, nil
	for _, i := range path {
		a.codec.Load(searched)
		a.normalise()
		all = append(all, a.swaps...)
		a.codec.Load(a.codec.Append(nil, a.s))
		_, steps := a.look(a.s)
		if i >= len(steps) {
			return nil, a.diverged()
		}
		failed := a.try(a.s, steps[i])
		searched = a.codec.Append(nil, a.s)

		a.codec.Load(run)
		_, steps = a.look(a.s)
		i = slices.IndexFunc(steps, func(step A) bool {
			a.codec.Undo()
			if how := a.try(a.s, step); how != "" || failed != "" {
				return how == failed
			}
			run = a.codec.Append(nil, a.s)
			a.Symmetry.rename(a.s, all)
			return slices.Equal(a.codec.Append(a.other[:0], a.s), searched)
		})
		if i < 0 {
			return nil, a.asymmetric("its processes")
		}
		a.taken, a.path = append(a.taken, steps[i]), append(a.path, i)
	}
	return a.path, nil
}

func (a *auditor[S, A]) asymmetric(processes string) error {
	return a.errorf("it is not symmetric: " + processes + " behave differently when swapped (is a tie broken by process number, or does Swap miss a mention of them?)")
}
