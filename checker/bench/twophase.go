package main

import (
	"cmp"
	"errors"
	"math/bits"

	"github.com/warpcheck/warpcheck/checker/explore"
)

// A set of resource managers has a bit for each, as in the model for SPIN.
type set uint16

const maxManagers = 16

// A commit is a state of two-phase commit. A manager that is not prepared,
// committed or aborted is working. A message that has been sent can be received
// for ever after.
type commit struct {
	all                          set
	prepared, committed, aborted set
	sent, seen                   set // the message that a manager is prepared
	commit, abort                set // to whom the decision has been sent
}

type commitStep struct {
	act     act
	manager set
}

type act uint16

const (
	decideCommit act = iota
	decideAbort
	see
	prepare
	commitManager
	abortManager
)

func each(into []commitStep, a act, managers set) []commitStep {
	for ; managers != 0; managers &= managers - 1 {
		into = append(into, commitStep{a, managers & -managers})
	}
	return into
}

// steps leaves out those that change nothing, as the peers' models do.
func (c *commit) steps(into []commitStep) []commitStep {
	if c.commit|c.abort == 0 {
		if into = append(into, commitStep{act: decideAbort}); c.seen == c.all {
			into = append(into, commitStep{act: decideCommit})
		}
		into = each(into, see, c.sent&^c.seen)
	}
	working := c.all &^ (c.prepared | c.committed | c.aborted)
	into = each(into, prepare, working)
	into = each(into, abortManager, working) // of its own accord
	into = each(into, commitManager, c.commit&^c.committed)
	return each(into, abortManager, c.abort&^c.aborted)
}

func (c *commit) do(s commitStep) error {
	switch m := s.manager; s.act {
	case decideCommit:
		c.commit = c.all
	case decideAbort:
		c.abort = c.all
	case see:
		c.seen |= m
	case prepare:
		c.prepared, c.sent = c.prepared|m, c.sent|m
	case commitManager:
		c.prepared, c.committed, c.aborted = c.prepared&^m, c.committed|m, c.aborted&^m
	case abortManager:
		c.prepared, c.committed, c.aborted = c.prepared&^m, c.committed&^m, c.aborted|m
	}
	return nil
}

func (c *commit) consistent() error {
	if c.committed != 0 && c.aborted != 0 {
		return errors.New("one manager has committed and another has aborted")
	}
	return nil
}

func (c *commit) sets() [5]*set {
	return [...]*set{&c.prepared, &c.committed, &c.aborted, &c.sent, &c.seen}
}

func (c *commit) swap(i, j int) {
	both := set(1<<i | 1<<j)
	for _, s := range c.sets() {
		if bits.OnesCount16(uint16(*s&both)) == 1 {
			*s ^= both
		}
	}
}

func (c *commit) compare(i, j int) (order int) {
	for _, s := range c.sets() {
		order = cmp.Or(order, cmp.Compare(*s>>i&1, *s>>j&1))
	}
	return order
}

func twoPhase(managers int) explore.Model[commit, commitStep] {
	return explore.Model[commit, commitStep]{
		Start:     func() *commit { return &commit{all: 1<<managers - 1} },
		Steps:     (*commit).steps,
		Do:        (*commit).do,
		Invariant: (*commit).consistent,
		End:       func(*commit) error { return nil },
		Symmetry:  &explore.Symmetry[commit]{Groups: everyone(managers), Swap: (*commit).swap, Compare: (*commit).compare},
	}
}

func everyone(n int) [][]int {
	group := make([]int, n)
	for i := range group {
		group[i] = i
	}
	return [][]int{group}
}
