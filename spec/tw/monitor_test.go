package tw

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/spec"
)

// parse reads records written as "op LP id ...", between semicolons:
//
//	send A 1 B 7 [key]    execute B 1 7 [state]    coast B 1 [state]    gvt 5    end 9    census 1
//
// A leading "1:" puts a record in rank 1.
func parse(story string) (records []Record) {
	for i, line := range strings.Split(story, ";") {
		r := Record{At: spec.Line(0, i+1)}
		words := strings.Fields(line)
		next := func() (word string) {
			if len(words) > 0 {
				word, words = words[0], words[1:]
			}
			return word
		}
		number := func() float64 { x, _ := strconv.ParseFloat(next(), 64); return x }
		if words[0] == "1:" {
			r.Rank, words = 1, words[1:]
		}
		switch r.Op = Op(slices.Index(opNames[:], next())); r.Op {
		case GVT, End:
			r.Time = spec.Time(number())
		case Census:
			r.Sum = int16(number())
		case Stuck:
			r.Cycle = next() == "cycle"
		default:
			r.LP, r.ID = LP(next()[0]-'A'), ID(number())
			if r.Op == Send {
				r.To = LP(next()[0] - 'A')
			}
			if r.Op == Send || r.Op == Execute {
				r.Time = spec.Time(number())
			}
			r.State = Digest(number())
			r.Key = r.State
		}
		records = append(records, r)
	}
	return records
}

func observe(t *testing.T, m *Monitor, records ...Record) (found []spec.Finding) {
	t.Helper()
	for _, r := range records {
		findings, err := m.Observe(&r)
		if err != nil {
			t.Fatal(err)
		}
		found = append(found, findings...)
	}
	return found
}

const (
	// A's event at 2 sends B the message 2, stamped 4.
	sends = "send A 1 A 2; execute A 1 2 10; send A 2 B 4;"
	// It is undone, and executed again without sending.
	undoes  = sends + "undo A 1;"
	redoes  = "execute A 1 2 10;"
	cancels = undoes + "cancel A 2; annihilate B 2;"
	// A executes events at 2 and 4.
	twoEvents  = "send A 1 A 2 1; send A 2 A 4 2; execute A 1 2 10; execute A 2 4 11;"
	ends       = "gvt 9; end 9"
	sequential = twoEvents + "end 9"
)

// Each story gives exactly these kinds, in this order. Those with none stand
// beside the fault that they resemble.
var stories = []struct {
	story, against string
	want           []spec.Kind
}{
	{story: cancels + redoes + ends},
	{story: undoes + redoes + ends}, // a log need not show cancellation
	{story: undoes + redoes + "keep A 2; execute B 2 4;" + ends},
	{story: sends + "cancel A 2; undo A 1; annihilate B 2;" + redoes + ends},
	{story: undoes + redoes + "execute B 2 4; gvt 4; end 9"},
	{story: undoes + redoes + "execute B 2 4; gvt 9; end 4"},
	{story: undoes + redoes + "execute B 2 4;" + ends, want: kinds(orphanCommitted)},
	{story: sends + "send A 3 B 5; undo A 1; cancel A 2;" + redoes + ends, want: kinds(uncancelled)},
	{story: sends + "send A 3 B 5; undo A 1; cancel A 2; cancel A 3; annihilate B 2;" + redoes + ends, want: kinds(unmatched)},
	{story: sends + "send A 3 B 5; undo A 1; cancel A 2; annihilate B 2; annihilate B 3;" + redoes + ends, want: kinds(unmatched)},
	{story: twoEvents + "annihilate A 7;" + ends, want: kinds(unmatched)},
	{story: twoEvents + "cancel A 7;" + ends, want: kinds(unmatched)},
	{story: sends + "cancel A 2; annihilate B 2;" + ends, want: kinds(wronglyCancelled, lost)},
	{story: cancels + "cancel A 2", want: kinds(twiceCancelled)},
	{story: cancels + "annihilate B 2", want: kinds(twiceCancelled)},
	{story: cancels + "execute B 2 4", want: kinds(revived)},
	{story: cancels + redoes + "keep A 2", want: kinds(wronglyKept)},
	{story: sends + "keep A 2", want: kinds(wronglyKept)},
	{story: undoes + "keep B 2", want: kinds(wronglyKept)},
	{story: undoes + redoes + "keep A 2; undo A 1;" + redoes + "execute B 2 4;" + ends, want: kinds(orphanCommitted)},
	{story: "census 0"},
	{story: twoEvents + "1: census 0; 1: stuck", want: kinds(deadlock)},
	{story: "send A 1 A 2; execute A 1 2; cancel A 1; commit A 1; end 9", want: kinds(wronglyCancelled)},
	{story: "census -1", want: kinds(unbalanced)},

	{story: "send A 1 A 2; gvt 2; gvt 2; execute A 1 2; send A 2 B 2; undo A 1; cancel A 2"},
	{story: "1: gvt 1; send A 1 B 2; gvt 3; 1: execute B 1 2"},
	{story: "send A 1 A 2; gvt 3; execute A 1 2; end 2", want: kinds(executedBelow)},
	{story: twoEvents + "gvt 5; undo A 2", want: kinds(undoneBelow)},
	{story: twoEvents + "gvt 5; commit A 1; commit A 2; gvt 5; undo A 2", want: kinds(undoneBelow)},
	{story: "send A 1 A 2; execute A 1 2; gvt 3; send A 2 B 2.5; end 2", want: kinds(sentBelow)},
	{story: undoes + redoes + "gvt 5; cancel A 2", want: kinds(cancelledBelow, uncancelled)},
	{story: undoes + redoes + "gvt 5; cancel A 2; 1: gvt 1", want: kinds(cancelledBelow)},
	{story: "gvt 3; gvt 2", want: kinds(gvtFell)},

	{story: twoEvents + "send A 3 A 4; execute A 3 4"},
	{story: twoEvents + "send B 3 A 3; execute A 3 3", want: kinds(stragglerIgnored)},
	{story: twoEvents + "send B 3 A 3; commit A 1; commit A 2; execute A 3 3", want: kinds(stragglerIgnored)},
	{story: twoEvents + "undo A 1", want: kinds(undoneOutOfOrder)},
	{story: twoEvents + "undo A 2; undo A 2", want: kinds(undoneNotStanding)},
	{story: twoEvents + "send A 3 B 3", want: kinds(sentIntoPast)},

	{story: twoEvents + "send B 3 A 1; undo A 2; undo A 1; execute A 3 1 10; execute A 1 2 12"},
	{story: twoEvents + "undo A 2; execute A 2 4"},
	{story: twoEvents + "undo A 2; undo A 1; execute A 1 2 11", want: kinds(wrongState)},
	{story: twoEvents + "gvt 3; undo A 2; coast A 1 10; execute A 2 4 11"},
	{story: twoEvents + "gvt 3; commit A 1; gvt 3; undo A 2; coast A 1 10; execute A 2 4 11"},
	{story: twoEvents + "gvt 3; undo A 2; coast A 1 12", want: kinds(wrongCoast)},
	{story: twoEvents + "undo A 2; coast A 1 10; coast A 2 11", want: kinds(wrongCoast)},
	{story: "send A 1 A 2; send A 2 A 2; execute A 1 2; commit A 1; coast A 2", want: kinds(wrongCoast)},
	{story: twoEvents + "undo A 2; coast A 1 10; send A 3 B 5", want: kinds(loudCoast)},

	{story: twoEvents + "gvt 4; commit A 1; commit A 2; end 9"},
	{story: twoEvents + "gvt 1; commit A 1; commit A 2; gvt 4; end 9"},
	{story: twoEvents + "gvt 1; commit A 1; commit A 2"}, // the GVT may have been about to follow
	{story: twoEvents + "commit A 1; commit A 2; end 9"},
	{story: twoEvents + "commit A 1;" + ends},
	{story: twoEvents + "gvt 1; commit A 1; commit A 2; gvt 3", want: kinds(committedEarly)},
	{story: twoEvents + "gvt 1; commit A 1; send A 3 B 9; gvt 3", want: kinds(committedEarly)},
	{story: twoEvents + "commit A 1; send A 3 B 9; gvt 3", want: kinds(committedEarly)},
	{story: twoEvents + "gvt 5; commit A 2; commit A 1", want: kinds(committedOutOfOrder)},
	{story: twoEvents + "gvt 5; commit A 1; commit A 1", want: kinds(committedOutOfOrder)},
	{story: twoEvents + "gvt 5; commit A 1; gvt 5; commit A 1", want: kinds(committedNotStanding)},
	{story: twoEvents + "gvt 4; commit A 1; commit A 2; gvt 4; commit A 2", want: kinds(committedOutOfOrder)},
	{story: twoEvents + "gvt 5; gvt 5; commit A 7", want: kinds(committedNotStanding)},
	{story: twoEvents + "undo A 2; commit A 2", want: kinds(committedNotStanding)},
	{story: twoEvents + "gvt 4; commit A 1; commit A 2; undo A 2", want: kinds(committedUndone)},
	{story: twoEvents + "commit A 1; commit A 2; undo A 2", want: kinds(committedUndone)},

	{story: "1: execute B 2 4; 1: gvt 9; 1: end 9;" + sends + ends},
	{story: sends + "gvt 4; end 9"},
	{story: sends + "gvt inf; end 4"},
	{story: sends + "gvt 3; gvt inf"}, // the end time may have been 4
	{story: sends + "gvt 5; 1: gvt 4"},
	{story: sends + "gvt 5; 1: receive B 2"},
	{story: sends + "gvt 5", want: kinds(lost)},
	{story: sends + "end 5", want: kinds(lost)},
	{story: sends + "gvt inf; end inf", want: kinds(lost)},
	{story: sends + "gvt 3; gvt inf; 1: gvt 5", want: kinds(lost)},
	{story: "send A 1 A -2; gvt -1; end -3"},
	{story: sends + "execute B 2 4; undo B 2;" + ends, want: kinds(lost)},
	{story: sends + "execute B 2 4; execute B 2 4", want: kinds(duplicate)},
	{story: twoEvents + "gvt 4; commit A 1; commit A 2; gvt 4; execute A 2 4", want: kinds(duplicate)},
	{story: sends + "execute B 2 5", want: kinds(altered)},
	{story: sends + "receive C 2", want: kinds(altered)},
	{story: "1: execute C 2 4;" + sends + "end 1", want: kinds(altered)},
	{story: "execute A 1 2;" + ends, want: kinds(unsent)},

	{story: twoEvents + "undo A 2; execute A 2 4 11;" + ends, against: sequential},
	{story: "send A 7 A 2; send A 8 A 4; execute A 7 2; execute A 8 4;" + ends, against: sequential},
	{story: "send A 1 A 2 1; execute A 1 2 10; gvt 4; end 9", against: sequential},
	{story: twoEvents + "send A 3 A 9; execute A 3 9; gvt 20; end 20", against: sequential},
	{story: strings.Replace(twoEvents, "4 2", "4 3", 1) + ends, against: sequential, want: kinds(differentEvent)},
	{story: strings.ReplaceAll(twoEvents, " 4 ", " 5 ") + ends, against: sequential, want: kinds(missingEvent)},
	{story: strings.ReplaceAll(twoEvents, " 4 ", " 3 ") + ends, against: sequential, want: kinds(extraEvent)},
	{story: strings.Replace(twoEvents, "11", "12", 1) + ends, against: sequential, want: kinds(differentState)},
	{story: twoEvents + "send A 3 B 5; execute B 3 5;" + ends, against: sequential, want: kinds(extraEvent)},
	{story: "send A 1 A 2 1; execute A 1 2 10;" + ends, against: sequential, want: kinds(missingEvent)},
	{story: ends, against: sequential, want: kinds(missingEvent)},
	{story: "1: execute A 1 2; 1: commit A 1; send B 1 A 2 7; end 3; 1: end 3", against: sequential, want: kinds(differentEvent)},
	{story: "execute B 2 4;" + ends, against: "end 9", want: kinds(unsent, extraEvent)},

	{story: twoEvents + "gvt 1; gvt 1; gvt 1"},
	{story: twoEvents + "stuck", want: kinds(deadlock)},
	{story: twoEvents + "gvt 1; stuck cycle", want: kinds(livelock)},
}

func kinds(k ...spec.Kind) []spec.Kind { return k }

func TestStories(t *testing.T) {
	shown := map[spec.Kind]bool{}
	for _, s := range stories {
		m := NewMonitor(1 + min(1, strings.Count(s.story, "1:")))
		if s.against != "" {
			m.Against = new(History)
			for _, r := range parse(s.against) {
				if err := m.Against.Add(&r); err != nil {
					t.Fatal(err)
				}
			}
		}
		var got []spec.Kind
		findings := append(observe(t, m, parse(s.story)...), m.End()...)
		for _, f := range findings {
			got, shown[f.Kind] = append(got, f.Kind), true
			if f.At == 0 || strings.Contains(fmt.Sprint(f.Message, f.Evidence), "%!") {
				t.Errorf("%s: a finding with no place, or badly worded: %v %v", s.story, f, f.Evidence)
			}
		}
		if !slices.Equal(got, s.want) {
			t.Errorf("%s:\nwant %v, got %v", s.story, s.want, findings)
		}
	}
	for _, k := range Kinds {
		if !shown[k] {
			t.Errorf("no story shows %v", k)
		}
	}
	if len(shown) != len(Kinds) {
		t.Errorf("%d kinds are found and %d listed", len(shown), len(Kinds))
	}
}

func TestRecordsThatNoRunCanLog(t *testing.T) {
	for story, want := range map[string]string{
		cancels + redoes + "send A 2 B 4":                         "already used by the send at line 3",
		"send A 1 A 2; end 9; execute A 1 2":                      "after end",
		"send A 1 A 2; execute A 1 2; 1: execute A 2 3":           "runs in another file",
		"send A 1 A nan":                                          "NaN",
		"send A 1 A 2; execute A 1 2; 1: send B 2 A 3; wrong A 1": "there is no op",
	} {
		var err error
		m := NewMonitor(2)
		for _, r := range parse(story) {
			_, err = m.Observe(&r)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", story, want, err)
		}
	}
}

// A faulty engine may log anything, and the books must stay sound after every finding.
func TestNonsenseKeepsTheBooksSound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	ops := []Op{Send, Send, Execute, Execute, Execute, Undo, GVT, Commit, Commit, Receive, Cancel, Annihilate, Keep, Coast}
	for run := range 1000 {
		m := NewMonitor(2)
		m.Finite, m.Against = run%2 == 0, new(History)
		for i := range 80 {
			lp := LP(random.IntN(3))
			r := Record{
				Op: ops[random.IntN(len(ops))], Rank: int32(lp % 2), LP: lp, To: LP(random.IntN(4)), ID: ID(i/10 + random.IntN(4)),
				Time: spec.Time(i/10 + random.IntN(3)), State: Digest(random.IntN(3)),
			}
			if r.Op == GVT && run%3 == 0 {
				continue
			}
			_ = m.Against.Add(&r) // it refuses what is not sequential,
			_, _ = m.Observe(&r)  // and this an id that is used again
			if int(lp) >= len(m.processes) {
				continue
			}
			if p := &m.processes[lp]; len(p.sent) != sentBy(p.events) || int(max(p.final, p.committed)) > len(p.events) || min(p.final, p.committed) < 0 {
				t.Fatalf("run %d, record %d: %+v", run, i, p)
			}
		}
		m.End()
	}
}

func TestAKnownEndTimeBringsFindingsForward(t *testing.T) {
	for end, want := range map[spec.Time]int{0: 0, 4: 0, 9: 1} {
		m := NewMonitor(1)
		m.EndTime = end
		if found := observe(t, m, parse(sends+"gvt 5")...); len(found) != want {
			t.Errorf("end time %v: %v", end, found)
		}
	}
}

// deciding prints what a model checker keeps of a value.
func deciding(v reflect.Value) (text string) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).Tag.Get("explore") != "-" {
				text += deciding(v.Field(i))
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			text += deciding(v.Index(i))
		}
	default:
		text = fmt.Sprint(v)
	}
	return "(" + text + ")"
}

func TestAFiniteMonitorForgetsThePath(t *testing.T) {
	const cycle = "undo A 1; cancel A 2; annihilate B 2;" + redoes + "send A 2 B 4;"
	state := func(story string, confirm Digest) string {
		m := NewMonitor(1)
		m.Finite = true
		if found := observe(t, m, parse(story)...); found != nil {
			t.Fatal(found)
		}
		m.Confirm(0, confirm)
		return deciding(reflect.ValueOf(*m))
	}
	if state(sends+cycle+"gvt 1", 0) != state(sends+cycle+cycle+"gvt 1", 0) {
		t.Error("a second round of the same rollback makes a new state")
	}
	if state("send A 1 B 1; send B 2 A 1", 0) != state("send B 2 A 1; send A 1 B 1", 0) {
		t.Error("the order of independent sends makes a new state")
	}
	never := state(strings.TrimSuffix(twoEvents, "; execute A 2 4 11;"), 0)
	if state(twoEvents+"undo A 2", 11) != never || state(twoEvents+"undo A 2", 12) == never {
		t.Error("a rollback must be forgotten exactly if it restored the right state")
	}
}

func TestMemoryFollowsTheWindow(t *testing.T) {
	const processes = 100
	for _, c := range []struct{ gvt, commit, lose bool }{{gvt: true, commit: true}, {gvt: true}, {commit: true}, {gvt: true, commit: true, lose: true}} {
		m, most, found := NewMonitor(1), 0, 0
		do := func(r Record) { found += breaches(observe(t, m, r)) }
		do(Record{Op: Send, ID: 0})
		n := 5000
		if c.lose {
			n = 4 * maxSuspects
		} else if !c.commit {
			n = maxUncommitted * 11 / 10
		}
		for i := range n {
			lp, now := LP(i*7%processes), spec.Time(i)
			do(Record{Op: Execute, LP: lp, ID: ID(i), Time: now})
			do(Record{Op: Send, LP: lp, To: LP((i + 1) * 7 % processes), ID: ID(i + 1), Time: now + 1})
			if c.lose {
				do(Record{Op: Send, LP: lp, ID: ID(-1 - i), Time: now})
			}
			if c.gvt {
				do(Record{Op: GVT, Time: now + 1})
			}
			if c.commit {
				do(Record{Op: Commit, LP: lp, ID: ID(i)})
			}
			most = max(most, len(m.messages.rows)+len(m.suspects)+processes*len(m.processes[lp].events))
		}
		found += breaches(m.End())
		limit, want := 1000, 0
		if c.lose {
			limit, want = 3*maxSuspects, n
		} else if !c.commit {
			limit += maxUncommitted
		}
		if most > limit || found != want {
			t.Errorf("%+v: held %d things and found %d, want at most %d and %d", c, most, found, limit, want)
		}
	}
}

func breaches(findings []spec.Finding) (n int) {
	for _, f := range findings {
		n += 1 + f.Repeats
	}
	return n
}

// An engine may drop its sends beyond the end time, and still run a closing event there.
func TestHoweverManyLooseEndsTheEndTimeDecides(t *testing.T) {
	const n = 3 * maxSuspects
	for end, want := range map[spec.Time]int{1: 0, 4: 3, 2 * n: n} {
		m, found := NewMonitor(1), 0
		do := func(r ...Record) { found += breaches(observe(t, m, r...)) }
		do(Record{Op: Send, Time: n + 1})
		for i := 1; i <= n; i++ {
			do(Record{Op: Send, ID: ID(i), Time: spec.Time(i)})
		}
		do(Record{Op: Execute, Time: n + 1}, Record{Op: GVT, Time: n + 2})
		if len(m.suspects) > maxSuspects {
			t.Errorf("%d suspects are held", len(m.suspects))
		}
		do(Record{Op: End, Time: end})
		if found += breaches(m.End()); found != want {
			t.Errorf("with the end at %v: %d are lost, want %d", end, found, want)
		}
	}
}

func TestCensusCountsMessageByMessage(t *testing.T) {
	m1, m2 := Half{To: 1, Time: 4, Content: 1}, Half{To: 1, Time: 4, Content: 2}
	anti := func(h Half) Half { h.Anti = true; return h }
	var ledger Ledger
	expect := func(want int16, held ...Half) {
		t.Helper()
		if got := ledger.Census(held); got.Sum != want {
			t.Errorf("%v with ledger %v: want sum %d, got %+v", held, ledger, want, got)
		}
	}
	expect(0, m1, anti(m2), m2, anti(m1))
	expect(1, m1, anti(m2)) // a count of all messages together would be zero
	expect(-1, m1, anti(m1), anti(m1))
	expect(1, m1, anti(m1), m2)
	ledger.Collect(anti(m1))
	expect(0, m1)
	expect(-1)
	if ledger.Collect(m1); len(ledger) != 0 {
		t.Error("a collected pair stays in the ledger")
	}
}

func ExampleMonitor() {
	const a, b = 0, 1
	m := NewMonitor(1)
	for _, r := range []Record{
		{Op: Send, LP: a, To: b, ID: 1, Time: 7},
		{Op: Send, LP: a, To: b, ID: 2, Time: 6},
		{Op: Execute, LP: b, ID: 1, Time: 7},
		{Op: Execute, LP: b, ID: 2, Time: 6},
	} {
		findings, _ := m.Observe(&r)
		for _, f := range findings {
			fmt.Println(f)
		}
	}
	// Output: tw.order/straggler: B executes the straggler m2 at 6 without rolling back its event at 7
}
