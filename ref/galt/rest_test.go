package galt_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

func randomCall(src choice.Source, id int) hla.Record {
	r := hla.Record{Op: hla.Join + hla.Op(src.IntN(int(hla.FQR))), Fed: hla.Fed(src.IntN(3)), Lookahead: spec.Time(src.IntN(3))}
	if r.Time = spec.Time(id/8 + src.IntN(4)); src.IntN(2) == 0 {
		r.Op = choice.Of(src, hla.NMR, hla.TAR, hla.Send)
	}
	if r.ID, r.To = hla.ID(id), []hla.Fed{(r.Fed + 1) % 3}; r.Op == hla.Retract {
		r.ID = hla.ID(1 + src.IntN(id))
	}
	return r
}

// Rest has its own way to compute GALT, which must agree with that of Steps. And
// a manager that follows the log must end where the first one is.
func TestRestAndFollow(t *testing.T) {
	for seed := range uint64(300) {
		src := choice.Seed(seed)
		a, _ := galt.Named(choice.Of(src, galt.Names()...))
		m, follower := federation(a, 0, 1, 2), federation(galt.SlidingWindow{}, 0, 1, 2)
		for id := 1; id <= 60; id++ {
			r := randomCall(src, id)
			m.Call(&r)
			records, atRest := m.Rest([]hla.Record{r})
			if steps := m.Steps(nil); !atRest || len(steps) > 0 {
				t.Fatalf("seed %d: at rest is %v, with the steps %v", seed, atRest, steps)
			}
			for _, r := range records {
				follower.Follow(&r)
			}
		}
		for i := range m.Federates {
			m.Federates[i].Queue.Sort()
			follower.Federates[i].Queue.Sort()
		}
		if diff := cmp.Diff(m.Federates, follower.Federates, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(galt.Federate{}, "GALT")); diff != "" {
			t.Fatalf("seed %d:\n%s", seed, diff)
		}
	}
}

func TestFollowALogThatEndsInTheMiddleOfAnAdvance(t *testing.T) {
	m := federation(galt.Conventional{}, 1, 1)
	for _, r := range []hla.Record{
		parse("A NMR 9"), parse("B send 1 A 1"), parse("B send 2 A 3"), parse("B send 3 * 2"), parse("B TAR 4"),
		{Op: hla.Receive, ID: 2, Time: 3}, // m1 is lost
		{Op: hla.Grant, Fed: 7}, {Op: hla.TAR, Error: "refused"},
	} {
		m.Follow(&r)
	}
	if a := &m.Federates[0]; a.Request != hla.NMR || a.Requested != 3 || len(a.Queue) != 1 {
		t.Errorf("A is %+v", a)
	}
	if m.Follow(&hla.Record{Op: hla.Grant, Time: 3}); len(m.Federates[0].Queue) != 0 {
		t.Errorf("A still waits for %v, in its past", m.Federates[0].Queue)
	}
	if m.Follow(&hla.Record{Op: hla.Reset}); len(m.Federates) != 0 {
		t.Error("a reset left federates")
	}
}

func TestFollowALogThatBreaksTheLaws(t *testing.T) {
	receive := func(stamp spec.Time) hla.Record { return hla.Record{Op: hla.Receive, ID: 1, Time: stamp} }
	for _, c := range []struct {
		name      string
		log       []hla.Record
		requested spec.Time
	}{
		{"a delivery does not shorten a TAR", []hla.Record{parse("A TAR 5"), receive(3)}, 5},
		{"nor does one lengthen an NMR", []hla.Record{parse("A NMR 5"), receive(7)}, 5},
		{"or turn it into the past", []hla.Record{parse("A NMR 5"), receive(-1)}, 0},
		{"a stranger's call, and a retraction of nothing", []hla.Record{parse("C TAR 5"), parse("A retract 9")}, 0},
		{"a grant that leaves no stamp", []hla.Record{parse("A TAR inf"), {Op: hla.Grant, Time: spec.Inf}}, 0},
	} {
		m := federation(galt.SlidingWindow{}, 1, 1)
		for _, r := range c.log {
			m.Follow(&r)
		}
		if len(m.Federates) != 2 || m.Federates[0].Requested != c.requested {
			t.Errorf("%s: %+v", c.name, m.Federates)
		}
	}
}

func TestFollowLeavesWhatTheLogStillOwes(t *testing.T) {
	m := federation(galt.Conventional{}, 1, 1)
	for _, r := range []hla.Record{
		parse("B send 1 A 8"), parse("B send 2 A 9"), {Op: hla.Receive, ID: 1, Time: 8}, {Op: hla.Receive, ID: 2, Time: 9},
		parse("B retract 1"), parse("B retract 2"), {Op: hla.RequestRetraction, ID: 1},
		parse("A NMR 7"), parse("B modifyLookahead 3"),
	} {
		m.Follow(&r)
	}
	play(t, m, "steps -> [A deliver], A retracts m2") // and no update, which no log would show
}

func TestRestGivesUpOnACreepAndSaysSo(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes millions of steps")
	}
	for _, c := range []struct {
		algorithm galt.Algorithm
		far       string
		atRest    bool
	}{{galt.NullMessage{}, "1e4", true}, {galt.NullMessage{}, "inf", false}, {galt.SlidingWindow{}, "inf", true}} {
		m := federation(c.algorithm, 1, 1)
		m.Call(new(parse("A NMR " + c.far)))
		m.Call(new(parse("B NMR " + c.far)))
		if grants, atRest := m.Rest(nil); atRest != c.atRest || atRest != (len(grants) == 2) {
			t.Errorf("%T towards %s: at rest is %v after %v", c.algorithm, c.far, atRest, grants)
		}
	}
}

func TestACloneGoesItsOwnWay(t *testing.T) {
	m := federation(galt.SlidingWindow{}, 1, 1)
	play(t, m, "A send 1 B 2, A send 2 B 3, A send 3 B")
	play(t, m.Clone(), "A retract 1, A send 4 B, B FQR 0 -> B gets m3, B gets m4, B gets m2@3, B at 0")
	play(t, m, "A retract 2, B FQR 0 -> B gets m3, B gets m1@2, B at 0")

	do(m, "A retract 1, A send 5 B, A send 6 B 7, A send 7 B 8, A send 8 B 9")
	play(t, m.Clone(), "B FQR 0, B grant, A send 9 B, A retract 6 -> B retracts m1, B gets m5, B gets m6@7, B gets m7@8, B gets m8@9, B at 0, B retracts m6")
	play(t, m, "A retract 6, B FQR 0 -> B retracts m1, B gets m5, B gets m7@8, B gets m8@9, B at 0")
}

func TestRetractionLeavesTheQueueInOrder(t *testing.T) {
	play(t, federation(galt.SlidingWindow{}, 1, 1), `
		A send 1 B 2, A send 2 B 7, A send 3 B 3, A send 4 B 8, A send 5 B 9, A send 6 B 6, A send 7 B 4, A retract 4
		B FQR 0 -> B gets m1@2, B gets m3@3, B gets m7@4, B gets m6@6, B gets m2@7, B gets m5@9, B at 0`)
}

func TestSortedQueuesOfTheSameMessagesAreEqual(t *testing.T) {
	want := galt.Queue{{Time: 1, ID: 4}, {Time: 2, ID: 2}, {Time: 2, ID: 3}, {Time: 3, ID: 1}}
	got := galt.Queue{want[3], want[2], want[0], want[1]}
	if got.Sort(); !cmp.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestQueueIsAPriorityQueue(t *testing.T) {
	src := choice.Seed(1)
	var q galt.Queue
	var want []spec.Time
	for range 2000 {
		if len(want) == 0 || src.IntN(5) < 3 {
			want = append(want, spec.Time(src.IntN(100)))
			q.Push(galt.Message{Time: want[len(want)-1]})
			continue
		}
		if slices.Sort(want); q.Pop().Time != want[0] {
			t.Fatalf("%v was not next", want[0])
		}
		want = want[1:]
	}
}

func BenchmarkThousandFederates(b *testing.B) {
	for _, name := range galt.Names() {
		b.Run(name, func(b *testing.B) {
			a, _ := galt.Named(name)
			m := federation(a, slices.Repeat(times{1}, 1000)...)
			var out []hla.Record
			for k := 0; b.Loop(); k++ {
				m.Call(&hla.Record{Op: hla.TAR, Fed: hla.Fed(k % 1000), Time: spec.Time(k/1000 + 1)})
				out, _ = m.Rest(out[:0])
			}
		})
	}
}

func BenchmarkDeepQueue(b *testing.B) {
	m, src := federation(galt.SlidingWindow{}, 1, 1), choice.Seed(1)
	for id := hla.ID(1); b.Loop(); id++ {
		m.Call(&hla.Record{Op: hla.Send, ID: id, To: []hla.Fed{1}, Time: spec.Time(1 + src.IntN(1e9))})
	}
}
