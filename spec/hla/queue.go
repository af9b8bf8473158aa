package hla

import (
	"slices"
	"sort"

	"github.com/warpcheck/warpcheck/spec"
)

// A message is one receiver's copy of a send, until it arrives.
type message struct {
	stamp     spec.Time // -Inf if it was sent in receive order
	id        ID
	from      Fed // unless it is anonymous
	class     class
	optional  bool // the receiver may not have been a member when it was sent
	retracted bool
	sent      spec.Place `explore:"-"`
}

// class is the order type in which a message must arrive.
type class uint8

const (
	unordered class = iota
	either          // sent in timestamp order, to a federate not known to be constrained ever since
	ordered
)

// due reports whether the message must arrive.
func (x *message) due() bool { return !x.optional && !x.retracted }

// A queue holds messages by stamp, then by class, then as they were sent.
type queue []message

func (q queue) from(stamp spec.Time) int {
	return sort.Search(len(q), func(i int) bool { return q[i].stamp >= stamp })
}

func (q *queue) add(x message) {
	s := *q
	i := sort.Search(len(s), func(i int) bool { return s[i].stamp > x.stamp || s[i].stamp == x.stamp && s[i].class < x.class })
	*q = slices.Insert(s, i, x)
}

// find returns the index of the message with this stamp and id, or -1.
func (q queue) find(stamp spec.Time, id ID) int {
	for i := q.from(stamp); i < len(q) && q[i].stamp == stamp; i++ {
		if q[i].id == id {
			return i
		}
	}
	return -1
}

// cut removes s[i:j]. Deep queues empty from the front, so there it moves the
// front instead of the rest.
func cut[S ~[]E, E any](s S, i, j int) S {
	if len(s)-j > i+32 {
		copy(s[j-i:], s[:i])
		return s[j-i:]
	}
	return slices.Delete(s, i, j)
}

// drop removes, from the first n messages, those for which gone is true.
func (q *queue) drop(n int, gone func(*message) bool) {
	kept := 0
	for i := range n {
		if !gone(&(*q)[i]) {
			(*q)[kept] = (*q)[i]
			kept++
		}
	}
	*q = cut(*q, kept, n)
}

// below counts the messages whose stamps b does not admit.
func (q queue) below(b spec.Bound) int {
	return sort.Search(len(q), func(i int) bool { return b.Admits(q[i].stamp) })
}

// next is the earliest message that is sure to arrive in timestamp order, or
// if not sure, that may. It is nil if there is none.
func (q queue) next(sure bool) *message {
	for i := range q {
		if x := &q[i]; !x.retracted && (x.class == ordered || x.class == either && !sure) {
			return x
		}
	}
	return nil
}

// take removes the message that a Receive delivers.
func (f *Member) take(r *Record) (message, bool) {
	// The receiver may have been told no stamp, or the wrong one.
	guesses := [...]func(q queue) int{
		func(q queue) int {
			if r.Untimed {
				return -1
			}
			return q.find(r.Time, r.ID)
		},
		func(q queue) int { return slices.IndexFunc(q, func(x message) bool { return x.id == r.ID }) },
	}
	if r.ReceiveOrder && r.ID == 0 {
		// Anonymous messages in receive order are all alike: take the least demanding.
		guesses[0] = func(q queue) int {
			return slices.IndexFunc(q, func(x message) bool { return x.id == 0 && x.class != ordered && (r.Untimed || x.stamp == r.Time) })
		}
	}
	for _, guess := range guesses {
		for _, q := range [...]*queue{&f.queued, &f.coming} {
			if i := guess(*q); i >= 0 {
				x := (*q)[i]
				*q = cut(*q, i, i+1)
				return x, true
			}
		}
	}
	return message{}, false
}

// unorder notes that what is queued may now arrive in receive order.
func (f *Member) unorder() {
	for _, q := range [...]queue{f.queued, f.coming} {
		for i := range q {
			q[i].class = min(q[i].class, either)
		}
	}
}

// settle notes that nothing is on its way any more.
func (f *Member) settle() {
	if f.Joined {
		for _, x := range f.coming {
			f.queued.add(x)
		}
	}
	f.coming = f.coming[:0]
}
