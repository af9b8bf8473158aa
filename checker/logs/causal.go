package logs

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/warpcheck/warpcheck/spec/tw"
)

// Causal reads all the records of a Time Warp log into one order in which they
// could have happened. Each rank keeps its own order; a message is sent before
// it arrives and cancelled before it is annihilated; and the ranks keep pace by
// their GVTs. Where a faulty log allows no such order, ranks' own orders prevail.
func (l *Log) Causal(processes *Processes) ([]tw.Record, error) {
	pieces := make([][][]tw.Record, len(l.Files)) // one slice a rank would be copied again and again as it grew
	for stream := l.TimeWarp(processes); ; {
		records, err := stream.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		pieces[records[0].Rank] = append(pieces[records[0].Rank], slices.Clone(records))
	}
	ranks := make([][]tw.Record, len(pieces))
	for i := range pieces {
		ranks[i], pieces[i] = slices.Concat(pieces[i]...), nil
	}
	if len(ranks) == 1 {
		return ranks[0], nil
	}
	return interleave(ranks), nil
}

// A cause is a Send or a Cancel.
type cause struct {
	op tw.Op
	id tw.ID
}

func interleave(ranks [][]tw.Record) []tw.Record {
	awaited, total := map[cause]bool{}, 0
	for _, records := range ranks {
		total += len(records)
		for _, r := range records {
			if r.Op == tw.Send || r.Op == tw.Cancel {
				awaited[cause{r.Op, r.ID}] = true
			}
		}
	}
	waits := func(r *tw.Record) bool {
		arrives := r.Op == tw.Receive || r.Op == tw.Execute || r.Op == tw.Annihilate
		return arrives && awaited[cause{tw.Send, r.ID}] || r.Op == tw.Annihilate && awaited[cause{tw.Cancel, r.ID}]
	}
	order := make([]tw.Record, 0, total)
	take := func(rank int) {
		r := ranks[rank][0]
		order, ranks[rank] = append(order, r), ranks[rank][1:]
		if r.Op == tw.Send || r.Op == tw.Cancel {
			delete(awaited, cause{r.Op, r.ID})
		}
	}
	for len(order) < total {
		ranks = slices.DeleteFunc(ranks, func(records []tw.Record) bool { return len(records) == 0 })
		// Each rank takes a turn of one event. A GVT waits until no rank can do
		// anything else, since it sums up what all of them have done.
		before := len(order)
		for i := range ranks {
			for start := len(order); len(ranks[i]) > 0; take(i) {
				if r := &ranks[i][0]; r.Op == tw.GVT || r.Op == tw.End || waits(r) || r.Op == tw.Execute && len(order) > start {
					break
				}
			}
		}
		if len(order) > before {
			continue
		}
		first := slices.MinFunc(ranks, func(a, b []tw.Record) int { return urgency(&a[0], &b[0]) })[0]
		for i := range ranks {
			if urgency(&ranks[i][0], &first) == 0 {
				take(i)
			}
		}
	}
	return order
}

// urgency orders the records at which ranks have stopped: the lowest GVT, then
// an end, and last one that waits for a cause that cannot come before it.
func urgency(a, b *tw.Record) int {
	class := func(r *tw.Record) int { return -slices.Index([]tw.Op{tw.End, tw.GVT}, r.Op) }
	return cmp.Or(class(a)-class(b), cmp.Compare(a.Time, b.Time))
}
