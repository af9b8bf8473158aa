package conform_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/conform"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// locked is the reference behind one lock. With a race, it lets go of the lock
// between reading GALT and granting.
type locked struct {
	mu      sync.Mutex
	manager *galt.Manager
	race    bool
}

func newLocked(race bool) *locked {
	return &locked{manager: galt.New(galt.SlidingWindow{}), race: race}
}

func (l *locked) Call(r *hla.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.manager.Call(r)
}

func (l *locked) Poll(fed hla.Fed, out []hla.Record) []hla.Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		steps := l.manager.Steps(nil)
		i := slices.IndexFunc(steps, func(s galt.Step) bool { return s.Fed == fed })
		if i < 0 {
			return out
		}
		if l.race && steps[i].Kind == galt.Grant {
			l.mu.Unlock()
			runtime.Gosched()
			l.mu.Lock()
		}
		out = l.manager.Take(steps[i], out)
	}
}

func TestCorrectConcurrentManagerPasses(t *testing.T) {
	err := conform.TestConcurrent(t.Context(), func() conform.ConcurrentManager { return newLocked(false) }, conform.Options{})
	if err != nil {
		t.Fatal(err)
	}
}

func TestRaceIsFoundThatPerFederateLawsMiss(t *testing.T) {
	for seed := range uint64(5000) {
		records, err := conform.Record(t.Context(), newLocked(true), seed, 20, time.Second)
		if err != nil {
			continue
		}
		page := filepath.Join(t.TempDir(), "race.html")
		timed, err := check.Federation(records, hla.Names{}, check.Options{Draw: page})
		if err != nil {
			t.Fatal(err)
		}
		for i := range records {
			records[i].Began, records[i].Ended = 0, 0
		}
		untimed, err := check.Federation(records, hla.Names{}, check.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if timed.Verdict != report.Violated || untimed.Verdict != report.Holds {
			continue
		}
		if f := timed.Findings[0]; f.Law != spec.HLAGrantSafety && f.Law != spec.HLAEnabling && f.Law != spec.HLAQuery ||
			!strings.Contains(f.Message, "no order of the calls") {
			t.Errorf("the race is told as:\n%v", f)
		}
		if html, err := os.ReadFile(page); err != nil || !strings.Contains(string(html), "timeAdvanceGrant") {
			t.Errorf("the picture lacks the grant: %v", err)
		}
		return
	}
	t.Fatal("no run showed the race in its intervals alone")
}

func TestConcurrentSavesWhatItFinds(t *testing.T) {
	out := t.TempDir()
	err := conform.TestConcurrent(t.Context(), func() conform.ConcurrentManager { return newLocked(true) },
		conform.Options{Runs: 5000, Out: out, Timeout: time.Second})
	if f, ok := errors.AsType[*report.Failure](err); !ok || f.Verdict != report.Violated {
		t.Fatalf("got %v, want a violation", err)
	}
	if r, err := check.Paths([]string{out}, check.Options{}); err != nil || r.Verdict != report.Violated {
		t.Errorf("check on the saved log: %v, %v", r, err)
	}
}

type mute struct{ *locked }

func (mute) Poll(_ hla.Fed, out []hla.Record) []hla.Record { return out }

func TestConcurrentHangIsNoPass(t *testing.T) {
	err := conform.TestConcurrent(t.Context(), func() conform.ConcurrentManager { return mute{newLocked(false)} }, conform.Options{Timeout: 50 * time.Millisecond})
	if f, ok := errors.AsType[*report.Failure](err); !ok || f.Verdict != report.Inconclusive {
		t.Fatalf("got %v, want inconclusive", err)
	}
}

func BenchmarkLinearizeTenThousandCalls(b *testing.B) {
	records, err := conform.Record(b.Context(), newLocked(false), 1, 2000, time.Second)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if r, err := check.Federation(records, hla.Names{}, check.Options{}); err != nil || r.Verdict != report.Holds {
			b.Fatal(r, err)
		}
	}
	b.ReportMetric(float64(len(records)), "records")
}
