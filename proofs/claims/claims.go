// Package claims settles the claims of the two source papers by running the
// model checker on the references. A claim that it cannot refute is proved if a
// Lean theorem covers all sizes, and otherwise holds within the bounds searched.
package claims

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/internal/save"
	"github.com/warpcheck/warpcheck/spec"
)

// A Verdict is what became of a statement.
type Verdict string

// Proved is for all sizes, and Holds only within the bounds.
const (
	Proved  Verdict = "proved"
	Holds   Verdict = "holds"
	Refuted Verdict = "refuted"
)

// A Basis is what a verdict rests on.
type Basis string

// The second paper has lost its formulas, so its algorithms and conditions are Reconstructed.
const (
	Printed       Basis = "printed"
	Reconstructed Basis = "reconstructed"
)

// A Claim is something that a paper says, and its verdict.
type Claim struct {
	ID     string `json:"id"`
	Basis  Basis  `json:"basis"`
	Source string `json:"source"`
	Statement
	// Nearest is what is true, of a claim that is refuted.
	Nearest *Statement `json:"nearest,omitempty"`
	Note    string     `json:"note,omitempty"`
	// Assumes limits the systems that the claim and its nearest statement speak of.
	Assumes string `json:"assumes,omitempty"`
}

// A Statement is something that the model checker has tested.
type Statement struct {
	Text    string  `json:"statement"`
	Verdict Verdict `json:"verdict"`
	// Theorem names the Lean theorem that proves the verdict, a refutation included.
	Theorem string `json:"theorem,omitempty"`
	// Bounds are the systems that were searched. States counts theirs, unless a run was found.
	Bounds []string `json:"bounds"`
	States int64    `json:"states,omitempty"`
	// Counterexample is the shortest in those systems.
	Counterexample *Run `json:"counterexample,omitempty"`
	// Example is the shortest, of a statement that something can happen.
	Example *Run `json:"example,omitempty"`

	// The test is one of these three.
	law      *spec.Law // of the reference Time Warp kernel
	loop     reading   // of the first paper's main loop
	property *property

	refutation string // the Lean theorem, if there is one, that it is false
	possible   bool   // it says that the test fails in some run
	found      *Run   // the shortest in which the test fails
}

// A Run is a counterexample or an example.
type Run struct {
	Steps int      `json:"steps"`
	Story []string `json:"story"`
	// Shows says what is so at its end.
	Shows string `json:"shows"`
	// File is where its log was written.
	File string `json:"log,omitempty"`

	log []byte
}

// A List is the claims of both papers.
type List []Claim

func all() List { return append(timeWarpClaims(), federationClaims()...) }

// IDs names the claims, in the papers' order.
func IDs() (ids []string) {
	for _, c := range all() {
		ids = append(ids, c.ID)
	}
	return ids
}

// Settle settles the named claims afresh, or all if none is named. It writes
// the logs of the runs that it finds in the folder out, unless that is empty.
// A search that is cut short, or that contradicts a theorem, is an error.
func Settle(ctx context.Context, out string, ids ...string) (List, error) {
	for _, id := range ids {
		if !slices.Contains(IDs(), id) {
			return nil, fmt.Errorf("no claim is called %q; choose from %s", id, strings.Join(IDs(), ", "))
		}
	}
	list := slices.DeleteFunc(all(), func(c Claim) bool { return len(ids) > 0 && !slices.Contains(ids, c.ID) })
	if err := list.settle(ctx, out); err != nil {
		return nil, err
	}
	return list, nil
}

func (l List) settle(ctx context.Context, out string) error {
	var statements []*Statement
	for i := range l {
		if statements = append(statements, &l[i].Statement); l[i].Nearest != nil {
			statements = append(statements, l[i].Nearest)
		}
	}
	for _, search := range []func(context.Context, []*Statement) error{searchKernel, searchLoop, searchFederations} {
		if err := search(ctx, statements); err != nil {
			return err
		}
	}
	for i := range l {
		if err := l[i].conclude(out); err != nil {
			return fmt.Errorf("%s: %w", l[i].ID, err)
		}
	}
	return nil
}

// searched notes a system that was searched, and the run found in it, if any.
func (s *Statement) searched(bounds string, states int64, found *Run) {
	s.Bounds, s.States = append(s.Bounds, bounds), s.States+states
	if found != nil && (s.found == nil || found.Steps < s.found.Steps) {
		s.found = found
	}
}

func (c *Claim) conclude(out string) error {
	if err := c.judge(); err != nil {
		return err
	}
	if c.Verdict != Refuted {
		c.Nearest = nil
	} else if c.Nearest != nil {
		if err := c.Nearest.judge(); err != nil {
			return err
		}
	}
	if c.found == nil || out == "" {
		return nil
	}
	c.found.File = filepath.Join(out, c.ID+".jsonl")
	return save.File(c.found.File, logs.AppendNote(c.found.log, c.found.Shows))
}

// judge gives the verdict. The search decides it; a theorem only widens it.
func (s *Statement) judge() error {
	if s.found != nil {
		s.States = 0
	}
	refuted := s.found != nil && !s.possible
	switch {
	case s.found == nil && s.States == 0:
		return fmt.Errorf("the model checker did not test that %s", s.Text)
	case s.possible && s.found == nil:
		return fmt.Errorf("the model checker found no run in which %s", s.Text)
	case refuted && s.Theorem != "":
		return fmt.Errorf("the model checker contradicts %s: %q: %s", s.Theorem, s.found.Story, s.found.Shows)
	case !refuted && s.refutation != "":
		return fmt.Errorf("the model checker missed the counterexample of %s", s.refutation)
	case refuted:
		s.Verdict, s.Theorem, s.Counterexample = Refuted, s.refutation, s.found
	case s.Theorem != "":
		s.Verdict, s.Example = Proved, s.found
	default:
		s.Verdict, s.Example = Holds, s.found
	}
	return nil
}
