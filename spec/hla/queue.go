package hla

import (
	"cmp"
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
	tick      int        `explore:"-"` // of the send, on the trail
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

// A queue holds messages by class, then by stamp, then as they were sent.
type queue []message

// always admits every stamp.
var always = spec.From(-spec.Inf)

// first is the index at which the messages of a class that b admits begin.
func (q queue) first(c class, b spec.Bound) int {
	return sort.Search(len(q), func(i int) bool { return q[i].class > c || q[i].class == c && b.Admits(q[i].stamp) })
}

func (q *queue) add(x message) {
	*q = slices.Insert(*q, q.first(x.class, spec.After(x.stamp)), x)
}

// find returns the index of a message of a class, or -1. A tick of 0 is unknown.
func (q queue) find(c class, stamp spec.Time, id ID, tick int, onlyDue bool) int {
	from, to := q.first(c, spec.From(stamp)), q.first(c, spec.After(stamp))
	from += sort.Search(to-from, func(i int) bool { return q[from+i].tick >= tick })
	for i := from; i < to && (tick == 0 || q[i].tick == tick); i++ {
		if q[i].id == id && (!onlyDue || q[i].due()) {
			return i
		}
	}
	return -1
}

// next is the earliest standing message of a class, from a bound up to a time, or nil.
func (q queue) next(c class, from spec.Bound, to spec.Time) *message {
	for i := q.first(c, from); i < len(q) && q[i].class == c && q[i].stamp <= to; i++ {
		if !q[i].retracted {
			return &q[i]
		}
	}
	return nil
}

// drop removes, of the messages of a class that b does not admit, those for which gone is true.
func (q *queue) drop(c class, b spec.Bound, gone func(*message) bool) {
	s := *q
	kept, end := s.first(c, always), s.first(c, b)
	for i := kept; i < end; i++ {
		if !gone(&s[i]) {
			s[kept] = s[i]
			kept++
		}
	}
	*q = cut(s, kept, end)
}

// cut removes s[i:j]. Deep queues empty from the front, so there it moves the
// front instead of the rest.
func cut[S ~[]E, E any](s S, i, j int) S {
	if i < j && len(s)-j > i+32 {
		copy(s[j-i:], s[:i])
		return s[j-i:]
	}
	return slices.Delete(s, i, j)
}

func (q *queue) remove(i int) message {
	x := (*q)[i]
	*q = cut(*q, i, i+1)
	return x
}

// take removes the message that a Receive delivers. Of anonymous messages it
// takes one that the laws would accept, and would otherwise miss, if there is one.
func (m *Monitor) take(f *Member, r *Record) (message, bool) {
	stamp, send := r.Time, m.trail.origin(r.ID)
	if send.tick != 0 {
		stamp = send.stamp
	}
	if r.ID == 0 {
		if x, ok := f.take(r, stamp, 0, true); ok {
			return x, true
		}
	}
	if x, ok := f.take(r, stamp, send.tick, false); ok {
		return x, true
	}
	if m.trail == nil || r.ID == 0 {
		// The receiver may have been told no stamp, or the wrong one.
		for _, q := range [...]*queue{&f.queued, &f.coming} {
			if i := slices.IndexFunc(*q, func(x message) bool { return x.id == r.ID }); i >= 0 {
				return q.remove(i), true
			}
		}
	}
	return message{}, false
}

func (f *Member) take(r *Record, stamp spec.Time, tick int, onlyDue bool) (message, bool) {
	for _, c := range [...]class{ordered, either, unordered} {
		switch {
		case c == ordered && r.ID == 0 && r.ReceiveOrder:
			continue
		case c == unordered && onlyDue && !r.ReceiveOrder:
			continue
		case c == unordered:
			stamp = -spec.Inf
		}
		for _, q := range [...]*queue{&f.queued, &f.coming} {
			if i := q.find(c, stamp, r.ID, tick, onlyDue); i >= 0 {
				return q.remove(i), true
			}
		}
	}
	return message{}, false
}

// unorder notes that what is queued may now arrive in receive order.
func (f *Member) unorder() {
	for _, q := range [...]queue{f.queued, f.coming} {
		from := q.first(ordered, always)
		if from == len(q) {
			continue
		}
		earliest := q.first(either, spec.From(q[from].stamp))
		for i := from; i < len(q); i++ {
			q[i].class = either
		}
		slices.SortStableFunc(q[earliest:], func(a, b message) int {
			return cmp.Or(cmp.Compare(a.stamp, b.stamp), cmp.Compare(a.tick, b.tick))
		})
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
