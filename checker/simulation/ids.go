package simulation

import (
	"math"
	"slices"
	"sort"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// The kernel knows a message by its content, and a log by an id that names one
// send. They differ when a cancelled message is sent again while the first is
// still about. Nothing can tell such twins apart, so the oldest is taken to be
// the first that arrives, executes, is cancelled and is annihilated.

// A label is a send's id, and how far that send has come.
type label struct {
	content                       tw.Digest
	id                            tw.ID
	received, executed, cancelled bool
}

// labels are those of one receiver, by content, and twins by age.
type labels []label

func content(m *model.Message) tw.Digest {
	return tw.Digest(model.Mix(math.Float64bits(float64(m.Time)), uint64(m.Key()), uint64(m.Age)<<32|uint64(m.To), uint64(m.Data)))
}

// id names the send that actions[0] is about. The rest are what its step did next.
func (w *world[S]) id(actions []timewarp.Action) tw.ID {
	a := &actions[0]
	all, c := &w.labels[a.Message.To], content(&a.Message)
	from := sort.Search(len(*all), func(i int) bool { return (*all)[i].content >= c })
	to := from
	for to < len(*all) && (*all)[to].content == c {
		to++
	}
	twins := (*all)[from:to]
	if a.Op == tw.Send {
		id := w.newID(c, twins)
		*all = slices.Insert(*all, to, label{content: c, id: id})
		return id
	}
	if len(twins) == 0 { // only a faulty kernel gets here, and the monitor will say so
		return w.newID(c, nil)
	}
	// How many twins have come so far: the index of the next.
	count := func(come func(label) bool) (n int) {
		for n < len(twins) && come(twins[n]) {
			n++
		}
		return n
	}
	twin := func(i int) *label { return &twins[max(0, min(i, len(twins)-1))] }
	l, executed := twin(0), count(func(l label) bool { return l.executed })
	switch a.Op {
	case tw.Receive:
		l = twin(count(func(l label) bool { return l.received }))
		l.received = true
	case tw.Cancel:
		l = twin(count(func(l label) bool { return l.cancelled }))
		l.cancelled = true
	case tw.Execute:
		l = twin(executed)
		l.executed = true
	case tw.Undo:
		l = twin(executed - 1)
		l.executed = false
	case tw.Keep:
		l = twin(len(twins) - 1)
	case tw.Coast: // it ends with the last twin executed
		for ; len(actions) > 0 && actions[0].Op == tw.Coast && actions[0].Message == a.Message; actions = actions[1:] {
			executed--
		}
		l = twin(executed)
	case tw.Annihilate, timewarp.Collect:
		id := l.id
		*all = slices.Delete(*all, from, from+1)
		return id
	}
	return l.id
}

// newID counts from 1 for a log. For the model checker an id follows from the
// content, so that the same situation is the same state.
func (w *world[S]) newID(c tw.Digest, twins []label) tw.ID {
	if !w.monitor.Finite {
		w.lastID++
		return w.lastID
	}
	id := tw.ID(c)
	for w.monitor.Knows(id) || slices.ContainsFunc(twins, func(l label) bool { return l.id == id }) {
		id++
	}
	return id
}
