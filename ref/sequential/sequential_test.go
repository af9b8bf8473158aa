package sequential_test

import (
	"testing"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/sequential"
	"github.com/warpcheck/warpcheck/spec"
)

func TestEachEventStartsFromTheStateThatTheLastLeft(t *testing.T) {
	m := model.Branching{N: 1, Work: 4}
	state, _ := model.Start(m, 0)
	events := 0
	for e := range sequential.Run(m, spec.Inf) {
		if events++; e.Before != state {
			t.Fatalf("event %d starts from %v, want %v", events, e.Before, state)
		}
		state, _ = model.Execute(m, state, e.Message)
	}
	if events != m.Work {
		t.Errorf("%d units of work took %d events", m.Work, events)
	}
}

func TestTheCallerMayStop(t *testing.T) {
	calls := 0
	sequential.Run(model.Paper(), spec.Inf)(func(sequential.Event[model.Trail]) bool { calls++; return false })
	if calls != 1 {
		t.Errorf("%d events were given, want 1", calls)
	}
}
