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
	stop    atomic.Bool // quicker to ask than the context
	steps   []A
	room    []A // for Steps to append to; what it returns may be the model's own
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
		w.width = widthOf[S]()
		w.inPlace = m.Symmetry == nil && !state.HasPointers(reflect.TypeFor[A]())
	}
	return w, err
}

// expand fills in a batch from its pages, or from as many states as come before a stop.
func (w *worker[S, A]) expand(b *batch) {
	b.reset(w.width)
	w.unread.open(b.pages, w.width)
	for done := false; !done; {
		done = w.visit(b)
	}
	w.identify(b)
}

// visit judges the unread states and adds their successors. It is not done if the model panics.
func (w *worker[S, A]) visit(b *batch) (done bool) {
	defer func() {
		if p := recover(); p != nil {
			if bad, ok := p.(state.Error); ok {
				b.err = bad
			}
			w.fail(b, &failure{kind: Panic, err: panicked(p), step: w.step})
		}
	}()
	for b.broken == nil && b.err == nil && !w.stop.Load() && w.unread.more() {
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
		if w.steps = w.judge(s, &n, w.room); len(w.steps) > cap(w.room) {
			w.room = make([]A, 0, 2*len(w.steps))
		}
		if b.fault == nil {
			b.met, b.covered = b.met|n.met, b.covered|n.covered
		}
		switch {
		case n.failure != nil:
			w.fail(b, n.failure)
		case b.fault == nil:
			if b.cut += int64(one(n.cut)); len(w.Eventually) > 0 {
				w.classify(b, s, &n)
			}
			if w.inPlace {
				w.takeStepsInPlace(b, words)
			} else {
				w.takeSteps(b)
			}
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

func (w *worker[S, A]) takeSteps(b *batch) {
	for i := range w.steps {
		if w.step = i; i > 0 {
			w.codec.Undo()
		}
		if err := w.Do(w.s, w.steps[i]); (err != nil || w.Covers != nil) && !w.survives(b, w.s, err) {
			return
		}
		w.encode(b)
	}
}

// takeStepsInPlace takes each step in a copy of the parent that is already in the batch.
func (w *worker[S, A]) takeStepsInPlace(b *batch, parent []uint64) {
	all, width := &b.successors, widthOf[S]()
	from, to := len(all.items), len(all.items)+len(w.steps)*width
	if to > cap(all.items) {
		all.items = slices.Grow(all.items, to-from)
	}
	items, source := unsafe.Pointer(unsafe.SliceData(all.items)), unsafe.Pointer(unsafe.SliceData(parent))
	for i := range w.steps {
		words := unsafe.Add(items, 8*(from+i*width))
		for j := range width {
			*(*uint64)(unsafe.Add(words, 8*j)) = *(*uint64)(unsafe.Add(source, 8*j))
		}
		s := (*S)(words)
		w.step = i
		if err := w.Do(s, w.steps[i]); (err != nil || w.Covers != nil) && !w.survives(b, s, err) {
			return
		}
	}
	all.items, all.len = all.items[:to], all.len+len(w.steps)
}

// widthOf counts the words of a flat state. The compiler knows it for each S.
func widthOf[S any]() int { return int(unsafe.Sizeof(*new(S))+7) / 8 }

// survives notes what a step covered, and whether it failed.
func (w *worker[S, A]) survives(b *batch, s *S, err error) bool {
	if w.Covers != nil {
		b.covered |= w.Covers(s)
	}
	if err != nil {
		w.fail(b, &failure{kind: Fault, err: err, step: w.step})
	}
	return err == nil
}

// encode appends the words of the worker's state, or of the one that stands for its class.
func (w *worker[S, A]) encode(b *batch) {
	if w.Symmetry != nil {
		w.normalise()
	}
	b.successors.items = w.codec.Append(b.successors.items, w.s)
	b.successors.close()
}

// identify fingerprints the successors. It comes after all the steps, because
// reading a word that a step has just written in parts stalls the processor.
func (w *worker[S, A]) identify(b *batch) {
	if w.width > 0 {
		b.hashes = fingerprints[S](&w.hasher, b.hashes, &b.successors)
	} else {
		b.hashes = fingerprints[varying](&w.hasher, b.hashes, &b.successors)
	}
	if !w.exact && len(w.Eventually) == 0 {
		b.hashes, b.indices = w.sift(b.hashes, b.indices)
	}
	for i := 0; w.exact && i < b.successors.len; i++ {
		b.keys.items = state.Pack(b.keys.items, b.successors.at(i))
		b.keys.close()
	}
}
