package history

import (
	"container/heap"
	"slices"

	"github.com/warpcheck/warpcheck/spec/hla"
)

// A cause is a Send or a Retract, which some callbacks must follow.
type cause struct {
	op hla.Op
	id hla.ID
}

func causeOf(r *hla.Record) cause {
	switch r.Op {
	case hla.Receive:
		return cause{hla.Send, r.ID}
	case hla.RequestRetraction:
		return cause{hla.Retract, r.ID}
	}
	return cause{}
}

func isCause(r *hla.Record) bool { return (r.Op == hla.Send || r.Op == hla.Retract) && r.Error == "" }

// arrange reorders records so that a send precedes its receives and a retract
// its requestRetractions, keeping each federate's order. Among the records that
// may come next it takes the least pace, then the first; pace may be nil. Where
// no such order exists some effect comes first, and the laws will object.
func arrange(records []hla.Record, pace []float64) {
	if pace == nil && causesFirst(records) {
		return
	}
	ready := &heads{pace: pace}
	next, last := make([]int, len(records)), map[hla.Fed]int{}
	awaited := map[cause][]int{} // the causes yet to come, with the records that wait for them
	for i := range records {
		r := &records[i]
		if before, ok := last[r.Fed]; ok {
			next[before] = i
		} else {
			heap.Push(ready, i)
		}
		if last[r.Fed] = i; isCause(r) {
			awaited[cause{r.Op, r.ID}] = nil
		}
	}
	release := func(c cause) {
		for _, i := range awaited[c] {
			heap.Push(ready, i)
		}
		delete(awaited, c)
	}
	arranged, placed, first := make([]hla.Record, 0, len(records)), make([]bool, len(records)), 0
	for len(arranged) < len(records) {
		if ready.Len() == 0 {
			for placed[first] {
				first++
			}
			release(causeOf(&records[first]))
		}
		i := ready.at[0]
		r := &records[i]
		if waiting, ok := awaited[causeOf(r)]; ok {
			awaited[causeOf(r)] = append(waiting, i)
			heap.Pop(ready)
			continue
		}
		arranged, placed[i] = append(arranged, *r), true
		if ready.at[0] = next[i]; next[i] == 0 {
			heap.Pop(ready)
		} else {
			heap.Fix(ready, 0)
		}
		if isCause(r) {
			release(cause{r.Op, r.ID})
		}
	}
	copy(records, arranged)
}

// causesFirst is true of most segments of a lock-step log: no cause follows any callback.
func causesFirst(records []hla.Record) bool {
	i := slices.IndexFunc(records, func(r hla.Record) bool { return r.Op.IsCallback() })
	return i < 0 || !slices.ContainsFunc(records[i:], func(r hla.Record) bool { return isCause(&r) })
}

// heads is a heap of each federate's next record.
type heads struct {
	at   []int
	pace []float64
}

func (h *heads) Len() int      { return len(h.at) }
func (h *heads) Swap(i, j int) { h.at[i], h.at[j] = h.at[j], h.at[i] }
func (h *heads) Push(i any)    { h.at = append(h.at, i.(int)) }

func (h *heads) Pop() any {
	h.at = h.at[:len(h.at)-1]
	return nil
}

func (h *heads) Less(i, j int) bool {
	a, b := h.at[i], h.at[j]
	if h.pace != nil && h.pace[a] != h.pace[b] {
		return h.pace[a] < h.pace[b]
	}
	return a < b
}
