package explore

// A batch is some pages of states, and what a worker found out about them. Its
// states are numbered from 0, and so are their successors, one for each step.
type batch struct {
	pages  [][]byte
	turn   int
	err    error // the model cannot be checked
	judged int
	// The first step that fails is the shortest failure, unless a later state of its depth is broken.
	fault, broken *failure

	// The rest goes no further than the first failure.
	met, covered uint64
	cut          int64
	firsts       []int32 // each state's first successor
	successors   reel[uint64]
	// The successors that may be new. The look-up leaves the indices of those that are.
	hashes  []uint64
	indices []int32

	// For an exact search or one for liveness.
	keys    reel[byte] // the successors, packed
	numbers []uint32   // of the successors
	classes []int8     // of the steps
	goals   []uint64   // the Eventually properties that each state need not wait for
}

func (b *batch) reset(width int) {
	b.judged, b.fault, b.broken, b.met, b.covered, b.cut = 0, nil, nil, 0, 0, 0
	b.firsts, b.numbers, b.classes, b.goals = b.firsts[:0], b.numbers[:0], b.classes[:0], b.goals[:0]
	b.successors.reset(width)
	b.keys.reset(0)
}

func (b *batch) bytes() int { return 8*len(b.successors.items) + 12*b.successors.len + 8*b.judged }

type failure struct {
	kind  Failure
	err   error
	state int
	step  int // its index among the state's steps, or -1 if the state itself fails
}

// A reel holds slices end to end. Unless they have one width, it notes where each ends.
type reel[T any] struct {
	items      []T
	ends       []int32
	width, len int
}

func (r *reel[T]) reset(width int) {
	*r = reel[T]{items: r.items[:0], ends: append(r.ends[:0], 0), width: width}
}

// close makes a slice of the items appended since the last.
func (r *reel[T]) close() {
	if r.len++; r.width == 0 {
		r.ends = append(r.ends, int32(len(r.items)))
	}
}

func (r *reel[T]) at(i int) []T {
	if r.width > 0 {
		return r.items[i*r.width:][:r.width]
	}
	return r.items[r.ends[i]:r.ends[i+1]]
}
