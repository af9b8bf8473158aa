package explore

import (
	"math"

	"github.com/warpcheck/warpcheck/checker/explore/state"
)

// A page of packed states is small enough for its successors to stay in cache.
const pageSize = 4096

// A ledger is all that a search has learnt. States are numbered as they are found.
type ledger struct {
	seen  table
	tree  tree
	graph *graph // only for liveness
	limit int64

	page        []byte // being filled
	full, empty [][]byte
	pageBytes   int64

	stats        Stats
	judged       int64
	levelEnd     int64 // the first state deeper than stats.Depth
	met, covered uint64
	failure      *failure
	stopped      error
	over         bool
}

func newLedger(o Options, goals int) ledger {
	l := ledger{seen: newTable(o.Exact, goals > 0), limit: o.Memory, levelEnd: 1}
	if goals > 0 {
		l.graph = &graph{goals: goals}
	}
	return l
}

func (l *ledger) summary() Stats {
	s := l.stats
	s.Waiting, s.Memory = s.States-l.judged, l.memory()
	return s
}

func (l *ledger) memory() int64 {
	return l.seen.bytes() + l.tree.bytes() + l.graph.bytes() + l.pageBytes
}

// merge takes in the successors of the next states of the queue.
func (l *ledger) merge(b *batch) {
	states := int(l.stats.States) + len(b.prints)
	if l.failure == nil {
		if l.memory()+l.seen.growth(states) > l.limit || l.seen.numbers != nil && int64(states) > math.MaxUint32 {
			l.stopped, l.over = ErrMemory, true
			return
		}
		l.seen.reserve(states)
		l.seen.prefetch(b.prints)
	}
	first := 0
	for i := range b.nodes {
		n := &b.nodes[i]
		if l.judged == l.levelEnd {
			if l.over = l.failure != nil; l.over {
				return
			}
			l.stats.Depth++
			l.levelEnd = l.stats.States
		}
		l.judged++
		l.met |= n.met
		l.covered |= n.covered
		// After a step fails, the rest of the level may hold a state that fails,
		// which is one step shorter.
		if f := n.failure; f != nil && (f.step < 0 || l.failure == nil) {
			l.failure, f.state = f, int(l.judged-1)
			if l.over = f.step < 0; l.over {
				return
			}
		}
		if l.failure == nil {
			l.link(b, n, first)
		}
		first = n.end
	}
}

// link admits the successors of n, which begin at first in the batch.
func (l *ledger) link(b *batch, n *node, first int) {
	if n.cut {
		l.stats.Cut++
	}
	l.stats.Transitions += int64(n.end - first)
	l.tree.open(int(l.stats.States))
	edges := l.graph != nil && l.graph.add(n)
	for i := first; i < n.end; i++ {
		slot, fresh := l.admit(b, i)
		if fresh {
			l.tree.add(i - first)
		}
		if edges {
			l.graph.connect(l.seen.number(slot), b.classes[i])
		}
	}
}

// admit looks up a successor, and queues it if it is new.
func (l *ledger) admit(b *batch, i int) (slot uint64, fresh bool) {
	if l.seen.keys != nil {
		slot, fresh = l.seen.addExactly(b.prints[i], b.keys.at(i))
	} else {
		slot, fresh = l.seen.add(b.prints[i])
	}
	if fresh {
		l.enqueue(slot, b.states.at(i))
	}
	return slot, fresh
}

func (l *ledger) enqueue(slot uint64, words []uint64) {
	if l.seen.numbers != nil {
		l.seen.setNumber(slot, uint32(l.stats.States))
	}
	l.stats.States++
	if worst := 9*len(words) + 10; cap(l.page)-len(l.page) < worst {
		l.turnPage()
		l.page = l.blankPage(worst)
	}
	l.page = state.Pack(l.page, words)
}

func (l *ledger) turnPage() {
	if len(l.page) > 0 {
		l.full = append(l.full, l.page)
	}
	l.page = nil
}

// blankPage has room for several states of the worst size, so that little of it is wasted.
func (l *ledger) blankPage(worst int) []byte {
	for len(l.empty) > 0 {
		page := l.empty[len(l.empty)-1]
		if l.empty = l.empty[:len(l.empty)-1]; cap(page) >= 2*worst {
			return page
		}
		l.pageBytes -= int64(cap(page))
	}
	size := max(pageSize, 4*worst)
	l.pageBytes += int64(size)
	return make([]byte, 0, size)
}
