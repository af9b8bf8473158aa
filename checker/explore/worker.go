package explore

import (
	"errors"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/warpcheck/warpcheck/checker/explore/state"
)

// A worker has one variable, in which it takes every step and undoes it.
type worker[S, A any] struct {
	*Model[S, A]
	hasher
	exact bool
	width int // the words of a flat state, or 0
	// inPlace says that a state is its own words, so a step is taken right in the batch.
	// A step that may point into its state cannot be taken in a copy.
	inPlace bool
	s       *S
	codec   *state.Codec[S]
	unread  reader
	steps   []A
	step    int // being taken, or -1

	least, other []uint64
	swaps, tried renaming // what normalise did, and what it is trying
}

func newWorker[S, A any](m *Model[S, A], exact bool) (*worker[S, A], error) {
	w := &worker[S, A]{Model: m, exact: exact, s: m.Start()}
	if w.s == nil {
		return nil, errors.New("its Start returns nil")
	}
	var err error
	if w.codec, err = state.NewCodec(w.s); err == nil && w.codec.Flat() {
		w.width = len(w.codec.Append(nil, w.s))
		w.inPlace = m.Symmetry == nil && !state.HasPointers(reflect.TypeFor[A]())
	}
	return w, err
}

// expand fills in a batch from its pages, or from as many states as come before a stop.
func (w *worker[S, A]) expand(b *batch, stop *atomic.Bool) {
	b.reset(w.width)
	w.unread.open(b.pages, w.width)
	for !w.visit(b, stop) {
	}
	w.identify(b)
}

// visit judges the unread states and adds their successors. It is not done if the model panics.
func (w *worker[S, A]) visit(b *batch, stop *atomic.Bool) (done bool) {
	defer func() {
		if p := recover(); p != nil {
			if bad, ok := p.(state.Error); ok {
				b.err = bad
			}
			w.fail(b, &failure{kind: Panic, err: panicked(p), step: w.step})
		}
	}()
	for b.broken == nil && b.err == nil && !stop.Load() && w.unread.more() {
		s, words := w.s, w.unread.next()
		if b.judged++; b.fault == nil {
			b.firsts = append(b.firsts, int32(b.successors.len))
		}
		if w.step = -1; w.inPlace {
			s = (*S)(unsafe.Pointer(unsafe.SliceData(words)))
		} else {
			w.codec.Load(words)
		}
		var n node
		if w.steps = w.judge(s, &n, w.steps[:0]); b.fault == nil {
			b.met, b.covered = b.met|n.met, b.covered|n.covered
		}
		switch {
		case n.failure != nil:
			w.fail(b, n.failure)
		case b.fault == nil:
			if b.cut += int64(one(n.cut)); len(w.Eventually) > 0 {
				w.classify(b, s, &n)
			}
			w.takeSteps(b, s)
		}
	}
	return true
}

func (w *worker[S, A]) fail(b *batch, f *failure) {
	if f.state = b.judged - 1; f.step < 0 {
		b.broken = f
	} else {
		b.fault = f
	}
}

// classify notes what the search for cycles needs. Of a cut state's future nothing is known.
func (w *worker[S, A]) classify(b *batch, s *S, n *node) {
	for _, step := range w.steps {
		b.classes = append(b.classes, w.class(s, step))
	}
	b.goals = append(b.goals, n.goals|-uint64(one(n.cut)))
}

func (w *worker[S, A]) takeSteps(b *batch, parent *S) {
	all := &b.successors
	if w.inPlace {
		all.items = slices.Grow(all.items, len(w.steps)*w.width)
	}
	for i := range w.steps {
		s := w.s
		if w.step = i; w.inPlace {
			from := len(all.items)
			all.items = all.items[:from+w.width]
			if unsafe.Sizeof(*s)%8 != 0 {
				all.items[len(all.items)-1] = 0
			}
			s = (*S)(unsafe.Pointer(&all.items[from]))
			*s = *parent
		} else if i > 0 {
			w.codec.Undo()
		}
		err := w.Do(s, w.steps[i])
		if w.Covers != nil {
			b.covered |= w.Covers(s)
		}
		if err != nil {
			w.fail(b, &failure{kind: Fault, err: err, step: i})
			return
		}
		if !w.inPlace {
			w.encode(b)
		}
		all.close()
	}
}

// encode appends the words of the worker's state, or of the one that stands for its class.
func (w *worker[S, A]) encode(b *batch) {
	if w.Symmetry != nil {
		w.normalise()
	}
	b.successors.items = w.codec.Append(b.successors.items, w.s)
}

// identify fingerprints the successors. It comes after all the steps, because
// reading a word that a step has just written in parts stalls the processor.
func (w *worker[S, A]) identify(b *batch) {
	b.hashes = w.fingerprints(b.hashes, &b.successors)
	if !w.exact && len(w.Eventually) == 0 {
		b.hashes, b.indices = w.sift(b.hashes, b.indices)
	}
	for i := 0; w.exact && i < b.successors.len; i++ {
		b.keys.items = state.Pack(b.keys.items, b.successors.at(i))
		b.keys.close()
	}
}
