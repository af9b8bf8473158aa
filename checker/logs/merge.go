package logs

import (
	"container/heap"
	"errors"
	"io"
	"runtime"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A Stream gives the records of all the ranks of a Time Warp log, each rank's
// in their own order. It always reads on in the rank whose GVT is lowest, so
// whoever forgets what lies below every rank's GVT holds only the uncommitted window.
type Stream struct {
	log       *Log
	processes *Processes
	ranks     lowestFirst
}

// A cursor is the place that reading has reached in a rank.
type cursor struct {
	index      int
	gvt, clock spec.Time
	ready      chan *batch
	spare      chan *batch
	current    *batch
	unread     []tw.Record
}

// TimeWarp starts to read a Time Warp log, on all cores, until Close.
func (l *Log) TimeWarp(processes *Processes) *Stream {
	stop := make(chan struct{})
	l.closers = append(l.closers, func() { close(stop) })
	stream := &Stream{log: l, processes: processes}
	// Many files keep the cores busy by themselves. A few are cut into pieces.
	batches := 2
	if cores := min(runtime.GOMAXPROCS(0), 8); len(l.sources) <= 2*cores {
		batches = 4 * cores
	}
	for _, s := range l.sources {
		c := &cursor{index: s.index, gvt: -spec.Inf, clock: -spec.Inf, ready: make(chan *batch, batches), spare: make(chan *batch, batches)}
		for range batches {
			c.spare <- &batch{parsed: make(chan struct{}, 1)}
		}
		stream.ranks = append(stream.ranks, c)
		go c.readAhead(s, l.options.Notes, stop)
	}
	return stream
}

func (c *cursor) readAhead(s *source, keepNotes bool, stop <-chan struct{}) {
	defer close(c.ready)
	for {
		var b *batch
		select {
		case b = <-c.spare:
		case <-stop:
			return
		}
		block, err := s.next()
		if errors.Is(err, io.EOF) {
			return
		}
		parse := func() {
			b.parse(s, keepNotes)
			if err != nil {
				b.err = err
			}
			b.parsed <- struct{}{}
		}
		if cap(c.spare) > 2 {
			block.text = append(b.block.text[:0], block.text...)
			b.block = block
			go parse()
		} else {
			b.block = block
			parse()
		}
		if c.ready <- b; err != nil {
			return
		}
	}
}

// Next gives some more records of one rank, which are good until the next
// call. After the last it returns io.EOF.
func (s *Stream) Next() ([]tw.Record, error) {
	for len(s.ranks) > 0 {
		c := s.ranks[0]
		if len(c.unread) > 0 {
			records := c.take()
			heap.Fix(&s.ranks, 0)
			return records, nil
		}
		if b := c.current; b != nil {
			if b.err != nil {
				return nil, b.err
			}
			c.spare <- b
		}
		if c.current = <-c.ready; c.current == nil {
			heap.Pop(&s.ranks)
			continue
		}
		<-c.current.parsed
		s.processes.number(c.current)
		s.log.Notes = append(s.log.Notes, c.current.notes...)
		c.unread = c.current.records
	}
	return nil, io.EOF
}

// take gives the records up to the next GVT, or the rest of the batch.
func (c *cursor) take() []tw.Record {
	n := 0
	for n < len(c.unread) {
		r := &c.unread[n]
		if n++; r.Op == tw.Execute {
			c.clock = r.Time
		} else if r.Op == tw.GVT {
			c.gvt = r.Time
			break
		}
	}
	records := c.unread[:n]
	c.unread = c.unread[n:]
	return records
}

// lowestFirst is a heap of ranks by GVT and then, for logs that have none, by clock.
type lowestFirst []*cursor

func (h lowestFirst) Len() int      { return len(h) }
func (h lowestFirst) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *lowestFirst) Push(c any)   { *h = append(*h, c.(*cursor)) }

func (h lowestFirst) Less(i, j int) bool {
	a, b := h[i], h[j]
	if a.gvt != b.gvt {
		return a.gvt < b.gvt
	}
	return a.clock < b.clock || a.clock == b.clock && a.index < b.index
}

func (h *lowestFirst) Pop() any {
	c := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return c
}
