package galt_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// federation joins a regulating, constrained federate for each lookahead.
func federation(a galt.Algorithm, lookaheads ...spec.Time) *galt.Manager {
	m := galt.New(a)
	for i, l := range lookaheads {
		for _, op := range []hla.Op{hla.Join, hla.EnableRegulation, hla.EnableConstraint} {
			m.Call(&hla.Record{Op: op, Fed: hla.Fed(i), Lookahead: l})
		}
	}
	m.Rest(nil)
	return m
}

// parse reads a call such as "A NMR 5", "A send 1 B 3" (message 1, stamped 3) or "A retract 1".
func parse(text string) hla.Record {
	words := strings.Fields(text)
	r := hla.Record{Fed: hla.Fed(words[0][0] - 'A'), Op: hla.Join}
	for r.Op.Short() != words[1] {
		r.Op++
	}
	r.Untimed = r.Op == hla.Send
	for k, word := range words[2:] {
		switch x, err := strconv.ParseFloat(word, 64); {
		case word == "*":
			r.Unaddressed = true
		case err != nil:
			r.To = append(r.To, hla.Fed(word[0]-'A'))
		case k == 0 && (r.Op == hla.Send || r.Op == hla.Retract):
			r.ID = hla.ID(x)
		case r.Op == hla.EnableRegulation || r.Op == hla.ModifyLookahead:
			r.Lookahead = spec.Time(x)
		default:
			r.Time, r.Untimed = spec.Time(x), false
		}
	}
	return r
}

func show(r hla.Record) string {
	switch name := (hla.Names{}).Fed(r.Fed); {
	case r.Error != "":
		return r.Error
	case r.Op == hla.QueryLookahead:
		return r.Lookahead.String()
	case r.Op.IsQuery() && r.Untimed && r.Time == 0:
		return "undefined"
	case r.Op.IsQuery():
		return r.Time.String()
	case r.Op == hla.RequestRetraction:
		return fmt.Sprintf("%s retracts m%d", name, r.ID)
	case r.ReceiveOrder:
		return fmt.Sprintf("%s gets m%d", name, r.ID)
	case r.Op == hla.Receive:
		return fmt.Sprintf("%s gets m%d@%v", name, r.ID, r.Time)
	case r.Op.IsCallback():
		return fmt.Sprintf("%s %s %v", name, map[hla.Op]string{hla.Grant: "at", hla.RegulationEnabled: "regulates", hla.ConstraintEnabled: "constrained"}[r.Op], r.Time)
	}
	return ""
}

func name(s galt.Step) string { return fmt.Sprint(hla.Names{}.Fed(s.Fed), " ", s.Kind) }

// do makes calls, between commas, and tells what comes of them. Among them may
// be an enabled step, such as "A grant", or "steps", which lists those.
func do(rti galt.RTI, calls string) (told []string) {
	for call := range strings.SplitSeq(calls, ",") {
		call, steps := strings.TrimSpace(call), rti.Steps(nil)
		var records []hla.Record
		if k := slices.IndexFunc(steps, func(s galt.Step) bool { return name(s) == call }); k >= 0 {
			records = rti.Take(steps[k], nil)
		} else if call == "steps" {
			var names []string
			for _, s := range steps {
				names = append(names, name(s))
			}
			told = append(told, "["+strings.Join(names, "; ")+"]")
		} else {
			records = append(records, parse(call))
			rti.Call(&records[0])
		}
		for _, r := range records {
			if text := show(r); text != "" {
				told = append(told, text)
			}
		}
	}
	return told
}

// play does the calls of each line, and compares all that comes of them, up to
// rest, with what follows the arrow.
func play(t *testing.T, rti galt.RTI, story string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(story)) {
		calls, want, _ := strings.Cut(line, "->")
		told := do(rti, calls)
		for steps := rti.Steps(nil); len(steps) > 0; steps = rti.Steps(nil) {
			told = append(told, do(rti, name(steps[0]))...)
		}
		if got := strings.Join(told, ", "); got != strings.TrimSpace(want) {
			t.Fatalf("%s\ngave: %s", strings.TrimSpace(line), got)
		}
	}
}
