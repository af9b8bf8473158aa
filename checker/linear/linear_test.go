package linear_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/warpcheck/warpcheck/checker/linear"
	"github.com/warpcheck/warpcheck/internal/story"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

func check(records []hla.Record, names hla.Names, timeout time.Duration) linear.Result {
	return linear.Check(records, names, timeout, func(*hla.Record, spec.Finding) bool { return false })
}

func parse(text string) []hla.Record {
	records, _ := story.Parse(text)
	return records
}

// orderable tries every order in which rest may follow taken.
func orderable(taken, rest []hla.Record) bool {
	m := hla.NewMonitor(hla.Delayed)
	for i := range taken {
		if len(m.Observe(&taken[i])) > 0 {
			return false
		}
	}
	for i, r := range rest {
		if !slices.ContainsFunc(rest[:i], func(earlier hla.Record) bool { return earlier.Fed == r.Fed }) &&
			!slices.ContainsFunc(rest, func(other hla.Record) bool { return other.Ended < r.Began }) &&
			orderable(append(slices.Clip(taken), r), slices.Delete(slices.Clone(rest), i, i+1)) {
			return true
		}
	}
	return len(rest) == 0
}

const started = "A regulates 1 @1-1, B constrained @2-2, C join @3-3, "

// races hold in the order in which they are written, and not in every order.
var races = []string{
	"A send m1 B 3, A TAR 9, A grant 9, B NMR 5, B receive m1 3, B grant 3, B GALT? 10",
	"A TAR 4, A grant 4, B GALT? 5, C regulate 1, C regulating 0, C TAR 3, C grant 3, B TAR 3, B grant 3",
	"A resign, B TAR 5, B grant 5, B unconstrain, C regulate 1, C regulating 0, C send m1 B 2, B get m1",
	// Only an order in which the send takes effect early allows the receive order.
	"A send m1 C 3, C constrain, C constraining 0, A TAR 9, A grant 9, C TAR 5, C get m1, C grant 5",
}

// jitter gives a race random intervals that keep each federate's order.
func jitter(race string, from int64, random *rand.Rand) (text string) {
	began := map[byte]int64{}
	for i, step := range strings.Split(race, ", ") {
		began[step[0]] = max(began[step[0]], from+int64(i+random.IntN(10)))
		text += fmt.Sprintf("%s @%d-%d, ", step, began[step[0]], began[step[0]]+int64(random.IntN(4)))
	}
	return text
}

// The padding changes nothing, and moves the end of a stretch through the race.
func TestAgainstBruteForce(t *testing.T) {
	random, verdicts := rand.New(rand.NewPCG(1, 1)), map[bool]int{}
	for run := range 600 {
		race := jitter(races[run%len(races)], 10, random)
		want := orderable(nil, parse(started+race))
		verdicts[want]++
		for _, padding := range []int{0, 238 + random.IntN(12)} {
			got := check(parse(started+strings.Repeat("C time? 0 @4-5, ", padding)+race), hla.Names{}, time.Minute)
			if got.TimedOut || (got.Rejection == nil) != want {
				t.Fatalf("%s\nafter %d queries: orderable is %t, got %+v", race, padding, want, got)
			}
		}
	}
	if verdicts[true] < 100 || verdicts[false] < 100 {
		t.Error("the histories are one-sided:", verdicts)
	}
}

// The likeliest order of the first stretch is a dead end, which shows only two stretches later.
func TestAnEarlyChoiceIsTakenBack(t *testing.T) {
	for began, want := range map[int]bool{8: true, 9: false} {
		// Receive order is right only if the send came before the constraint.
		text := started + fmt.Sprintf("C constrain @5-5, C constraining 0 @6-8, A send m1 C 3 @%d-20, ", began) +
			strings.Repeat("A time? 0 @30-31, ", 300) + strings.Repeat("A time? 0 @32-33, ", 300) + "C TARA 0 @40-40, C get m1 @41-41"
		if got := check(parse(text), hla.Names{}, time.Minute); got.TimedOut || (got.Rejection == nil) != want {
			t.Errorf("want %t, got %+v", want, got)
		}
	}
}

const unsafe = started + "B TAR 5 @10-11, B grant 5 @12-12, A TAR 9 @13-14"

func TestARejectionNamesTheCalls(t *testing.T) {
	records := parse(unsafe)
	records[len(records)-1].Ended = math.MaxInt64
	r := check(records, hla.Names{}, time.Minute).Rejection
	if r == nil || r.Law != spec.HLAGrantSafety || r.At.Line() != 9 || !strings.Contains(r.Message, "B's timeAdvanceGrant(5)") ||
		!slices.Contains(r.Evidence, spec.Evidence{At: 10, Shows: "A's TAR(9) began only after it had ended"}) {
		t.Errorf("%+v", r)
	}
}

func TestATimeoutIsNeitherPassNorRejection(t *testing.T) {
	// Twenty federates overlap, so ruling out every order would take years.
	text := unsafe
	for fed := 'D'; fed < 'X'; fed++ {
		text += fmt.Sprintf(", %c async @1-20, %[1]c sync @1-20", fed)
	}
	if got := check(parse(text), hla.Names{}, 20*time.Millisecond); !got.TimedOut || got.Rejection != nil {
		t.Errorf("%+v", got)
	}
}

func TestNamesStayTextInTheDrawing(t *testing.T) {
	names := hla.Names{Feds: []string{"</script><marquee>", `<img src=x onerror="f()">`, "<!--"}}
	page, err := check(parse(unsafe), names, time.Minute).Rejection.Draw()
	if err != nil || !bytes.Contains(page, []byte("marquee")) {
		t.Fatal("the name is not drawn:", err)
	}
	// The page's script puts descriptions into innerHTML, so a JSON escape is not enough.
	for _, markup := range []string{"<marquee", "<img", `\u003cmarquee`, `\u003cimg`, `\u003c!--`} {
		if bytes.Contains(page, []byte(markup)) {
			t.Error("the page holds", markup)
		}
	}
}
