package tw

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/spec"
)

// judgeSettling judges a story, settling at every chance as in a small log, or
// never before the end as may happen in a large one.
func judgeSettling(story string, eagerly bool) (got []spec.Kind, err error) {
	m := NewMonitor(1 + min(1, strings.Count(story, "1:")))
	var found []spec.Finding
	for _, r := range parse(story) {
		if m.respite = math.MaxInt; eagerly {
			m.respite = 0
		}
		findings, err := m.Observe(&r)
		if err != nil {
			return nil, err
		}
		found = append(found, findings...)
	}
	for _, f := range append(found, m.End()...) {
		got = append(got, f.Kind)
	}
	return got, nil
}

const (
	// A's event at 5, after GVT has passed its first, sends the message 4 in vain.
	laterVain = "send A 3 A 5; gvt 5; execute A 3 5; send A 4 B 6; undo A 3;"
	bothEnd   = "1: gvt 9; 1: end 9;" + ends
	// B, in rank 1, executes the message 2 and undoes it.
	remote = "1: execute B 2 4; 1: undo B 2;"
)

var largeAndSmall = []struct {
	story string
	want  []spec.Kind
}{
	// An optional line is missed wherever the rank's others are, and only in such a rank.
	{undoes + redoes + laterVain + "cancel A 4; execute A 3 5;" + ends, kinds(uncancelled)},
	{undoes + "cancel A 2;" + redoes + laterVain + "cancel A 4; annihilate B 4; execute A 3 5;" + ends, kinds(unmatched)},
	{undoes + "cancel A 2;" + redoes + remote + "send A 3 C 5; undo A 1; cancel A 3; annihilate C 3;" + redoes + bothEnd, nil},
	{twoEvents + "gvt 5; commit A 2; end 9", nil},
	{undoes + redoes + "1: send B 5 B 1; 1: execute B 5 1; 1: send B 6 B 3; 1: undo B 5; 1: cancel B 6; 1: execute B 5 1;" + bothEnd, nil},
	// B executes nothing, so its rank is unknown, and any rank's lines count.
	{sends + "send A 3 B 5; undo A 1; cancel A 2; cancel A 3; 1: annihilate B 2;" + redoes + bothEnd, kinds(unmatched)},
	// Of three messages with no cancel, only the one in the middle is below the end time.
	{"send A 1 A 2; execute A 1 2; send A 2 B 12; send A 3 B 4; send A 4 B 13; undo A 1;" + redoes +
		"send A 5 A 20; gvt 20; execute A 5 20; send A 6 B 21; undo A 5; cancel A 6; end 9", kinds(uncancelled)},

	{sends + "1: execute B 2 4; send A 3 B 5; gvt 9; end 9; 1: gvt 5; 1: end 9", kinds(lost)},
	{sends + "1: execute B 2 4; send A 3 B 5; gvt 9; end 9; 1: gvt 5", nil},
	{twoEvents + "gvt 3; end 9; commit A 1; commit A 2", kinds(committedEarly)},
	{"execute A 1 2; send A 1 A 2;" + ends, kinds(unsent)},
	{"1: execute B 2 4; send B 2 B 4; send B 3 A 1; execute A 3 1;" + bothEnd, nil},
	{twoEvents + "receive A 7;" + ends, kinds(unsent)},
	{sends + "receive B 2; receive B 2", kinds(duplicate)},
	{sends + "receive B 2; execute B 2 4; undo B 2; receive B 2; execute B 2 4;" + ends, nil},
	{twoEvents + "coast A 7", kinds(wrongCoast)},
	// Loose ends beyond the horizon are no sign of a missing rank.
	{"execute A 1 2; send A 2 B 10; gvt 20; end 9", kinds(unsent)},

	{undoes + "cancel A 2;" + redoes + "gvt 5; annihilate B 2;" + ends, kinds(unmatched, cancelledBelow)},
	{undoes + redoes + "execute B 2 4; gvt 5; keep A 2;" + ends, kinds(wronglyKept, sentBelow, orphanCommitted)},
}

// The kinds of a story with several are those that one way of settling or the other gives.
func TestFindingsInLargeAndSmallLogs(t *testing.T) {
	for _, s := range largeAndSmall {
		for _, eagerly := range []bool{true, false} {
			got, err := judgeSettling(s.story, eagerly)
			if err != nil || (got == nil) != (s.want == nil) || slices.ContainsFunc(got, func(k spec.Kind) bool { return !slices.Contains(s.want, k) }) {
				t.Errorf("%s, eagerly %v: want %v, got %v %v", s.story, eagerly, s.want, got, err)
			}
		}
	}
}

func TestAVerdictDoesNotDependOnWhenTheBooksAreSettled(t *testing.T) {
	var lawful [][]string
	for _, story := range []string{
		cancels + redoes + laterVain + "cancel A 4; receive B 4; annihilate B 4; execute A 3 5; commit A 1; gvt 6; commit A 3;" + ends,
		undoes + redoes + "keep A 2; gvt 3; commit A 1; receive B 2; execute B 2 4; gvt 5; commit B 2;" + ends,
		twoEvents + "gvt 3; commit A 1; undo A 2; coast A 1 10; execute A 2 4 11; gvt 5; commit A 2;" + ends,
		sends + "commit A 1; execute B 2 4; send B 3 A 4; commit B 2; execute A 3 4; commit A 3; end 9",
	} {
		if got, err := judgeSettling(story, true); got != nil || err != nil {
			t.Fatal(story, got, err)
		}
		lawful = append(lawful, strings.Split(story, ";"))
	}
	random, violated := rand.New(rand.NewPCG(1, 2)), 0
	for run := range 10_000 {
		lines := slices.Clone(lawful[run%len(lawful)])
		for range 1 + random.IntN(3) { // a line is dropped, copied or moved
			i, how := random.IntN(len(lines)-1), random.IntN(3)
			line := lines[i]
			if how != 1 {
				lines = slices.Delete(lines, i, i+1)
			}
			if how != 0 {
				lines = slices.Insert(lines, random.IntN(len(lines)), line)
			}
		}
		story := strings.Join(lines, ";")
		small, errSmall := judgeSettling(story, true)
		large, errLarge := judgeSettling(story, false)
		if errSmall != nil || errLarge != nil { // a reused id is known only within the window
			continue
		}
		if (small == nil) != (large == nil) {
			t.Errorf("%s: %v in a small log and %v in a large one", story, small, large)
		}
		violated += min(1, len(small))
	}
	if violated < 2500 {
		t.Errorf("only %d stories break a law", violated)
	}
}

func TestLaggingCommitsAreStillJudged(t *testing.T) {
	const n = maxUncommitted + 1000
	all := make([]ID, n)
	for i := range all {
		all[i] = ID(i)
	}
	for name, c := range map[string]struct {
		prompt  bool // the first commit
		commits []ID
		found   int
		late    bool
	}{
		"all":                      {commits: all},
		"all, with two exchanged":  {commits: slices.Concat([]ID{1, 0}, all[2:]), found: 1},
		"too few to tell":          {commits: []ID{0, 0}, late: true},
		"a repeat of a prompt one": {prompt: true, commits: all[:1], found: 1},
	} {
		m, found := NewMonitor(1), 0
		for _, id := range all {
			now := spec.Time(id)
			observe(t, m, Record{Op: Send, ID: id, Time: now}, Record{Op: Execute, ID: id, Time: now}, Record{Op: GVT, Time: now + 1})
			if c.prompt && id == 0 {
				observe(t, m, Record{Op: Commit})
			}
		}
		for _, id := range c.commits {
			found += len(observe(t, m, Record{Op: Commit, ID: id}))
		}
		if found != c.found || m.LateCommits() != c.late {
			t.Errorf("%s: found %d, late %v", name, found, m.LateCommits())
		}
	}
}

func TestCommitsOfEventsThatWereWrittenOff(t *testing.T) {
	const run = twoEvents + "send A 3 A 5; execute A 3 5; send A 4 A 6; execute A 4 6; send A 5 A 8; gvt 3; gvt 5; gvt 6;"
	for _, c := range []struct {
		commits, want string
		passedOver    int
	}{
		{"end 9", "", 0},
		{"commit A 1; commit A 2; commit A 3; commit A 4", "", 0},
		{"commit A 3; commit A 4", "", 2},
		{"commit A 3; commit A 1", "not-standing 14 []", 2},
		{"commit A 5", "not-standing 13 [9]", 0},
	} {
		m := NewMonitor(1)
		var found []spec.Finding
		for _, r := range parse(run + c.commits) {
			m.waiting = maxUncommitted + 1 // so the first two events are written off, one at a time
			found = append(found, observe(t, m, r)...)
		}
		if cited(found) != c.want || m.PassedOver() != c.passedOver || m.LateCommits() {
			t.Errorf("%+v: got %q, %d passed over, late %v", c, cited(found), m.PassedOver(), m.LateCommits())
		}
	}
}

func TestAFewEventsAreNotWrittenOffHoweverLongTheyWait(t *testing.T) {
	m := NewMonitor(1)
	observe(t, m, parse(twoEvents+"gvt 5")...)
	observe(t, m, slices.Repeat(parse("gvt 5"), maxUncommitted)...)
	if found := observe(t, m, parse("commit A 7")...); len(found) != 1 {
		t.Errorf("a commit of no event gives %v", found)
	}
}

func TestAProcessActsInOneRankWhicheverIsReadFirst(t *testing.T) {
	for _, act := range []string{"undo A 1", "commit A 1", "cancel A 2", "keep A 2", "coast A 1"} {
		for _, story := range []string{sends + "1: " + act, "1: " + act + ";" + sends + ends} {
			if _, err := judgeSettling(story, true); err == nil || !strings.Contains(err.Error(), "runs in another file") {
				t.Errorf("%s: %v", story, err)
			}
		}
	}
}
