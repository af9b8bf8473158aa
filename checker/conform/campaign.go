package conform

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

const (
	// maxFailures is how often an adapter may die or hang before the test ends.
	maxFailures = 3
	// A fault told in more calls than tidy is shrunk again when it recurs, up to maxTries times.
	tidy     = 12
	maxTries = 5
)

// A campaign is one run of the test: what it has learnt about the target, and found.
type campaign struct {
	Options
	ctx    context.Context
	target target

	unsupported map[hla.Op]bool
	noUnstamped bool
	hasty       bool          // callbacks have come after a quiet
	pause       time.Duration // what a patient session waits after each call
	hazards     map[situation]*hazard

	faults             []*fault
	failures           []*session
	exercised          spec.LawSet
	federations, calls int
	reported           time.Time
}

// A fault is a kind of finding, with the shortest session that shows it.
type fault struct {
	spec.Kind
	shown     *session
	origin    string
	confirmed bool
	seen      int
	tries     int
}

func test(ctx context.Context, t target, o Options) (*report.Report, error) {
	o.Wait = cmp.Or(o.Wait, DefaultWait)
	c := &campaign{Options: o, ctx: ctx, target: t, pause: o.Wait / 40, unsupported: map[hla.Op]bool{}, hazards: map[situation]*hazard{}}
	began := time.Now()
	if o.Replay == "" {
		c.explore(began)
	} else if err := c.replay(); err != nil {
		return nil, err
	}
	return c.report(time.Since(began))
}

func (c *campaign) explore(began time.Time) {
	c.probe()
	cases := suite()
	for n := 0; c.Shard.nth(n) < len(cases) && c.going(); n++ {
		corner := cases[c.Shard.nth(n)]
		s := c.begin(false, c.confirmed).play(corner.program)
		drain(s)
		c.review(s, "the corner case "+corner.name)
	}
	for n := 0; c.more(n, DefaultRuns, began) && c.going(); n++ {
		s := c.begin(false, c.confirmed)
		improvise(s, rand.New(rand.NewPCG(c.Seed, uint64(c.Shard.nth(n)))))
		c.review(s, fmt.Sprintf("random federation %d of seed %d", c.Shard.nth(n), c.Seed))
	}
}

// more reports whether the limits allow an nth random federation.
func (o *Options) more(n, usual int, began time.Time) bool {
	if o.Duration == 0 {
		return n < cmp.Or(o.Runs, usual)
	}
	return time.Since(began) < o.Duration && (o.Runs == 0 || n < o.Runs)
}

// probe tries a send with no stamp. The protocol lets an adapter insist on one.
func (c *campaign) probe() {
	s := c.begin(false, always).play(program(fedA.regulates(1), fedB.constrained()))
	if c.review(s, "the first calls"); s.err == nil && !s.over {
		s.call(hla.Record{Op: hla.Send, ID: 1, To: []hla.Fed{1}, Untimed: true})
		c.noUnstamped = len(s.sent) == 0
		delete(c.unsupported, hla.Send)
	}
}

func (c *campaign) lacks(call *hla.Record) bool {
	return c.unsupported[call.Op] || call.Untimed && c.noUnstamped
}

// going is false once the test is interrupted or the adapter is beyond use.
func (c *campaign) going() bool {
	return c.ctx.Err() == nil && len(c.failures) < min(maxFailures, max(c.federations, 1))
}

func always(spec.Kind) bool { return true }
func never(spec.Kind) bool  { return false }

func (c *campaign) fault(k spec.Kind) *fault {
	if i := slices.IndexFunc(c.faults, func(f *fault) bool { return f.Kind == k }); i >= 0 {
		return c.faults[i]
	}
	return nil
}

func (c *campaign) confirmed(k spec.Kind) bool {
	f := c.fault(k)
	return f != nil && f.confirmed
}

// failed notes a session that the target did not survive.
func (c *campaign) failed(s *session) bool {
	if s.err != nil && c.ctx.Err() == nil {
		c.failures = append(c.failures, s)
	}
	return s.err != nil
}

// review pursues what a session found.
func (c *campaign) review(s *session, origin string) {
	c.federations++
	c.failed(s)
	for i := range s.findings {
		found := &s.findings[i]
		if s.shows(found.Kind) != found {
			continue
		}
		f := c.fault(found.Kind)
		if f == nil {
			f = &fault{Kind: found.Kind, shown: s, origin: origin}
			c.faults = append(c.faults, f)
		}
		f.seen++
		if f.tries < maxTries && (!f.confirmed || len(f.shown.program) > tidy) && c.going() {
			f.tries++
			if proof := c.confirm(f.Kind, s.upTo(found)); proof != nil && (!f.confirmed || len(proof.program) < len(f.shown.program)) {
				f.shown, f.origin, f.confirmed = proof, origin, true
			}
		}
	}
	if c.Progress != nil && time.Since(c.reported) > time.Second/5 {
		c.reported = time.Now()
		c.Progress(c.federations, c.calls, len(c.faults))
	}
}

// confirm shrinks a program and replays it with waits. It returns that replay,
// or nil if the finding does not come again.
func (c *campaign) confirm(k spec.Kind, program []hla.Record) *session {
	try := func(program []hla.Record, patient bool, times int) *session {
		for ; times > 0 && c.going(); times-- {
			settled := always
			if patient || c.hasty {
				settled = func(other spec.Kind) bool { return other != k && !c.hasty }
			}
			if s := c.begin(patient, settled).play(program); !c.failed(s) && s.shows(k) != nil {
				return s
			}
		}
		return nil
	}
	if try(program, c.hasty, 3) == nil {
		return nil
	}
	small := shrink(program, func(p []hla.Record) []hla.Record {
		if s := try(p, false, 1); s != nil {
			return s.upTo(s.shows(k))
		}
		return nil
	})
	// A race may have shrunk to calls that show it only now and then.
	if proof := try(small, true, 3); proof != nil {
		return proof
	}
	return try(program, true, 1)
}
