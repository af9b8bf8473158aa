package galt_test

import (
	"fmt"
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
		default:
			r.Time, r.Lookahead, r.Untimed = spec.Time(x), spec.Time(x), false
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
	case r.Op.IsQuery() && r.Untimed:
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

// play makes the calls of each line, and compares all that comes of them, up to
// rest, with what follows the arrow.
func play(t *testing.T, rti galt.RTI, story string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(story)) {
		calls, want, _ := strings.Cut(line, "->")
		var records []hla.Record
		for call := range strings.SplitSeq(calls, ",") {
			r := parse(call)
			rti.Call(&r)
			records = append(records, r)
		}
		for steps := rti.Steps(nil); len(steps) > 0; steps = rti.Steps(nil) {
			records = rti.Take(steps[0], records)
		}
		var got []string
		for _, r := range records {
			if text := show(r); text != "" {
				got = append(got, text)
			}
		}
		if got := strings.Join(got, ", "); got != strings.TrimSpace(want) {
			t.Fatalf("%s\ngave: %s", strings.TrimSpace(line), got)
		}
	}
}
