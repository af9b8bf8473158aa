package explore

import (
	"math"

	"github.com/warpcheck/warpcheck/checker/explore/state"
)

// pageSize is the bytes in a page of packed states.
const pageSize = 4096

// A ledger is all that a search has learnt. States are numbered as they are found.
type ledger struct {
	seen    table
	tree    tree
	graph   *graph // only for liveness
	limit   int64
	workers int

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
	l := ledger{seen: newTable(o.Exact, goals > 0), limit: o.Memory, workers: o.Workers, levelEnd: 1}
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

// merge takes in what a worker found out about the next states of the queue.
func (l *ledger) merge(b *batch) {
	for _, page := range b.pages {
		l.empty = append(l.empty, page[:0])
	}
	if l.failure == nil && !l.lookUp(b) {
		l.stopped, l.over = ErrMemory, true
		return
	}
	next := 0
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
			next = l.link(b, i, next)
		}
	}
}

// lookUp puts the batch's successors in the table, if there is memory for them.
func (l *ledger) lookUp(b *batch) bool {
	most, numbered := l.stats.States+int64(len(b.successors)), l.seen.numbers != nil
	if l.memory()+l.seen.growth(int(most)) > l.limit || numbered && most > math.MaxUint32 {
		return false
	}
	if l.seen.reserve(int(most), l.workers); numbered {
		l.seen.identify(b, uint32(l.stats.States))
	} else {
		b.successors = l.seen.keepNew(b.successors)
	}
	return true
}

// link queues the new successors of a node. They begin at next in the batch,
// and it returns where they end.
func (l *ledger) link(b *batch, node, next int) int {
	n := &b.nodes[node]
	l.stats.Cut += int64(one(n.cut))
	l.stats.Transitions += int64(n.steps)
	l.tree.open(int(l.stats.States))
	edges := l.graph != nil && l.graph.add(n)
	for ; next < len(b.successors) && int(b.successors[next].node) == node; next++ {
		if edges {
			l.graph.connect(b.numbers[next], b.classes[next])
		}
		if s := &b.successors[next]; l.seen.numbers == nil || int64(b.numbers[next]) == l.stats.States {
			l.tree.add(int(s.step))
			l.enqueue(b.words[s.from:s.to])
		}
	}
	return next
}

func (l *ledger) enqueue(words []uint64) {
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
