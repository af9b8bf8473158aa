package simulation

import (
	"slices"
	"sync"

	"github.com/warpcheck/warpcheck/checker/explore/state"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A library numbers the parts and causes that a search meets, for all its workers.
type library struct {
	sync.Mutex
	byKey map[string]*part
	parts []*part
	room  int64 // bytes, roughly
	full  func()
}

// firstNumber leaves room for the causes that are kinds of step.
const firstNumber = 4

// The keys of parts begin with their slots, and those of causes with these.
const (
	packetKey = 255 - iota
	batchKey
	deedKey
)

// number finds a value, or adds it with the part that describe makes of it.
func number[T any](l *library, slot int, v *T, describe func() *part) *part {
	key := string([]byte{byte(slot)}) + state.Key(v)
	l.Lock()
	p := l.byKey[key]
	l.Unlock()
	if p != nil {
		return p
	}
	p = describe() // outside the lock, for it runs the user's code
	l.Lock()
	defer l.Unlock()
	if l.byKey[key] == nil {
		p.number = uint32(len(l.parts)) + firstNumber
		l.byKey[key], l.parts = p, append(l.parts, p)
		l.spend(200 + 8*len(key))
	}
	return l.byKey[key]
}

func cause[T any](l *library, kind int, v *T) uint32 {
	return number(l, kind, v, func() *part { return new(part) }).number
}

func (l *library) spend(bytes int) {
	if l.room -= int64(bytes); l.room < 0 {
		l.full()
	}
}

// remember adds a move. One that is known must come out the same again.
func (l *library) remember(from *part, m move) {
	l.Lock()
	defer l.Unlock()
	if old := from.move(m.cause); old != nil {
		if old.to != m.to || old.finishes != m.finishes || old.deed != m.deed || old.home != m.home || !slices.Equal(old.posts, m.posts) {
			panic(state.Error("the same step of the same process gives different results (does its GVT algorithm or model use a map's order, a clock, random numbers or a variable that processes share?)"))
		}
		return
	}
	var moves []move
	if old := from.moves.Load(); old != nil {
		moves = *old // readers of the old slice never look beyond its length
	}
	moves = append(moves, m)
	from.moves.Store(&moves)
	l.spend(128)
}

// A learner is what one worker needs to go between rows and worlds.
type learner[S comparable] struct {
	search    *search[S]
	library   *library
	parts     []*part // the library's, as last seen
	world     *world[S]
	codec     *state.Codec[world[S]]
	words     []uint64
	next      []uint32
	exercised spec.LawSet
	shadow    shadow[S]
}

func (l *learner[S]) part(n uint32) *part {
	if n -= firstNumber; int(n) >= len(l.parts) {
		l.library.Lock()
		l.parts = l.library.parts
		l.library.Unlock()
	}
	return l.parts[n]
}

func newRow[S comparable](s *search[S], lib *library) *row[S] {
	slots := 2*s.Model.Processes() + 1
	r := &row[S]{learner: &learner[S]{search: s, library: lib, world: s.start(), next: make([]uint32, slots)}}
	var err error
	if r.codec, err = state.NewCodec(r.world); err != nil {
		panic(err)
	}
	for slot := range slots {
		r.numbers = append(r.numbers, r.fold(slot).number)
	}
	r.shadow = shadow[S]{s.start(), slices.Clone(r.numbers)}
	return r
}

// unfold sets the world to the row. The codec makes it a copy, in which what is
// not state is this worker's own, as it is in a search of whole worlds.
func (r *row[S]) unfold() *world[S] {
	w := r.world
	for i := range w.Processes {
		w.Processes[i] = *r.part(r.numbers[2*i]).value.(*timewarp.Process[S])
		w.Network[i] = r.part(r.numbers[2*i+1]).value.(timewarp.Inbox)
	}
	w.judge, w.Finished = *r.part(r.numbers[len(r.numbers)-1]).value.(*judge), r.finished
	r.words = r.codec.Append(r.words[:0], w)
	r.codec.Load(r.words)
	return w
}

// fold finds the part in one slot of the world.
func (l *learner[S]) fold(slot int) *part {
	w, lp := l.world, tw.LP(slot/2)
	w.Finished = 0 // a part's options are those that it has while the run goes on
	offer := func(step timewarp.Step, cause uint32) option {
		if !w.Enabled(step) {
			return option{}
		}
		return option{true, int8(l.search.class(w, step)), cause}
	}
	switch {
	case int(lp) == len(w.Processes):
		return number(l.library, slot, &w.judge, func() *part { return &part{value: state.Clone(&w.judge), sum: sum(slices.Concat(w.ledgers...))} })
	case slot%2 == 0:
		return number(l.library, slot, &w.Processes[lp], func() *part {
			p := &part{value: state.Clone(&w.Processes[lp]), sum: sum(inQueues(nil, &w.Processes[lp])), options: make([]option, 3)}
			for _, kind := range []timewarp.StepKind{timewarp.Execute, timewarp.ComputeGVT} {
				p.options[kind] = offer(timewarp.Step{Kind: kind, LP: lp}, uint32(kind))
			}
			return p
		})
	}
	in := w.Network[lp]
	return number(l.library, slot, &in, func() *part {
		p := &part{value: slices.Clone(in), sum: sum(inTransit(nil, in))}
		for i := range in {
			p.options = append(p.options, offer(timewarp.Step{Kind: timewarp.Deliver, LP: lp, Packet: int32(i)}, cause(l.library, packetKey, &in[i])))
		}
		return p
	})
}

// learn takes a step in the real world, and remembers its moves.
func (r *row[S]) learn(step timewarp.Step) error {
	w := r.unfold()
	err := r.search.do(w, step)
	if r.exercised |= w.monitor.Exercised; err != nil {
		return err
	}
	m := r.describe(step)
	m.cause, m.finishes, r.finished = uint64(r.option(step).cause), w.Finished > r.finished, w.Finished
	record := func(slot int, m move) {
		m.to = r.fold(slot)
		r.library.remember(r.part(r.numbers[slot]), m)
		r.numbers[slot] = m.to.number
	}
	record(2*int(step.LP), m)
	causes(step, &m, len(w.Processes), r.finished, func(slot int, cause uint64) {
		touched := move{cause: cause}
		if slot == len(r.numbers)-1 {
			touched.exercised = w.monitor.Exercised
		}
		record(slot, touched)
	})
	return nil
}

// describe sorts the actions of the step just taken into batches and a deed.
func (l *learner[S]) describe(step timewarp.Step) (m move) {
	w := l.world
	batches := make([][]timewarp.Packet, len(w.Processes))
	var deed struct {
		actions  []timewarp.Action
		restored tw.Digest
	}
	for _, a := range w.actions {
		if a.Op == timewarp.Post {
			batches[a.To] = append(batches[a.To], a.Packet)
			continue
		}
		if deed.actions = append(deed.actions, a); a.Op == tw.Undo {
			deed.restored = w.Processes[a.LP].State.Digest()
		}
	}
	if len(deed.actions) > 0 {
		m.deed = cause(l.library, deedKey, &deed)
	}
	for to := range tw.LP(len(batches)) {
		switch {
		case batches[to] == nil:
		case to == step.LP:
			m.home = cause(l.library, batchKey, &batches[to])
		default:
			m.posts = append(m.posts, post{to, cause(l.library, batchKey, &batches[to])})
		}
	}
	return m
}
