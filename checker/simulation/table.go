package simulation

import (
	"errors"
	"fmt"
	"strings"

	"github.com/warpcheck/warpcheck/internal/field"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/sequential"
	"github.com/warpcheck/warpcheck/spec"
)

// table reads the model that a scenario spells out. It refuses a row that no
// message can reach, since a slip of the pen would otherwise make a pass empty.
func (s Scenario) table(end spec.Time) (model.Table, error) {
	t := model.Table{First: make([][]spec.Time, s.Processes), Rules: map[model.Point][]model.Rule{}}
	if len(s.Start) == 0 || len(s.Start) > MaxQueued {
		return t, field.At(fmt.Errorf("start must list 1 to %d first messages, such as [A@1]", MaxQueued), "start")
	}
	sent := map[model.Point]bool{}
	for i, text := range s.Start {
		p, err := s.point(text)
		if err != nil {
			return t, field.At(fmt.Errorf("start: %w", err), "start", i)
		}
		t.First[p.LP], sent[p] = append(t.First[p.LP], p.Time), true
	}
	rows := make([]model.Point, len(s.Events))
	for i, e := range s.Events {
		on, rule, err := s.rule(e)
		if err != nil {
			return t, field.At(fmt.Errorf("event %d: %w", i+1, err), "events", i)
		}
		rows[i], t.Rules[on] = on, append(t.Rules[on], rule)
		for _, p := range rule.Send {
			sent[p] = true
		}
	}
	for i, on := range rows {
		if !sent[on] {
			return t, field.At(fmt.Errorf("event %d: nothing sends %s", i+1, s.Events[i].On), "events", i)
		}
	}
	messages := len(s.Start)
	for e := range sequential.Run(t, end) {
		if messages += len(e.Sends); messages > MaxQueued {
			return t, field.At(fmt.Errorf("the table sends more than %d messages by time %v; do events at one stamp send in a circle?", MaxQueued, e.Time), "events")
		}
	}
	return t, nil
}

func (s Scenario) rule(e Event) (on model.Point, rule model.Rule, err error) {
	if e.On == "" {
		return on, rule, errors.New("it needs an on, such as A@1")
	}
	if on, err = s.point(e.On); err != nil {
		return on, rule, err
	}
	rule = model.Rule{Nth: e.Nth, Print: e.Print, Fail: e.Fail}
	for _, text := range e.Send {
		p, err := s.point(text)
		if err != nil {
			return on, rule, err
		}
		if p.Time < on.Time {
			return on, rule, fmt.Errorf("%s sends %s, into the past", e.On, text)
		}
		rule.Send = append(rule.Send, p)
	}
	return on, rule, within("nth", e.Nth, 0, MaxQueued)
}

func (s Scenario) point(text string) (p model.Point, err error) {
	name, stamp, ok := strings.Cut(text, "@")
	if strings.Contains(stamp, "@") {
		return p, fmt.Errorf("%q is more than one message; a list goes in brackets, such as [A@1, B@7]", text)
	} else if !ok {
		return p, fmt.Errorf("%q is not a process and a stamp, such as B@7", text)
	}
	if p.LP, err = parseName(name, s.Processes); err == nil {
		p.Time, err = parseStamp(stamp)
	}
	return p, err
}
