package simulation_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/sequential"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

type builtIn = model.Model[model.Trail]

// unrestored counts events where no rollback reaches.
type unrestored struct {
	builtIn
	events map[tw.LP]int32
}

func (u unrestored) Execute(t model.Trail, m model.Message, out *model.Effects) (model.Trail, error) {
	t.Events = u.events[m.To]
	u.events[m.To]++
	return u.builtIn.Execute(t, m, out)
}

// inOrder is right, but is no Time Warp.
func inOrder(m builtIn, end spec.Time) (records []tw.Record, _ error) {
	send := func(messages []model.Message) {
		for _, s := range messages {
			records = append(records, tw.Record{Op: tw.Send, LP: s.From, To: s.To, ID: tw.ID(s.Key()), Time: s.Time, Key: s.Key()})
		}
	}
	for lp := range tw.LP(m.Processes()) {
		_, first := model.Start(m, lp)
		send(first)
	}
	for e := range sequential.Run(m, end) {
		records = append(records, tw.Record{Op: tw.Execute, LP: e.To, ID: tw.ID(e.Key()), Time: e.Time, State: e.Before.Digest()})
		send(e.Sends)
	}
	return append(records, tw.Record{Op: tw.End, Time: end}), nil
}

// A GVT that one rank adopts holds for all, so the others may end without it.
func TestOneRankMayAdoptTheLastGVT(t *testing.T) {
	err := simulation.TestKernel(func(m builtIn, end spec.Time) ([]tw.Record, error) {
		records, err := runToy(m, end)
		return append(records, tw.Record{Op: tw.GVT, Time: end}, tw.Record{Op: tw.GVT, Rank: 1}, tw.Record{Op: tw.End, Rank: 1, Time: end}), err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestBadKernelsFail(t *testing.T) {
	edited := func(edit func([]tw.Record) []tw.Record) simulation.Kernel {
		return func(m builtIn, end spec.Time) ([]tw.Record, error) { return edit(must(runToy(m, end))), nil }
	}
	for want, kernel := range map[string]simulation.Kernel{
		"tw.sequential": func(m builtIn, end spec.Time) ([]tw.Record, error) {
			return runToy(unrestored{m, map[tw.LP]int32{}}, end)
		},
		"stops early, at 1": func(m builtIn, _ spec.Time) ([]tw.Record, error) { return runToy(m, 1) },
		"out of memory":     func(builtIn, spec.Time) ([]tw.Record, error) { return nil, errors.New("out of memory") },
		"never rolled back": inOrder,
		"inconclusive":      edited(func(r []tw.Record) []tw.Record { return r[:len(r)-1] }),
		"needs its Key":     edited(func(r []tw.Record) []tw.Record { r[0].Key = 0; return r }),
		"with GVT at 0":     edited(func(r []tw.Record) []tw.Record { return slices.Insert(r, 0, tw.Record{Op: tw.GVT}) }),
		"tw.order": edited(func(r []tw.Record) []tw.Record {
			return slices.DeleteFunc(r, func(r tw.Record) bool { return r.Op == tw.Undo })
		}),
	} {
		if err := simulation.TestKernel(kernel); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}
