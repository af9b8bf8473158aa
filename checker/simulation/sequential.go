package simulation

import (
	"fmt"
	"io"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/sequential"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A Final is an event that has committed.
type Final struct {
	model.Message
	State tw.Digest // before it
	timewarp.Outcome
}

// RunSequential writes the log of the sequential run, to check others against.
func (s System[S]) RunSequential(out io.Writer) error {
	log := newJournal(out)
	s.sequentially(log.record, func(e Final) bool {
		log.outcome(e.Message, e.Outcome)
		return log.err == nil
	})
	return log.close()
}

// sequentially gives the records of the sequential run, and after those of
// each event the event itself, for as long as more are wanted.
func (s *System[S]) sequentially(record func(*tw.Record), more func(Final) bool) {
	var r tw.Record
	emit := func(next tw.Record) { r = next; record(&r) }
	// Nothing is undone here, so a key will do for an id.
	id := func(m model.Message) tw.ID { return tw.ID(m.Seq)*tw.ID(s.Model.Processes()) + tw.ID(m.From) + 1 }
	send := func(messages []model.Message) {
		for _, m := range messages {
			emit(tw.Record{Op: tw.Send, LP: m.From, To: m.To, ID: id(m), Time: m.Time, Key: m.Key()})
		}
	}
	for lp := range tw.LP(s.Model.Processes()) {
		_, first := model.Start(s.Model, lp)
		send(first)
	}
	for e := range sequential.Run(s.Model, s.end()) {
		final := Final{e.Message, e.Before.Digest(), timewarp.Outcome{Output: e.Output, Failure: e.Failure}}
		emit(tw.Record{Op: tw.Execute, LP: e.To, ID: id(e.Message), Time: e.Time, State: final.State})
		send(e.Sends)
		emit(tw.Record{Op: tw.Commit, LP: e.To, ID: id(e.Message)})
		if !more(final) {
			return
		}
	}
	emit(tw.Record{Op: tw.End, Time: s.end()})
}

// A yardstick is the sequential run, kept to compare with.
type yardstick struct {
	tw.History
	events   [][]Final // by process
	messages int
	failure  string // of the first event that fails
}

// measure runs the model sequentially, unless that takes too many messages.
func (s *System[S]) measure(limit int) (y *yardstick, err error) {
	y = &yardstick{events: make([][]Final, s.Model.Processes())}
	s.sequentially(func(r *tw.Record) {
		if r.Op == tw.Send {
			y.messages++
		}
		if err == nil {
			err = y.Add(r)
		}
	}, func(e Final) bool {
		if y.events[e.To] = append(y.events[e.To], e); e.Failure != "" && y.failure == "" {
			y.failure = failure(e.Message, e.Outcome)
		}
		return y.messages <= limit
	})
	if y.messages > limit {
		err = fmt.Errorf("the sequential run sends more than %d messages; set an earlier end", limit)
	}
	return y, err
}
