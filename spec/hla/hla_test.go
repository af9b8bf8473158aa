package hla_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/internal/story"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A pair is two stories in the notation of package story, which differ where
// it says {good/bad}. The bad one breaks exactly the listed kinds, the first of
// them at the marked record. With no kinds there is only a good story.
type pair struct{ rule, kinds, text string }

var choice = regexp.MustCompile(`\{([^/]*)/([^}]*)\}`)

func judge(t *testing.T, records []hla.Record) (*report.Report, []string) {
	t.Helper()
	rep, err := check.Federation(records, hla.Names{}, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var kinds []string
	for _, f := range rep.Findings {
		kinds = append(kinds, strings.TrimPrefix(f.Law.String(), "hla.")+"/"+f.Kind)
	}
	return rep, kinds
}

func TestStories(t *testing.T) {
	for _, p := range slices.Concat(lockStep, perFederate, timed) {
		t.Run(p.rule, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 1))
			good, _ := story.Parse(choice.ReplaceAllString(p.text, "$1"))
			variants := [][]hla.Record{good, story.Unaddress(good)}
			for range 8 {
				variants = append(variants, story.Shuffle(good, random))
				if !strings.Contains(p.text, "reset") {
					variants = append(variants, story.Split(good, random))
				}
			}
			for i, records := range variants {
				if rep, kinds := judge(t, records); len(kinds) > 0 {
					t.Fatalf("variant %d of the good story:\n%s", i, rep)
				}
			}
			if p.kinds == "" {
				return
			}
			bad, marked := story.Parse(choice.ReplaceAllString(p.text, "$2"))
			want := strings.Fields(p.kinds)
			rep, kinds := judge(t, bad)
			if !slices.Equal(slices.Sorted(slices.Values(kinds)), slices.Sorted(slices.Values(want))) ||
				rep.Findings[slices.Index(kinds, want[0])].Line.Line != marked {
				t.Fatalf("want %v, the first at line %d:\n%s", want, marked, rep)
			}
			t.Log("\n", rep.Findings)
			for range 16 {
				if rep, kinds := judge(t, story.Shuffle(bad, random)); !slices.Contains(kinds, want[0]) {
					t.Fatalf("shuffled, want %s:\n%s", want[0], rep)
				}
			}
		})
	}
}

func TestEveryKindHasAStory(t *testing.T) {
	if len(hla.Kinds) == 0 {
		t.Error("no kinds are listed")
	}
	for _, k := range hla.Kinds {
		if !slices.ContainsFunc(lockStep, func(p pair) bool { return strings.HasPrefix("hla."+p.kinds+" ", k.String()+" ") }) {
			t.Error("no story breaks", k)
		}
	}
}

// Whatever an RTI does, in whatever order, the monitor goes on.
func TestNonsenseNeverPanics(t *testing.T) {
	words := strings.Fields("join resign lookahead regulate regulating unregulate constrain constraining unconstrain async sync " +
		"send receive get retract recall TAR TARA NMR NMRA FQR grant GALT? LITS? time? lookahead?")
	times := strings.Fields("0 1 2 3 -1 inf -inf 1e308 5e-324")
	random, findings := rand.New(rand.NewPCG(2, 2)), 0
	pick := func(of ...string) string { return of[random.IntN(len(of))] + " " }
	for run := range 1000 {
		text := "A regulates 1, A constrained, B regulates 0, B constrained, C absent |"
		for range 40 {
			text += pick("A", "B", "C") + pick(words...) + pick("m0", "m1", "m2", "m3") + pick("AB", "CBC", "?") + pick(times...) + pick(",", ",", ",", "!,", "|")
		}
		records, _ := story.Parse(text)
		m := hla.NewMonitor(hla.Order(run % 4))
		for i := range records {
			findings += len(m.Observe(&records[i]))
		}
		m.End()
	}
	if findings == 0 {
		t.Error("nonsense broke no law")
	}
}
