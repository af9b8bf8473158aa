package tw

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/spec"
)

// judged runs a story to its end, on as many ranks as it has.
func judged(t *testing.T, story string, against *History) (*Monitor, []spec.Finding) {
	t.Helper()
	m := NewMonitor(1 + min(1, strings.Count(story, "1:")))
	m.Against = against
	return m, append(observe(t, m, parse(story)...), m.End()...)
}

// cited gives each finding as its kind, its line, and the lines of its evidence.
func cited(findings []spec.Finding) string {
	var all []string
	for _, f := range findings {
		lines := []int{}
		for _, e := range f.Evidence {
			lines = append(lines, e.At.Line())
		}
		all = append(all, fmt.Sprint(f.Name, " ", f.At.Line(), " ", lines))
	}
	return strings.Join(all, ", ")
}

// In sends, line 3 sends the message 2; undoes adds line 4.
func TestFindingsCiteTheLinesThatShowThem(t *testing.T) {
	for _, c := range []struct{ story, want string }{
		{undoes + "cancel A 2; receive B 2; annihilate B 2; cancel A 2", "twice 8 [3 4 5 6 7]"},
		{undoes + "receive B 2; execute B 2 4; undo B 2; execute B 2 4;" + redoes + ends, "orphan-committed 8 [3 4 8]"},
		{undoes + redoes + "keep A 2; execute B 2 4; undo B 2;" + ends, "lost 3 [3 7 8 9]"},
		{sends + "execute B 2 4; cancel A 2;" + ends, "wrongly-cancelled 5 [3 5 4]"},
		{sends + "annihilate B 2;" + ends, "wrongly-cancelled 4 [3 4], lost 3 [3 4 5]"},
		{sends + "send A 3 B 5; undo A 1; annihilate B 3;" + redoes + ends, "unmatched 5 [3 5]"},
		{sends + "send A 3 B 5; undo A 1; cancel A 2; cancel A 3; annihilate B 3;" + redoes + ends, "unmatched 6 [3 5 6]"},
		{sends + "cancel B 2", "unmatched 4 []"},
		{"receive A 1; cancel A 1", "unmatched 2 []"},
		{"send B 1 A 2; cancel B 1", ""},
		{undoes + "annihilate C 2", "altered 5 [3]"},
		{undoes + "send A 3 B 5; execute B 3 5;" + redoes + ends, "orphan-committed 6 [5 4 6]"}, // sent by no event

		{"gvt 3; gvt 2", "fell 2 [1]"},
		{twoEvents + "commit A 1; commit A 2; send A 3 B 3", "past 7 [0]"},
		{twoEvents + "gvt 3; commit A 1; gvt 3; undo A 2; undo A 2", "not-standing 9 []"},
		{twoEvents + "undo A 7", "not-standing 5 []"},
		{twoEvents + "gvt 5; commit A 1; undo A 2; undo A 1", "undo 7 [5], undo 8 [5]"},
		{twoEvents + "undo A 2; undo A 1; execute A 1 2 11", "state 7 [3 6]"},
		{twoEvents + "undo A 2; commit A 2", "not-standing 6 [2 4 5]"},
		{twoEvents + "undo A 2; coast A 1", ""},
		{"send A 1 A 2; execute A 1 2; coast A 1 10", ""},

		{twoEvents + "gvt 1; commit A 1; commit A 2; gvt 3; gvt 3", "early 7 [8]"},
		{twoEvents + "send B 3 B 3; execute B 3 3; gvt 1; commit A 1; commit A 2; commit B 3; gvt 3", "early 9 [11]"},
		{twoEvents + "commit A 1; send A 3 B 9; commit A 2; gvt 1; gvt 1", "early 5 [8]"},
		{twoEvents + "commit A 1; send A 3 B 9; gvt 1; commit A 2; gvt 4", "early 5 [7]"},
		{twoEvents + "gvt 1; stuck", "stuck 6 [5]"},
		{twoEvents + "stuck", "stuck 5 []"},

		{"send A 1 B 5; send A 2 B 3;" + ends, "lost 2 [2 3], lost 1 [1 3]"}, // the earliest is the likeliest cause
		{"send A 1 A 2; gvt 3; gvt inf", "lost 1 [1 2]"},
		{"send A 1 A 2; gvt 1; gvt inf; end 9", "lost 1 [1 3]"},
		{"send A 1 A 2; gvt inf", ""},
		{"send A 1 A 2; gvt 3; gvt 1.7976931348623157e308; send A 2 A inf", "lost 1 [1 2]"},
		{"send A 1 A 5; gvt 3; gvt 1.7976931348623157e308", ""}, // ROSS's last GVT says nothing of the end time
		{"send A 1 A 2; 1: gvt 1; gvt 3; 1: gvt 3; send A 2 A 4; gvt inf; 1: gvt 5; 1: gvt inf", "lost 1 [1 3]"},
		{"send A 1 A 2; gvt 1; end 9; 1: gvt 5", ""},
		{"execute A 1 2; 1: send A 2 B 1", ""}, // at start-up, on A's behalf
		{"execute A 1 2; 1: receive A 2; 1: annihilate A 2", ""},
		{"receive A 1; keep A 1", "wrongly-kept 2 []"},
		{twoEvents + "gvt 3; commit A 1; gvt 3; undo A 2; coast A 2", "coast 9 [2 4 8]"},
		{twoEvents + "commit A 1; send A 3 B 9; gvt 2; commit A 2; gvt 3", "early 5 [7], early 8 [9]"},
		{"receive A 7; gvt 9", ""}, // its send may be in what was cut off
	} {
		if _, found := judged(t, c.story, nil); cited(found) != c.want {
			t.Errorf("%s:\nwant %s\ngot  %s", c.story, c.want, cited(found))
		}
	}
}

func TestFindingsSayWhoAndWhat(t *testing.T) {
	for story, want := range map[string]string{
		"send A 1 B 4; execute C 1 4; execute B 1 4; undo B 1":  "m1 was for B and arrives at C",
		"1: execute C 1 4; send A 1 B 4":                        "m1 was for B and arrives at C",
		"send A 1 B 4; execute B 1 5":                           "m1 was stamped 4 and B executes it at 5",
		"1: execute B 1 5; send A 1 B 4":                        "m1 was stamped 4 and B executes it at 5",
		"send C 1 B 4;" + ends:                                  "m1, from C to B and stamped 4, is lost",
		"send B 1 B 2; execute B 1 2; gvt 1; commit B 1; gvt 1": "B commits an event at 2, beyond GVT 1",
		"gvt 1; stuck": "GVT stays at 1",
		"stuck":        "there is no GVT yet",
	} {
		if _, found := judged(t, story, nil); len(found) == 0 || !strings.Contains(found[0].Message, want) {
			t.Errorf("%s: want %q, got %v", story, want, found)
		}
	}
}

func TestAWrongArrivalIsCitedEvenIfItIsSeenBeforeTheSend(t *testing.T) {
	for story, want := range map[string]string{
		"1: execute C 1 4; send A 1 B 4":           "altered 1 [2]",
		"1: receive C 1; send A 1 B 4":             "altered 2 [2]",
		"send A 1 B 4; receive C 1; execute B 1 4": "altered 2 [1]", // and the send has the last word
	} {
		if _, found := judged(t, story, nil); cited(found) != want {
			t.Errorf("%s: want %s, got %s", story, want, cited(found))
		}
	}
}

func TestNames(t *testing.T) {
	if got := fmt.Sprint(LP(0), LP(25), LP(26), LP(-1)); got != "A Z P26 P-1" {
		t.Errorf("the default names are %s", got)
	}
	m := NewMonitor(1)
	m.Name = func(LP) string { return "radar" }
	if found := observe(t, m, Record{Op: Undo, Name: "ping"}); !strings.HasPrefix(found[0].Message, "radar undoes ping") {
		t.Error(found)
	}
}

// A law that is counted as exercised, and was not, is a vacuous pass.
func TestALawIsExercisedOnlyByRecordsThatCouldBreakIt(t *testing.T) {
	for _, c := range []struct {
		law             spec.Law
		does, doesNotDo string
	}{
		{spec.TWAnnihilation, undoes + redoes + ends, twoEvents + ends},
		{spec.TWAnnihilation, undoes + redoes + "keep A 2", undoes + "cancel A 2"},
		{spec.TWAnnihilation, "census 0", "gvt 1"},
		{spec.TWGVTFloor, "gvt 1", sequential},
		{spec.TWOrder, "execute A 1 2", "send A 1 A 2"},
		{spec.TWRestore, undoes + "execute A 1 2 10", undoes + "execute A 1 2"},
		{spec.TWCommit, twoEvents + "commit A 1", twoEvents + ends},
		{spec.TWDelivery, twoEvents + "gvt 3", twoEvents + "gvt 2"},
		{spec.TWDelivery, twoEvents + "gvt 1.7976931348623157e308; end 3", twoEvents + "gvt 1.7976931348623157e308; end 2"},
		{spec.TWProgress, "gvt 9; end 9", "gvt 8; end 9"},
		{spec.TWProgress, "gvt 1.7976931348623157e308; end inf", "gvt inf"},
		{spec.TWProgress, "gvt 9; end 9; 1: end 9", "gvt 9; end 10; 1: end 9"},
		{spec.TWProgress, "1: end 9;" + ends, "1: gvt 9;" + ends},
		{spec.TWProgress, ends, "end 9"},
	} {
		for story, want := range map[string]bool{c.does: true, c.doesNotDo: false} {
			if m, _ := judged(t, story, nil); m.Exercised.Has(c.law) != want {
				t.Errorf("%s: exercises %v is %v", story, c.law, !want)
			}
		}
	}
}

func TestOnlyMessagesBothToAndFromNowhereShowAMissingRank(t *testing.T) {
	const to, from, lostAtHome = "send A 1 B 3;", "execute A 2 4;", "send A 3 A 5;"
	for story, want := range map[string]string{
		to + from + lostAtHome + "receive A 7;" + ends: "partial: lost 3 [3 5]",
		"execute C 2 2;" + to + lostAtHome + ends:      "partial: lost 3 [3 4]",
		to + lostAtHome + ends:                         "lost 1 [1 3], lost 2 [2 3]",
		from + lostAtHome + ends:                       "unsent 1 [1], lost 2 [2 3]",
		"send A 1 B 9;" + from + "gvt 10; end 9":       "unsent 2 [2]",
	} {
		m, found := judged(t, story, nil)
		got := cited(found)
		if m.Partial() {
			got = "partial: " + got
		}
		if got != want {
			t.Errorf("%s: want %s, got %s", story, want, got)
		}
	}
}

func TestARankThatIsMissingStaysMissing(t *testing.T) {
	m := NewMonitor(1)
	m.EndTime = 9
	if found := observe(t, m, parse("send A 1 B 3; execute A 2 4; gvt 5; send A 3 B 6;"+ends)...); found != nil || !m.Partial() {
		t.Errorf("partial %v, with %v", m.Partial(), found)
	}
}

func TestPassedOverEventsAreCounted(t *testing.T) {
	const more = "send A 3 A 5; execute A 3 5; send A 4 A 6; execute A 4 6;"
	if m, _ := judged(t, twoEvents+more+"gvt 9; commit A 2; commit A 4", nil); m.PassedOver() != 2 {
		t.Errorf("%d events were passed over, want 2", m.PassedOver())
	}
}

func TestTheLimitsOfARecord(t *testing.T) {
	ended := parse("execute A 1 2; end 9")
	for _, r := range []Record{
		{Rank: 1, LP: 1}, {Op: GVT, Rank: -1}, {Op: GVT, Rank: 2}, {Op: Send, Rank: 1, LP: -1}, {Op: Send, Rank: 1, LP: MaxProcesses},
		{Op: Send, Rank: 1, To: MaxProcesses}, {Op: Undo, Rank: 1},
	} {
		m := NewMonitor(2)
		observe(t, m, ended...)
		if _, err := m.Observe(&r); err == nil {
			t.Errorf("%+v was admitted", r)
		}
	}
	observe(t, NewMonitor(1), slices.Concat(ended, parse("gvt 9; commit A 1; census 0; stuck; end 9"))...)

	m := NewMonitor(2)
	observe(t, m, Record{Op: Send, At: spec.Line(0, 1)})
	if _, err := m.Observe(&Record{Op: Send, Rank: 1, At: spec.Line(1, 1)}); err == nil || !strings.Contains(err.Error(), "another file") {
		t.Errorf("an id in two files gives %v", err)
	}
}
