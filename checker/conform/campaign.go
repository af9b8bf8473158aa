package conform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

const (
	// overtime is how long the suite and the shrinker may go on past the duration.
	overtime = 4 * time.Second
	// The test ends when the target has failed so often. A hang counts as several.
	maxFailures, hang = 12, 4
)

// A campaign is one run of the test: what it has learnt about the target, and found.
type campaign struct {
	Options
	ctx    context.Context
	target target
	began  time.Time

	unsupported map[form]bool
	responsive  bool          // some callback has come
	lag         time.Duration // how long callbacks have trailed a quiet
	steering    steering

	faults    []*fault
	failures  []*session // one for each service in which the target failed
	strikes   int        // towards maxFailures
	exercised spec.LawSet

	federations, calls int
	replayed           int // of the calls, those spent on findings
	cases, dueCases    int
	reported           time.Time
}

func test(ctx context.Context, t target, o Options) (*report.Report, error) {
	o.Wait = cmp.Or(o.Wait, DefaultWait)
	c := &campaign{Options: o, ctx: ctx, target: t, began: time.Now(), unsupported: map[form]bool{}, steering: newSteering()}
	if o.Replay == "" {
		c.explore()
	} else if err := c.replay(); err != nil {
		return nil, err
	}
	return c.report(time.Since(c.began))
}

func (c *campaign) explore() {
	c.probe()
	cases := suite()
	for c.Shard.nth(c.dueCases) < len(cases) {
		c.dueCases++
	}
	for ; c.cases < c.dueCases && c.going() && !c.past(overtime/2); c.cases++ {
		corner := cases[c.Shard.nth(c.cases)]
		s := c.begin(c.unproven, brisk).play(corner.program)
		drain(s)
		c.review(s, "the corner case "+corner.name)
	}
	for n := 0; c.more(n, DefaultRuns, c.began) && c.going(); n++ {
		s := c.begin(c.unproven, brisk)
		improvise(s, rand.New(rand.NewPCG(c.Seed, uint64(c.Shard.nth(n)))))
		c.review(s, fmt.Sprintf("random federation %d of seed %d", c.Shard.nth(n), c.Seed))
	}
}

// probe lets the target start, and tries a send with no stamp: an adapter may insist on one.
func (c *campaign) probe() {
	s := c.begin(c.unproven, brisk).play(program(fedA.regulates(1), fedB.constrained()))
	if s.failed() {
		c.strikes = maxFailures
	} else if c.began = time.Now(); !s.over {
		send := hla.Record{Op: hla.Send, ID: 1, To: []hla.Fed{1}, Untimed: true}
		if s.call(send); len(s.sent) == 0 {
			c.unsupported[formOf(&send)] = true
			s = c.begin(c.unproven, brisk)
		}
	}
	c.review(s, "the first calls")
}

// A form is a service, or a special use of it that an RTI may lack by itself.
type form struct {
	op      hla.Op
	special string
}

func formOf(call *hla.Record) form {
	switch lookahead := call.Op == hla.EnableRegulation || call.Op == hla.ModifyLookahead; {
	case call.Op == hla.Send && call.Untimed:
		return form{call.Op, "without a stamp"}
	case lookahead && call.Lookahead <= 0:
		return form{call.Op, "without a positive lookahead"}
	}
	return form{op: call.Op}
}

func (c *campaign) lacks(call *hla.Record) bool {
	return len(c.unsupported) > 0 && (c.unsupported[form{op: call.Op}] || c.unsupported[formOf(call)])
}

// hasty reports whether the target has printed quiet with callbacks still to come.
func (c *campaign) hasty() bool { return c.lag > 0 }

// going is false once the test is interrupted or the target is beyond use.
func (c *campaign) going() bool { return c.ctx.Err() == nil && c.strikes < maxFailures }

// past reports whether the duration has been exceeded by d.
func (c *campaign) past(d time.Duration) bool {
	return c.Duration > 0 && time.Since(c.began) > c.Duration+d
}

// review pursues what a session found.
func (c *campaign) review(s *session, origin string) {
	c.federations++
	s.origin = origin
	before := c.calls
	for _, found := range s.findings {
		c.pursue(s, found.Kind)
	}
	c.survived(s)
	c.replayed += c.calls - before
	if c.Progress != nil && time.Since(c.reported) > time.Second/5 {
		c.reported = time.Now()
		c.Progress(c.federations, c.calls, len(c.faults))
	}
}

// survived reports whether the target came through a session. If not, the
// failure is kept, and shrunk unless each try would take a timeout.
func (c *campaign) survived(s *session) bool {
	if !s.failed() {
		return s.err == nil
	}
	if c.strikes++; s.hung() {
		c.strikes += hang - 1
	}
	if slices.ContainsFunc(c.failures, func(other *session) bool { return other.last == s.last || other.erratic && !c.going() }) {
		return false
	}
	hung := s.hung()
	fails := func(p calls) *session {
		t := c.begin(never, brisk).play(p)
		if hung = t.hung(); !t.failed() || t.last != s.last {
			return nil
		}
		return t
	}
	enough := time.Now().Add(overtime / 2)
	stop := func() bool { return hung || !c.going() || time.Now().After(enough) }
	if s.erratic = !stop() && fails(s.program) == nil && !stop(); !s.erratic && !stop() {
		// The last try is on a new process, in case earlier federations had a part in it.
		if small, _ := shrink(s, fails, stop); !hung && fails(small.program) != nil && fails(small.program) != nil {
			s = small
		}
	}
	// Such a failure strikes at any call, so a second says nothing new.
	if !s.erratic || !slices.ContainsFunc(c.failures, func(other *session) bool { return other.erratic }) {
		c.failures = append(c.failures, s)
	}
	return false
}

// failed reports whether the target failed, and not because the test was interrupted.
func (s *session) failed() bool { return s.err != nil && s.ctx.Err() == nil }

func (s *session) hung() bool {
	f, ok := errors.AsType[*failure](s.err)
	return ok && f.hung || errors.Is(s.err, ErrRestless)
}
