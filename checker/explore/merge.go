package explore

import (
	"math"
	"slices"
)

// A ledger is all that a search has learnt. States are numbered as they are found.
type ledger struct {
	seen    table
	tree    tree
	graph   *graph // only for liveness
	limit   int64
	workers int

	pages writer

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
	return l.seen.bytes() + l.tree.bytes() + l.graph.bytes() + l.pages.bytes
}

// merge takes in what a worker found out about the next states of the queue.
func (l *ledger) merge(b *batch) {
	l.pages.empty = append(l.pages.empty, b.pages...)
	first := l.judged
	if l.failure == nil {
		if !l.lookUp(b) {
			l.stopped, l.over = ErrMemory, true
			return
		}
		l.deepen(b)
		l.link(b)
		if l.failure = b.fault; b.fault != nil {
			b.fault.state += int(first)
		}
	}
	l.judged += int64(b.judged)
	// After a step fails, the rest of the level may hold a state that fails,
	// which is one step shorter.
	if f := b.broken; f != nil && first+int64(f.state) < l.levelEnd {
		f.state += int(first)
		l.failure, l.over = f, true
	} else if l.failure != nil && l.judged >= l.levelEnd {
		l.judged, l.over = l.levelEnd, true
	}
}

// lookUp puts the batch's successors in the table, if there is memory for them.
func (l *ledger) lookUp(b *batch) bool {
	most, numbered := l.stats.States+int64(len(b.hashes)), l.seen.numbers != nil
	if l.memory()+l.seen.growth(int(most)) > l.limit || numbered && most > math.MaxUint32 {
		return false
	}
	if l.seen.reserve(int(most), l.workers); numbered {
		l.seen.identify(b, uint32(l.stats.States))
	} else {
		l.seen.keepNew(b)
	}
	return true
}

// deepen finds the levels that begin in the batch, up to its first failure.
func (l *ledger) deepen(b *batch) {
	for l.levelEnd < l.judged+int64(len(b.firsts)) {
		earlier, _ := slices.BinarySearch(b.indices, b.firsts[l.levelEnd-l.judged])
		l.levelEnd = l.stats.States + int64(earlier)
		l.stats.Depth++
	}
}

// link queues the new successors, and notes how they were reached.
func (l *ledger) link(b *batch) {
	l.tree.firsts.extend(l.stats.Transitions, b.firsts)
	l.tree.births.extend(l.stats.Transitions, b.indices)
	l.pages.write(&b.successors, b.indices)
	if l.graph != nil {
		l.graph.add(b)
	}
	l.stats.States += int64(len(b.indices))
	l.stats.Transitions += int64(b.successors.len)
	l.stats.Cut += b.cut
	l.met, l.covered = l.met|b.met, l.covered|b.covered
}
