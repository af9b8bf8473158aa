package explore

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"runtime/debug"

	"github.com/warpcheck/warpcheck/checker/explore/state"
)

// A batch is a page of states, and what a worker found out about them.
type batch struct {
	page  []byte
	ready bool
	err   error // the model cannot be checked
	nodes []node

	// One of each for every successor.
	prints  []uint64
	states  rows[uint64]
	keys    rows[byte] // only in an exact search
	classes []int8     // only for liveness
}

// A node is the judgement of one state.
type node struct {
	end        int    // of its successors in the batch
	met, goals uint64 // the Sometimes and the Eventually properties that hold
	covered    uint64
	cut        bool
	failure    *failure
}

type failure struct {
	kind  Failure
	err   error
	state int
	step  int // its index among the state's steps, or -1 if the state itself fails
}

// rows are slices that lie end to end.
type rows[T any] struct {
	data []T
	ends []int
}

func (r *rows[T]) reset()        { r.data, r.ends = r.data[:0], r.ends[:0] }
func (r *rows[T]) push(data []T) { r.data, r.ends = data, append(r.ends, len(data)) }

func (r *rows[T]) at(i int) []T {
	if i == 0 {
		return r.data[:r.ends[0]]
	}
	return r.data[r.ends[i-1]:r.ends[i]]
}

// A worker has one variable, in which it takes every step and undoes it.
type worker[S, A any] struct {
	*Model[S, A]
	exact bool
	s     *S
	codec *state.Codec[S]
	steps []A
	step  int // being taken, or -1

	parent, least, other []uint64
}

func newWorker[S, A any](m *Model[S, A], exact bool) (*worker[S, A], error) {
	w := &worker[S, A]{Model: m, exact: exact, s: m.Start()}
	if w.s == nil {
		return nil, errors.New("its Start returns nil")
	}
	var err error
	w.codec, err = state.NewCodec(w.s)
	return w, err
}

func (w *worker[S, A]) expand(ctx context.Context, b *batch) {
	b.nodes, b.prints, b.classes = b.nodes[:0], b.prints[:0], b.classes[:0]
	b.states.reset()
	b.keys.reset()
	for rest := b.page; len(rest) > 0 && b.err == nil && ctx.Err() == nil; {
		w.parent, rest = state.Unpack(w.parent, rest)
		b.nodes = append(b.nodes, node{})
		w.visit(b, &b.nodes[len(b.nodes)-1])
	}
}

// visit judges the parent and adds its successors to the batch.
func (w *worker[S, A]) visit(b *batch, n *node) {
	defer func() {
		n.end = len(b.prints)
		if p := recover(); p != nil {
			if bad, ok := p.(state.Error); ok {
				b.err = bad
			}
			n.failure = &failure{kind: Panic, err: panicked(p), step: w.step}
		}
	}()
	w.step = -1
	w.codec.Load(w.parent)
	if w.steps = w.judge(w.s, n, w.steps[:0]); n.failure != nil {
		return
	}
	if len(w.Eventually) > 0 {
		for _, step := range w.steps {
			b.classes = append(b.classes, w.class(w.s, step))
		}
	}
	for i := range w.steps {
		if w.step = i; i > 0 {
			w.codec.Undo()
		}
		err := w.Do(w.s, w.steps[i])
		if w.Covers != nil {
			n.covered |= w.Covers(w.s)
		}
		if err != nil {
			n.failure = &failure{kind: Fault, err: err, step: i}
			return
		}
		w.emit(b)
	}
}

// emit adds the worker's state to the batch. Under symmetry only the
// fingerprint is that of a renamed state, so every path is a real run.
func (w *worker[S, A]) emit(b *batch) {
	from := len(b.states.data)
	b.states.push(w.codec.Append(b.states.data, w.s))
	words := b.states.data[from:]
	if w.Symmetry != nil {
		words = w.representative(words)
	}
	if w.exact {
		b.keys.push(state.Pack(b.keys.data, words))
	}
	b.prints = append(b.prints, fingerprint(words))
}

var errDeadlock = errors.New("no step is enabled")

// judge fills in what the model says of a state, and appends the steps to explore.
func (m *Model[S, A]) judge(s *S, n *node, steps []A) []A {
	if m.Invariant != nil {
		if err := m.Invariant(s); err != nil {
			n.failure = &failure{kind: Broken, err: err, step: -1}
			return steps
		}
	}
	n.met, n.goals = holding(m.Sometimes, s), holding(m.Eventually, s)
	if n.cut = m.Within != nil && !m.Within(s); n.cut {
		return steps
	}
	if steps = m.Steps(s, steps); len(steps) > 0 {
		return steps
	}
	err := errDeadlock
	if m.End != nil {
		err = m.End(s)
	}
	if m.Covers != nil {
		n.covered = m.Covers(s)
	}
	if err != nil {
		n.failure = &failure{kind: Deadlock, err: err, step: -1}
	}
	return steps
}

func holding[S any](properties []Property[S], s *S) (set uint64) {
	for i := range properties {
		if properties[i].Holds(s) {
			set |= 1 << i
		}
	}
	return set
}

func (m *Model[S, A]) class(s *S, step A) int8 {
	if m.Fair == nil {
		return 0
	}
	class := m.Fair(s, step)
	if class < Unfair || class > 63 {
		panic(state.Error(fmt.Sprintf("its Fair gives %v the class %d, which is not from 0 to 63", step, class)))
	}
	return int8(class)
}

// panicked is called while the stack is still that of the panic.
func panicked(p any) error {
	if bad, ok := p.(state.Error); ok {
		return bad
	}
	return fmt.Errorf("%v\n%s", p, debug.Stack())
}

// fingerprint folds the two halves of a 128-bit product for every two words.
// It is never 0, which marks an empty slot.
func fingerprint(words []uint64) uint64 {
	const a, b, c = 0x9e3779b97f4a7c15, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b
	h := b ^ uint64(len(words))*c
	for ; len(words) >= 2; words = words[2:] {
		h = fold(words[0]^a, words[1]^h)
	}
	if len(words) == 1 {
		h = fold(words[0]^a, h)
	}
	return max(fold(h^b, c), 1)
}

func fold(x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	return high ^ low
}
