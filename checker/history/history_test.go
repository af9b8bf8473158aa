package history_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/history"
	"github.com/warpcheck/warpcheck/internal/story"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// of reads each story as a file.
func of(stories ...string) ([]history.History, error) {
	var all []hla.Record
	for file, text := range stories {
		records, _ := story.Parse(text)
		for _, r := range records {
			r.At = spec.Line(file, r.At.Line())
			all = append(all, r)
		}
	}
	return history.Of(all, hla.Names{}, []string{"a", "b"})
}

func tell(histories []history.History) (text string) {
	for _, h := range histories {
		text += fmt.Sprintf("[%v", h.Order)
		for _, r := range h.Records {
			if r.Op == hla.Quiet {
				text += " |"
			} else if r.Op != hla.Join {
				text += " " + hla.Names{}.Call(&r)
			}
		}
		text += "]"
	}
	return text
}

func TestOrder(t *testing.T) {
	for want, files := range map[string][]string{
		"[lock-step send(m1) receive(m1) |]":                       {"B get m1, A send m1 B - |"},
		"[lock-step receive(m1) | send(m1) |]":                     {"B get m1 | A send m1 B - |"},
		"[lock-step retract(m1) requestRetraction(m1) |]":          {"B recall m1, A retract m1 |"},
		"[lock-step TAR(1) timeAdvanceGrant(1) |]":                 {"A TAR 1 | wait, A grant 1 |"},
		"[lock-step | TAR(1) |][lock-step | TAR(2) |]":             {"reset | A TAR 1 | reset | reset | A TAR 2 |"},
		"[per-federate send(m2) receive(m2) send(m1)]":             {"A get m2, A send m1 B -", "B send m2 A -"},
		"[per-federate TAR(1) TAR(3)][per-federate TAR(2)]":        {"A TAR 1, reset, A TAR 2", "B TAR 3"},
		"[per-federate TAR(2) TAR(1)]":                             {"A TAR 1 @5-6", "B TAR 2 @3-9"},
		"[per-federate receive(m2) send(m1) receive(m1) send(m2)]": {"A get m2, A send m1 B -", "B get m1, B send m2 A -"},
	} {
		if histories, err := of(files...); err != nil || tell(histories) != want {
			t.Errorf("%q: want %s, got %s %v", files, want, tell(histories), err)
		}
	}
}

func TestReceiversAndStrangers(t *testing.T) {
	histories, err := of("A send m1 ? -", "B get m1, B get m2")
	if err != nil {
		t.Fatal(err)
	}
	h := histories[0]
	send := h.Records[slices.IndexFunc(h.Records, func(r hla.Record) bool { return r.Op == hla.Send })]
	if !slices.Equal(send.To, []hla.Fed{1}) || len(h.Strangers) != 1 || !h.Strangers[2] {
		t.Errorf("m1 goes to %v, and the strangers are %v", send.To, h.Strangers)
	}
}

func TestAMissingIntervalIsAsWideAsTheOrderAllows(t *testing.T) {
	histories, err := of("A join @1-2, A TAR 1 @3-4, A grant 1, A resign @8-9")
	if err != nil {
		t.Fatal(err)
	}
	if grant := histories[0].Records[2]; !histories[0].Timed || grant.Began != 3 || grant.Ended != 9 {
		t.Errorf("%+v", grant)
	}
}

func TestBadInput(t *testing.T) {
	for want, files := range map[string][]string{
		"b:2: m1 is sent again, after A sent it on line 2":  {"A send m1 B -", "B send m1 A -"},
		"a:2: this record ended before an earlier one of A": {"A join @5-6, A resign @3-4"},
	} {
		if _, err := of(files...); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if _, err := of("A send m1 B 0 !, A send m1 B 1"); err != nil {
		t.Error("a refused send uses up no id:", err)
	}
}

func ExampleOf() {
	const a, b = 0, 1
	histories, err := history.Of([]hla.Record{
		{Op: hla.Receive, Fed: b, ID: 1, Time: 3},
		{Op: hla.Send, Fed: a, ID: 1, Time: 3, Unaddressed: true},
	}, hla.Names{}, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(histories[0].Order)
	for _, r := range histories[0].Records {
		fmt.Println(hla.Names{}.Call(&r))
	}
	// Output:
	// per-federate
	// send(m1, 3)
	// receive(m1, 3)
}
