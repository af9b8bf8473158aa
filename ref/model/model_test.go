package model_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A handler is a model of two processes that count their events.
type handler func(out *model.Effects) error

func (handler) Processes() int                  { return 2 }
func (handler) Start(tw.LP, *model.Effects) int { return 0 }

func (h handler) Execute(n int, _ model.Message, out *model.Effects) (int, error) {
	return n + 1, h(out)
}

func TestOrderOfEvents(t *testing.T) {
	// Each is later than the one before by one field, and earlier by all the next.
	ordered := []model.Message{
		model.Startup,
		{Age: 9, From: 9, Seq: 9, To: 9, Data: 9},
		{Time: 1, From: 9, Seq: 9, To: 9, Data: 9},
		{Time: 1, Age: 1, Seq: 9, To: 9, Data: 9},
		{Time: 1, Age: 1, From: 1, To: 9, Data: 9},
		{Time: 1, Age: 1, From: 1, Seq: 1, Data: 9},
		{Time: 1, Age: 1, From: 1, Seq: 1, To: 1},
		{Time: 1, Age: 1, From: 1, Seq: 1, To: 1, Data: 1},
	}
	for i, m := range ordered {
		for j, n := range ordered {
			if got := m.Compare(n); got != max(-1, min(1, i-j)) {
				t.Errorf("%v compared with %v gives %d", m, n, got)
			}
		}
	}
}

func TestSendsAreNumberedAndZeroDelaysAged(t *testing.T) {
	event := model.Message{Time: 5, Age: 2, From: 0, To: 1}
	after, out := model.Execute(handler(func(out *model.Effects) error {
		out.Send(0, 5, 10)
		out.Send(1, 6, 11)
		out.Print("a")
		out.Print("b")
		return nil
	}), model.State[int]{Sent: 7}, event)
	want := model.Effects{Output: "ab", Sends: []model.Message{
		{Time: 5, Age: 3, From: 1, Seq: 7, To: 0, Data: 10},
		{Time: 6, From: 1, Seq: 8, To: 1, Data: 11},
	}}
	if diff := cmp.Diff(want, out, cmpopts.IgnoreUnexported(want)); diff != "" {
		t.Error(diff)
	}
	if want := (model.State[int]{Model: 1, Clock: 5, Sent: 9}); after != want {
		t.Errorf("the state is %v, want %v", after, want)
	}
}

func TestAFailedEventHasNoOtherEffect(t *testing.T) {
	send := func(to tw.LP, time spec.Time) handler {
		return func(out *model.Effects) error { out.Send(to, time, 0); return nil }
	}
	for want, fail := range map[string]handler{
		"error: no":         func(*model.Effects) error { return errors.New("no") },
		"panic: no":         func(*model.Effects) error { panic("no") },
		"to process 2 of 2": send(2, 6),
		"to process -1":     send(-1, 6),
		"stamped 4":         send(0, 4),
		"stamped inf":       send(0, spec.Inf),
		"stamped NaN":       send(0, spec.Time(math.NaN())),
	} {
		after, out := model.Execute(handler(func(out *model.Effects) error {
			out.Send(0, 9, 0)
			out.Print("lost")
			return fail(out)
		}), model.State[int]{}, model.Message{Time: 5})
		if !strings.Contains(out.Failure, want) || out.Sends != nil || out.Output != "" || after != (model.State[int]{Clock: 5}) {
			t.Errorf("%s: got %+v and %+v", want, after, out)
		}
	}
}

func TestDigestsAndKeysTellApart(t *testing.T) {
	type pair struct{ a, b string }
	all := []tw.Digest{
		0,
		model.State[pair]{}.Digest(),
		model.State[pair]{Clock: 1}.Digest(),
		model.State[pair]{Sent: 1}.Digest(),
		model.State[pair]{Model: pair{"x ", ""}}.Digest(),
		model.State[pair]{Model: pair{"x", " "}}.Digest(),
		model.State[model.Trail]{}.Digest(),
		model.State[model.Trail]{Model: model.Trail{Hash: 1}}.Digest(),
		model.Message{}.Key(),
		model.Message{From: 1}.Key(),
		model.Message{Seq: 1}.Key(),
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(all))); len(distinct) != len(all) {
		t.Errorf("some of %x are equal", all)
	}
}

func TestPHOLDStaysWithinItsDelays(t *testing.T) {
	m := model.PHOLD{N: 3, Messages: 2, Lookahead: 0.5, Spread: 2}
	state, first := model.Start(m, 1)
	if len(first) != 2 || first[0].To != 1 {
		t.Fatalf("process 1 starts with %v", first)
	}
	seen := map[model.Point]bool{}
	for range 200 {
		var out model.Effects
		state, out = model.Execute(m, state, model.Message{Time: 10})
		seen[model.Point{LP: out.Sends[0].To, Time: out.Sends[0].Time}] = true
	}
	if len(seen) != 9 || !seen[model.Point{LP: 0, Time: 10.5}] || !seen[model.Point{LP: 2, Time: 12.5}] {
		t.Errorf("it sends %v", seen)
	}
}

func TestBranchingDependsOnItsState(t *testing.T) {
	var state model.State[model.Trail]
	var got [][]int64
	for range 4 {
		var out model.Effects
		state, out = model.Execute(model.Branching{N: 2}, state, model.Message{Data: 6})
		work := []int64{}
		for _, m := range out.Sends {
			work = append(work, m.Data)
		}
		got = append(got, work)
	}
	if diff := cmp.Diff([][]int64{{5}, {3, 2}, {5}, {}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestBranchingEndsByItself(t *testing.T) {
	_, last := model.Execute(model.Branching{N: 2}, model.State[model.Trail]{}, model.Message{Data: 1})
	_, fourth := model.Execute(model.Branching{N: 2}, model.State[model.Trail]{Model: model.Trail{Events: 3}}, model.Message{Data: 6})
	if len(last.Sends) > 0 || fourth.Output != "finished 6" {
		t.Errorf("the last unit of work gives %+v, and a fourth event %+v", last, fourth)
	}
}

func TestATableFollowsTheRulesForItsNthEvent(t *testing.T) {
	m := model.Table{First: [][]spec.Time{{}}, Rules: map[model.Point][]model.Rule{{}: {
		{Nth: 2, Print: "second, "}, {Nth: 3, Fail: "third"}, {Print: "always", Send: []model.Point{{Time: 1}}},
	}}}
	var state model.State[model.Trail]
	for _, want := range []string{"always 1", "second, always 1", "error: third 0", "error: third 0"} {
		var out model.Effects
		state, out = model.Execute(m, state, model.Message{})
		if got := fmt.Sprint(out.Output, out.Failure, " ", len(out.Sends)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoOtherHistoryReachesTheSameState(t *testing.T) {
	for _, m := range []model.Model[model.Trail]{model.Paper(), model.PHOLD{N: 3}, model.Branching{N: 3}} {
		one, _ := model.Execute(m, model.State[model.Trail]{}, model.Message{Seq: 1})
		other, _ := model.Execute(m, model.State[model.Trail]{}, model.Message{Seq: 2})
		if one == other {
			t.Errorf("%T does not show which message it executed", m)
		}
	}
}

// A seed must give the same run in every version.
func TestMixIsSplitMix64(t *testing.T) {
	const firstFromZero = 0xe220a8397b1dcdaf
	if got := model.Mix(0); got != firstFromZero {
		t.Errorf("got %x", got)
	}
}
