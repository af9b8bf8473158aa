package tw

import (
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/spec"
)

// streamed is the history of a story, read on demand, and what is left to read.
func streamed(t *testing.T, story string) (*History, *[]Record) {
	h, records := new(History), parse(story)
	h.More = func() bool {
		if len(records) > 0 {
			if err := h.Add(&records[0]); err != nil {
				t.Fatal(err)
			}
			records = records[1:]
		}
		return len(records) > 0
	}
	return h, &records
}

func TestComparisonIsTheSameWholeOrStreamed(t *testing.T) {
	const threeEvents = twoEvents + "send A 3 A 6 3; execute A 3 6 12;"
	for _, c := range []struct{ story, against, want string }{
		{threeEvents + ends, threeEvents + "end 9", ""},
		{twoEvents + ends, threeEvents + "end 9", "missing 6 []"},
		{twoEvents + ends, threeEvents + "send A 4 A 7; execute A 4 7", "missing 6 []"},
		{twoEvents + ends, threeEvents + "commit A 3", ""}, // a run that is cut off is complete only below its last event
		{twoEvents + ends, "send A 1 A 2", ""},
		{twoEvents + ends, "end 9", "extra 3 []"},
		{"send A 1 A 0; execute A 1 0;" + ends, "end 9", "extra 2 []"},
		{twoEvents + ends, "send A 1 A 2; send A 2 A 4; execute A 1 2; execute A 2 4; end 9", ""},
		{strings.Replace(twoEvents, "4 2", "4 3", 1) + ends, sequential, "event 4 [4 2]"},
		{"send A 1 A 2 7; send A 2 A 4; execute A 1 2; execute A 2 4;" + ends, sequential, "event 3 [3 1]"},
		{"send A 2 A 4; execute A 2 4;" + ends, sequential, "missing 2 [3]"},
		{"send A 1 A 2; execute A 1 2 13;" + ends, twoEvents + "execute B 3 5; end 9", "state 2 [3], missing 5 []"},
		{"send A 1 A 3;" + ends, sequential, "lost 1 [1 2], missing 3 []"}, // the cause comes first
		{"send A 1 A 2; execute A 1 2 13; send A 2 A 4;" + ends, sequential, "lost 3 [3 4], state 2 [3]"},
		{"send A 1 A -2; execute A 1 -2;" + ends, "execute A 1 -2; end 9", ""},
		{"send A 1 A -2; execute A 1 -2;" + ends, "send A 1 A -2", ""},
		{"send A 1 A 2; send A 2 A 2; execute A 1 2; execute A 2 2;" + ends, "execute A 1 2; execute A 2 2; end 9", ""},
		{"send A 1 B 3; execute A 2 4;" + ends, "end 9", ""}, // a rank is missing
	} {
		whole, _ := streamed(t, c.against)
		for whole.More() {
			continue
		}
		whole.More = nil
		stream, _ := streamed(t, c.against)
		for _, h := range []*History{whole, whole, stream} { // a whole one may be shared
			if _, found := judged(t, c.story, h); cited(found) != c.want {
				t.Errorf("%s against %s, streamed %v: want %s, got %s", c.story, c.against, h == stream, c.want, cited(found))
			}
		}
	}
}

func TestAStreamedHistoryHoldsLittle(t *testing.T) {
	const run = "send A 1 A 1 1; execute A 1 1; execute A 2 2; execute A 3 3; execute B 4 4; execute A 5 5; execute B 6 6; end 9"
	h, unread := streamed(t, run)
	m := NewMonitor(1)
	m.Against = h
	observe(t, m, parse("execute A 1 1; execute A 2 2; execute A 3 3; execute B 9 3; gvt 4")...)
	if len(*unread) != 3 || len(h.processes[0].events) > 1 || len(h.keys) > 0 || !m.Exercised.Has(spec.TWSequential) {
		t.Errorf("at GVT 4, %d records are unread, of %+v", len(*unread), h)
	}
	if m.End(); len(*unread) != 3 || h.Ended() {
		t.Errorf("%d records are unread, though only those below the horizon are needed", len(*unread))
	}
	for h.More() {
		continue
	}
	if len(h.processes[1].events) > 0 || !h.Ended() {
		t.Errorf("B has strayed and its events are kept, or the end is missed: %+v", h)
	}
}

func TestWhatIsNoSequentialRun(t *testing.T) {
	for _, records := range [][]Record{
		parse("execute A 1 2; execute B 2 1"),
		parse("end 1; execute A 1 2"),
		parse("execute A 1 -1; undo A 1"),
		{{Op: Execute, LP: MaxProcesses}},
	} {
		h := new(History)
		for i, r := range records {
			if err := h.Add(&r); (err != nil) != (i == len(records)-1) {
				t.Errorf("record %d of %v gives %v", i, records, err)
			}
		}
	}
}
