package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/warpcheck/warpcheck/checker/explore"
)

// A commit is a state of two-phase commit. A message that has been sent can be
// received for ever after.
type commit struct {
	managers []manager // the resource managers
	decision phase     // the transaction manager's, which it has announced
}

type manager struct {
	phase      phase
	sent, seen bool // its message that it is prepared
}

type phase uint8

const (
	working phase = iota
	prepared
	committed
	aborted
)

type commitStep struct {
	act     act
	to      phase
	manager uint8
}

type act uint8

const (
	decide act = iota
	see
	move
)

// steps leaves out those that change nothing, as the peers' models do.
func (c *commit) steps(into []commitStep) []commitStep {
	all := true
	for i, m := range c.managers {
		i := uint8(i)
		all = all && m.seen
		if c.decision == working && m.sent && !m.seen {
			into = append(into, commitStep{act: see, manager: i})
		}
		if m.phase == working {
			into = append(into, commitStep{move, prepared, i}, commitStep{move, aborted, i})
		}
		if c.decision != working && m.phase != c.decision {
			into = append(into, commitStep{move, c.decision, i})
		}
	}
	if c.decision == working {
		if into = append(into, commitStep{act: decide, to: aborted}); all {
			into = append(into, commitStep{act: decide, to: committed})
		}
	}
	return into
}

func (c *commit) do(s commitStep) error {
	switch m := &c.managers[s.manager]; s.act {
	case decide:
		c.decision = s.to
	case see:
		m.seen = true
	case move:
		m.phase, m.sent = s.to, m.sent || s.to == prepared
	}
	return nil
}

func (c *commit) consistent() error {
	var phases uint
	for _, m := range c.managers {
		phases |= 1 << m.phase
	}
	if phases>>committed&1 != 0 && phases>>aborted&1 != 0 {
		return errors.New("one manager has committed and another has aborted")
	}
	return nil
}

func (m manager) rank() int {
	return int(m.phase)<<2 | slices.Index([]bool{false, true}, m.sent)<<1 | slices.Index([]bool{false, true}, m.seen)
}

func twoPhase(n int) explore.Model[commit, commitStep] {
	return explore.Model[commit, commitStep]{
		Start:     func() *commit { return &commit{managers: make([]manager, n)} },
		Steps:     (*commit).steps,
		Do:        (*commit).do,
		Invariant: (*commit).consistent,
		End:       func(*commit) error { return nil },
		Symmetry: &explore.Symmetry[commit]{
			Groups:  everyone(n),
			Swap:    func(c *commit, i, j int) { c.managers[i], c.managers[j] = c.managers[j], c.managers[i] },
			Compare: func(c *commit, i, j int) int { return cmp.Compare(c.managers[i].rank(), c.managers[j].rank()) },
		},
	}
}

func everyone(n int) [][]int {
	group := make([]int, n)
	for i := range group {
		group[i] = i
	}
	return [][]int{group}
}
