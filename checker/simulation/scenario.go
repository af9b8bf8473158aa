package simulation

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/warpcheck/warpcheck/internal/field"
	"github.com/warpcheck/warpcheck/ref/gvt"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// A Scenario is a built-in model and a variant of Time Warp, as people type
// them. Processes are called A to Z, then P26 and so on, and "B@7" is the
// message, or the event, stamped 7 at B.
type Scenario struct {
	Processes int `yaml:"processes"`

	// The model is one of three: a table of Start and Events, PHOLD or Branching.
	Start     []string   `yaml:"start,omitempty,flow"`
	Events    []Event    `yaml:"events,omitempty"`
	PHOLD     *PHOLD     `yaml:"phold,omitempty,flow"`
	Branching *Branching `yaml:"branching,omitempty,flow"`

	// Of the words, the first is the default.
	End          *spec.Time `yaml:"end,omitempty"`
	GVT          string     `yaml:"gvt,omitempty"`          // true, mattern, samadi or barrier
	Cancellation string     `yaml:"cancellation,omitempty"` // aggressive or lazy
	Links        string     `yaml:"links,omitempty"`        // fifo or reorder
	Checkpoint   int        `yaml:"checkpoint,omitempty"`
	Window       *spec.Time `yaml:"window,omitempty"`

	// Script fixes the first steps of Run: "B executes", "B receives 7",
	// "C receives -8" for an anti-message, and "clocks" for a note of them.
	Script []string `yaml:"script,omitempty,flow"`
}

// An Event is a row of the table; see [model.Rule].
type Event struct {
	On    string   `yaml:"on"`
	Nth   int      `yaml:"nth,omitempty"`
	Send  []string `yaml:"send,omitempty,flow"`
	Print string   `yaml:"print,omitempty"`
	Fail  string   `yaml:"fail,omitempty"`
}

// PHOLD sets up [model.PHOLD]. All but the seed are required.
type PHOLD struct {
	Messages  int        `yaml:"messages"`
	Lookahead *spec.Time `yaml:"lookahead"`
	Spread    *int       `yaml:"spread"`
	Seed      uint64     `yaml:"seed,omitempty"`
}

// Branching sets up [model.Branching].
type Branching struct {
	Work int    `yaml:"work"`
	Seed uint64 `yaml:"seed,omitempty"`
}

// The limits of a scenario.
const (
	MaxProcesses  = 10_000
	MaxQueued     = 10_000      // messages that one process starts with, and that a table sends
	MaxMessages   = 1_000_000   // that all processes start with
	MaxEvents     = 100_000_000 // in the sequential run
	MaxCheckpoint = 1_000_000
	MaxTime       = 1e9
)

// Validate says what is wrong with the scenario, if anything.
func (s Scenario) Validate() error {
	_, err := s.System()
	return err
}

// System builds what the scenario describes.
func (s Scenario) System() (sys System[model.Trail], err error) {
	if err := within("processes", s.Processes, 1, MaxProcesses); err != nil {
		return sys, err
	}
	if sys.Options, err = s.options(); err != nil {
		return sys, err
	}
	switch table := len(s.Start)+len(s.Events) > 0; {
	case table && s.PHOLD == nil && s.Branching == nil:
		sys.Model, err = s.table(sys.end())
	case !table && s.PHOLD != nil && s.Branching == nil:
		sys.Model, err = s.phold()
		err = under("phold", err)
	case !table && s.PHOLD == nil && s.Branching != nil:
		sys.Model = model.Branching{N: s.Processes, Work: s.Branching.Work, Seed: s.Branching.Seed}
		err = under("branching", within("work", s.Branching.Work, 1, MaxEvents/s.Processes))
	default:
		err = errors.New("give exactly one model: start (with events), phold or branching")
	}
	if err != nil {
		return sys, err
	}
	return sys, sys.rehearse(s.Script)
}

func (s Scenario) options() (o timewarp.Options, err error) {
	algorithm, errGVT := oneOf("gvt", s.GVT, "true", "mattern", "samadi", "barrier")
	lazy, errLazy := oneOf("cancellation", s.Cancellation, "aggressive", "lazy")
	reorder, errLinks := oneOf("links", s.Links, "fifo", "reorder")
	end, errEnd := positive("end", s.End)
	window, errWindow := positive("window", s.Window)
	return timewarp.Options{
		End: end, Window: window, Checkpoint: s.Checkpoint, Lazy: lazy == 1, Reorder: reorder == 1,
		GVT: []func() timewarp.Algorithm{nil, gvt.NewMattern, gvt.NewSamadi, gvt.NewBarrier}[algorithm],
	}, cmp.Or(errGVT, errLazy, errLinks, errEnd, errWindow, within("checkpoint", s.Checkpoint, 0, MaxCheckpoint))
}

func (s Scenario) phold() (m model.PHOLD, err error) {
	p := s.PHOLD
	if p.Lookahead == nil || p.Spread == nil || s.End == nil {
		return m, errors.New("it needs messages, lookahead and spread, and the scenario an end")
	}
	if err := cmp.Or(
		within("messages", p.Messages, 1, min(MaxQueued, MaxMessages/s.Processes)),
		within("lookahead", *p.Lookahead, 0, MaxTime),
		within("spread", *p.Spread, 0, MaxTime),
	); err != nil {
		return m, err
	}
	delay := *p.Lookahead + spec.Time(*p.Spread)/2
	if delay == 0 {
		return m, errors.New("with no lookahead and no spread, time stands still")
	}
	if events := spec.Time(s.Processes*p.Messages) * *s.End / delay; events > MaxEvents {
		return m, fmt.Errorf("about %.3g events come before the end; the limit is %d", events, MaxEvents)
	}
	return model.PHOLD{N: s.Processes, Messages: p.Messages, Lookahead: *p.Lookahead, Spread: *p.Spread, Seed: p.Seed}, nil
}

// under says which key an error is about, unless it is nil.
func under(key string, err error) error {
	if err == nil {
		return nil
	}
	return field.At(fmt.Errorf("%s: %w", key, err), key)
}

func within[T int | spec.Time](key string, v, least, most T) error {
	switch {
	case v >= least && v <= most:
		return nil
	case v == 0:
		return field.At(fmt.Errorf("%s is missing or 0; it must be from %v to %v", key, least, most), key)
	}
	return field.At(fmt.Errorf("%s is %v; it must be from %v to %v", key, v, least, most), key)
}

// positive gives 0, which is "no limit" to the kernel, for a key left out.
func positive(key string, t *spec.Time) (spec.Time, error) {
	switch {
	case t == nil:
		return 0, nil
	case *t > 0:
		return *t, nil
	}
	return 0, field.At(fmt.Errorf("%s is %v; it must be above 0, or left out for no limit", key, *t), key)
}

func oneOf(key, word string, words ...string) (int, error) {
	for i, w := range words {
		if word == "" || strings.EqualFold(strings.TrimSpace(word), w) {
			return i, nil
		}
	}
	return 0, field.At(fmt.Errorf("%s is %q; it must be one of %s", key, word, strings.Join(words, ", ")), key)
}

func parseName(text string, processes int) (tw.LP, error) {
	name := strings.ToUpper(strings.TrimSpace(text))
	n, _ := strconv.Atoi(strings.TrimPrefix(name, "P"))
	if len(name) == 1 {
		n = int(name[0]) - 'A'
	}
	if n < 0 || n >= processes || tw.LP(n).String() != name {
		return 0, fmt.Errorf("no process is called %q; they are A to %v", strings.TrimSpace(text), tw.LP(processes-1))
	}
	return tw.LP(n), nil
}

func parseStamp(text string) (spec.Time, error) {
	t, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a stamp", text)
	}
	return max(spec.Time(t), 0), within("a stamp", spec.Time(t), 0, MaxTime) // max turns -0 into 0
}
