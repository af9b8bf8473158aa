package explore

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"unsafe"

	"github.com/warpcheck/warpcheck/checker/explore/state"
)

// A batch is some pages of states, and what a worker found out about them.
type batch struct {
	pages [][]byte
	turn  int
	err   error // the model cannot be checked
	nodes []node

	successors []successor
	words      []uint64

	// For each successor, in an exact search or one for liveness.
	numbers   []uint32
	classes   []int8
	keys      []byte
	keyStarts []int
}

func (b *batch) reset() {
	b.nodes, b.successors, b.words = b.nodes[:0], b.successors[:0], b.words[:0]
	b.classes, b.keys, b.keyStarts = b.classes[:0], b.keys[:0], append(b.keyStarts[:0], 0)
}

// A successor is the state that a step led to.
type successor struct {
	hash     uint64
	from, to int32 // in words
	node     int32
	step     int32
}

func (b *batch) bytes() int { return 8*len(b.words) + 24*len(b.successors) + 48*len(b.nodes) }

// A node is the judgement of one state.
type node struct {
	steps      int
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

// A worker has one variable, in which it takes every step and undoes it.
type worker[S, A any] struct {
	*Model[S, A]
	hasher
	exact bool
	// inPlace says that a state is its own words, so a step is taken right in the batch.
	// A step that may point into its state cannot be taken in a copy.
	inPlace bool
	recent  *[1 << 14]uint64
	s       *S
	codec   *state.Codec[S]
	steps   []A
	step    int // being taken, or -1

	parent, least, other []uint64
	swaps, tried         renaming // what normalise did, and what it is trying
}

func newWorker[S, A any](m *Model[S, A], exact bool) (*worker[S, A], error) {
	w := &worker[S, A]{Model: m, exact: exact, s: m.Start(), recent: new([1 << 14]uint64)}
	if w.s == nil {
		return nil, errors.New("its Start returns nil")
	}
	var err error
	w.codec, err = state.NewCodec(w.s)
	w.inPlace = err == nil && w.codec.Flat() && m.Symmetry == nil && !state.HasPointers(reflect.TypeFor[A]())
	return w, err
}

func (w *worker[S, A]) expand(ctx context.Context, b *batch) {
	b.reset()
	for _, page := range b.pages {
		for len(page) > 0 && b.err == nil && ctx.Err() == nil {
			w.parent, page = state.Unpack(w.parent, page)
			b.nodes = append(b.nodes, node{})
			w.visit(b, &b.nodes[len(b.nodes)-1])
		}
	}
	if w.identify(b); !w.exact && len(w.Eventually) == 0 {
		w.sift(b)
	}
}

// visit judges the parent and adds its successors to the batch.
func (w *worker[S, A]) visit(b *batch, n *node) {
	defer func() {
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
	if n.steps = len(w.steps); len(w.Eventually) > 0 {
		for _, step := range w.steps {
			b.classes = append(b.classes, w.class(w.s, step))
		}
	}
	if w.inPlace {
		b.words = slices.Grow(b.words, len(w.steps)*len(w.parent))
	}
	for i := range w.steps {
		s, from := w.s, len(b.words)
		if w.step = i; w.inPlace {
			b.words = b.words[:from+len(w.parent)]
			b.words[len(b.words)-1] = 0 // the state may not fill it
			s = (*S)(unsafe.Pointer(&b.words[from]))
			*s = *w.s
		} else if i > 0 {
			w.codec.Undo()
		}
		err := w.Do(s, w.steps[i])
		if w.Covers != nil {
			n.covered |= w.Covers(s)
		}
		if err != nil {
			n.failure = &failure{kind: Fault, err: err, step: i}
			return
		}
		if !w.inPlace {
			w.encode(b)
		}
		b.add(from, i)
	}
}

// encode appends the words of the worker's state, or of the one that stands for its class.
func (w *worker[S, A]) encode(b *batch) {
	if w.Symmetry != nil {
		w.normalise()
	}
	b.words = w.codec.Append(b.words, w.s)
}

// add makes the last words a successor of the last node.
func (b *batch) add(from, step int) {
	// Filled in place, since copying a struct just written stalls the processor.
	b.successors = append(b.successors, successor{})
	next := &b.successors[len(b.successors)-1]
	next.from, next.to, next.node, next.step = int32(from), int32(len(b.words)), int32(len(b.nodes)-1), int32(step)
}

// identify fingerprints the successors. It comes after all the steps, because
// reading a word that a step has just written in parts stalls the processor too.
func (w *worker[S, A]) identify(b *batch) {
	for i := range b.successors {
		next := &b.successors[i]
		words := b.words[next.from:next.to]
		if next.hash = w.fingerprint(words); w.exact {
			b.keys = state.Pack(b.keys, words)
			b.keyStarts = append(b.keyStarts, len(b.keys))
		}
	}
}

// sift drops the successors that this worker has met lately, which are most
// of the old ones, and so spares the merge a miss in the cache for each.
func (w *worker[S, A]) sift(b *batch) {
	n, all := 0, b.successors
	for i := range all {
		hash := all[i].hash
		recent := &w.recent[hash%uint64(len(w.recent))]
		all[n] = all[i]
		n += one(*recent != hash)
		*recent = hash
	}
	b.successors = all[:n]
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
