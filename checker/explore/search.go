package explore

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// A search is a queue of pages of states. Workers expand pages side by side,
// and their batches of successors are merged one at a time, in the order of
// the queue. So states are found in exactly the order of a sequential search,
// whatever the number of workers, and the table needs no locks.
type search[S, A any] struct {
	model   *Model[S, A]
	options Options
	began   time.Time
	ledger  // belongs to the worker that is merging

	mu       sync.Mutex
	changed  sync.Cond
	queue    [][]byte
	turns    int // batches taken
	turn     int // batches merged
	finished bool
	err      error
	shown    Stats // the ledger's, as of the last merge
}

const (
	batchSize = 256 << 10 // the bytes of cache that a batch should take
	// maxWaiting bytes of batches keep a worker busy while another has lost its processor.
	maxWaiting = 16 * batchSize
)

func newSearch[S, A any](m *Model[S, A], o Options) *search[S, A] {
	s := &search[S, A]{model: m, options: o, began: time.Now()}
	s.changed.L = &s.mu
	s.ledger = newLedger(o, len(m.Eventually))
	return s
}

func (s *search[S, A]) progress() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shown.Elapsed = time.Since(s.began)
	return s.shown
}

// run searches from the state of the given worker.
func (s *search[S, A]) run(ctx context.Context, start *worker[S, A]) error {
	var first batch
	first.reset(start.width)
	start.encode(&first)
	if start.identify(&first); !s.lookUp(&first) {
		s.stopped = ErrMemory
		return nil
	}
	s.pages.write(&first.successors, first.indices)
	s.stats.States = 1
	s.mu.Lock()
	s.publish()
	s.mu.Unlock()
	var wg sync.WaitGroup
	for range s.options.Workers {
		wg.Add(1)
		go protect(func() error { return s.work(ctx) }, func(err error) {
			s.mu.Lock()
			s.finished, s.err = true, cmp.Or(s.err, err)
			s.changed.Broadcast()
			s.mu.Unlock()
			wg.Done()
		})
	}
	wg.Wait()
	return s.err
}

// work merges only its own batches, which are in its processor's cache. While
// one waits for its turn, it expands the next.
func (s *search[S, A]) work(ctx context.Context) error {
	w, err := newWorker(s.model, s.options.Exact) // here, so that its memory is not next to another's
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { w.stop.Store(true) })()
	var waiting, free []*batch
	pages, size := 1, 0
	s.mu.Lock()
	for !s.finished {
		switch {
		case len(waiting) > 0 && waiting[0].turn == s.turn:
			b := waiting[0]
			waiting, free = slices.Delete(waiting, 0, 1), append(free, b)
			s.mu.Unlock()
			s.merge(b)
			s.mu.Lock()
			s.turn++
			s.publish()
			if s.err = cmp.Or(s.err, b.err); s.over || s.err != nil || s.shown.Waiting == 0 {
				s.finished = true
			} else if ctx.Err() != nil {
				s.finished, s.stopped = true, context.Cause(ctx)
			}
			s.changed.Broadcast()
		case len(s.queue) > 0 && len(waiting) < max(2, maxWaiting/max(size, batchSize)):
			if len(free) == 0 {
				free = append(free, new(batch))
			}
			b := free[len(free)-1]
			waiting, free = append(waiting, b), free[:len(free)-1]
			n := min(pages, (len(s.queue)-1)/s.options.Workers+1)
			b.pages, b.turn = append(b.pages[:0], s.queue[:n]...), s.turns
			s.queue = s.queue[n:]
			s.turns++
			s.mu.Unlock()
			w.expand(b)
			size = b.bytes()
			pages = max(1, min(64, n*batchSize/(size+1)))
			s.mu.Lock()
		default:
			s.changed.Wait()
		}
	}
	s.mu.Unlock()
	return nil
}

// publish queues the pages that a merge filled, and the last one too if
// workers would otherwise be idle.
func (s *search[S, A]) publish() {
	if len(s.queue)+len(s.pages.full) == 0 {
		s.pages.turnPage()
	}
	s.queue = append(s.queue, s.pages.full...)
	s.pages.full = s.pages.full[:0]
	s.shown = s.summary()
}
