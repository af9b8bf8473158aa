package explain_test

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/explain"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
)

// atRest gives a random run, and each beginning of it that ends with a quiet line.
func atRest(t *testing.T, seed uint64, a galt.Algorithm) (logs []string) {
	t.Helper()
	src, out := choice.Seed(seed), new(bytes.Buffer)
	s := federation.Random(src, federation.Calls(federation.Central))
	s.GALT = a
	if err := s.Run(out, src); err != nil {
		t.Fatal(err)
	}
	log := out.String()
	for _, at := range regexp.MustCompile(`"quiet"}\n`).FindAllStringIndex(log, -1) {
		if strings.Contains(log[:at[1]], "join") {
			logs = append(logs, log[:at[1]])
		}
	}
	return logs
}

func of(t *testing.T, log string, a galt.Algorithm) *explain.Explanation {
	t.Helper()
	e, err := explain.Paths([]string{"-"}, explain.Options{Stdin: strings.NewReader(log), Algorithm: a})
	if err != nil {
		t.Fatalf("%v, in\n%s", err, log)
	}
	return e
}

// A right RTI at rest owes nothing. However much order and however many
// subscribers its log loses, it is not accused, and no wait is invented.
func TestARightRTIIsNeverAccused(t *testing.T) {
	quiet, to := regexp.MustCompile(`.*"quiet".*\n`), regexp.MustCompile(`,"to":\[[^]]*\]`)
	lateJoin := regexp.MustCompile(`(?s)"send".*"join","fed":"."}`)
	blocked, unsure := 0, 0
	for seed := range uint64(seeds) {
		for _, log := range atRest(t, seed, galt.SlidingWindow{}) {
			truth := of(t, log, nil)
			if len(truth.Owed)+len(truth.Unsure) > 0 {
				t.Fatalf("seed %d:\n%s\n%s", seed, log, truth)
			}
			loose := quiet.ReplaceAllString(log, "")
			variants := []string{to.ReplaceAllString(log, ""), to.ReplaceAllString(loose, "")}
			if !lateJoin.MatchString(log) { // with no order, a subscriber that is listed is taken to have joined
				variants = append(variants, loose)
			}
			for _, less := range variants {
				e := of(t, less, nil)
				invented := slices.ContainsFunc(e.Blocked, func(r explain.Request) bool {
					by := truth.Blocked[slices.IndexFunc(truth.Blocked, func(b explain.Request) bool { return b.Fed == r.Fed })].By
					return slices.ContainsFunc(r.By, func(holder string) bool { return !slices.Contains(by, holder) })
				})
				if len(e.Owed) > 0 || invented {
					t.Fatalf("seed %d:\n%s\n%s\nbut the whole log shows\n%s", seed, less, e, truth)
				}
				blocked, unsure = blocked+len(e.Blocked), unsure+len(e.Unsure)
			}
		}
	}
	if unsure == 0 || blocked < 10*unsure {
		t.Errorf("%d blocked and %d unsure: doubt should occur, and be rare", blocked, unsure)
	}
}

// The conventional algorithm leaves grants owed. The law of progress, which is
// written apart from the reference, must find the first of them at the same line.
func TestOwedAgreesWithTheLaw(t *testing.T) {
	deadlocks := 0
	for seed := range uint64(seeds) {
		for _, log := range atRest(t, seed, galt.Conventional{}) {
			rep, err := check.Paths([]string{"-"}, check.Options{Stdin: strings.NewReader(log)})
			if err != nil {
				t.Fatal(err)
			}
			e := of(t, log, galt.Conventional{})
			stalled := slices.ContainsFunc(rep.Findings, func(f report.Finding) bool { return f.Law == spec.HLAProgress })
			if stalled != (e.Case == explain.Owed) || stalled && len(e.Algorithm.Cycle) == 0 {
				t.Fatalf("seed %d:\n%s\n%s\n%s", seed, log, e, rep)
			}
			if stalled {
				deadlocks++
				break
			}
		}
	}
	if deadlocks == 0 {
		t.Error("no run deadlocks")
	}
}

const seeds = 40
