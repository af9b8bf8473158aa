// Package story writes federation logs for tests, in a notation short enough to
// read as a story, and rewrites logs in the ways that must not change a verdict.
//
//	A regulates 1, B constrained | A send m1 B 3 | B TAR 5 | A TAR 9, B receive m1 3, *B grant 5 |
//
// A comma ends a record and a bar is a quiet line. A federate joins with its
// first record, unless that is "join" or "absent". A leading * marks the record
// that a test expects to be blamed, a trailing ! a refused call, and @10-20 an
// interval. Subscribers are letters, or ? if unknown. A time of - is absent, and
// "get" is a receive in receive order.
package story

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

var ops = map[string]hla.Op{
	"join": hla.Join, "resign": hla.Resign, "lookahead": hla.ModifyLookahead,
	"regulate": hla.EnableRegulation, "regulating": hla.RegulationEnabled, "unregulate": hla.DisableRegulation,
	"constrain": hla.EnableConstraint, "constraining": hla.ConstraintEnabled, "unconstrain": hla.DisableConstraint,
	"async": hla.EnableAsynchronous, "sync": hla.DisableAsynchronous,
	"send": hla.Send, "receive": hla.Receive, "get": hla.Receive, "retract": hla.Retract, "recall": hla.RequestRetraction,
	"TAR": hla.TAR, "TARA": hla.TARA, "NMR": hla.NMR, "NMRA": hla.NMRA, "FQR": hla.FQR, "grant": hla.Grant,
	"GALT?": hla.QueryGALT, "LITS?": hla.QueryLITS, "time?": hla.QueryTime, "lookahead?": hla.QueryLookahead,
}

var markers = map[string]hla.Op{"|": hla.Quiet, "reset": hla.Reset, "wait": hla.Wait}

// Parse gives a story's records, numbered as lines, and the line that it marks.
// It panics if the story is malformed.
func Parse(story string) (records []hla.Record, marked int) {
	met := map[string]bool{}
	var add func(text string)
	add = func(text string) {
		text, mark := strings.CutPrefix(strings.TrimSpace(text), "*")
		text, interval, _ := strings.Cut(text, "@")
		words := strings.Fields(text)
		if len(words) == 0 {
			return
		}
		r := hla.Record{Op: markers[words[0]]}
		if r.Op == hla.Reset {
			clear(met)
		}
		if r.Op == 0 {
			fed, verb := words[0], words[1]
			first := !met[fed]
			if met[fed] = true; first && verb != "join" && verb != "absent" {
				add(fed + " join @" + interval)
			}
			switch verb {
			case "absent":
				return
			case "regulates":
				add(fed + " regulate " + words[2] + "@" + interval)
				words = []string{fed, "regulating", "0"}
			case "constrained":
				add(fed + " constrain @" + interval)
				words = []string{fed, "constraining", "0"}
			}
			r = record(words)
		}
		if began, ended, ok := strings.Cut(strings.TrimSpace(interval), "-"); ok {
			r.Began, r.Ended = must(strconv.ParseInt(began, 10, 64)), must(strconv.ParseInt(ended, 10, 64))
		}
		r.At = spec.Line(0, len(records)+1)
		if records = append(records, r); mark {
			marked = len(records)
		}
	}
	for text := range strings.SplitSeq(strings.NewReplacer("*|", ",*|,", "|", ",|,", "\n", ",").Replace(story), ",") {
		add(text)
	}
	return records, marked
}

func record(words []string) hla.Record {
	r := hla.Record{Fed: hla.Fed(words[0][0] - 'A'), Op: ops[words[1]], ReceiveOrder: words[1] == "get"}
	if r.Op == 0 {
		panic(fmt.Sprint("no such op: ", words))
	}
	r.Untimed = r.ReceiveOrder
	for _, word := range words[2:] {
		switch {
		case word == "!":
			r.Error = "Refused"
		case word == hla.Unsupported:
			r.Error = word
		case word == "?":
			r.Unaddressed = true
		case word == "-":
			r.Untimed = true
		case word[0] == 'm':
			r.ID = hla.ID(must(strconv.Atoi(word[1:])))
		case 'A' <= word[0] && word[0] <= 'Z':
			for _, letter := range word {
				r.To = append(r.To, hla.Fed(letter-'A'))
			}
		case r.Op == hla.EnableRegulation || r.Op == hla.ModifyLookahead || r.Op == hla.QueryLookahead:
			r.Lookahead = spec.Time(must(strconv.ParseFloat(word, 64)))
		default:
			r.Time, r.Untimed = spec.Time(must(strconv.ParseFloat(word, 64))), false
		}
	}
	return r
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Shuffle interleaves the federates' records anew between the markers. Each keeps its place's number.
func Shuffle(records []hla.Record, random *rand.Rand) (shuffled []hla.Record) {
	for len(records) > 0 {
		n := slices.IndexFunc(records, func(r hla.Record) bool { return r.Op >= hla.Quiet })
		if n < 0 {
			n = len(records)
		}
		own, turns := map[hla.Fed][]hla.Record{}, make([]hla.Fed, n)
		for i, r := range records[:n] {
			own[r.Fed], turns[i] = append(own[r.Fed], r), r.Fed
		}
		random.Shuffle(n, func(i, j int) { turns[i], turns[j] = turns[j], turns[i] })
		for _, fed := range turns {
			shuffled, own[fed] = append(shuffled, own[fed][0]), own[fed][1:]
		}
		next := min(n+1, len(records))
		shuffled, records = append(shuffled, records[n:next]...), records[next:]
	}
	return shuffled
}

// Split gives each federate of one federation a file, in a random order, and drops the markers.
func Split(records []hla.Record, random *rand.Rand) []hla.Record {
	records = slices.DeleteFunc(slices.Clone(records), func(r hla.Record) bool { return r.Op >= hla.Quiet })
	files := map[hla.Fed]int{}
	for i := range records {
		r := &records[i]
		if _, ok := files[r.Fed]; !ok {
			files[r.Fed] = random.IntN(1000)<<10 | int(r.Fed)
		}
		r.At = spec.Line(files[r.Fed], r.At.Line())
	}
	slices.SortStableFunc(records, func(a, b hla.Record) int { return a.At.File() - b.At.File() })
	return records
}

// Unaddress takes the subscribers from every send.
func Unaddress(records []hla.Record) []hla.Record {
	records = slices.Clone(records)
	for i := range records {
		if r := &records[i]; r.Op == hla.Send {
			r.To, r.Unaddressed = nil, true
		}
	}
	return records
}
