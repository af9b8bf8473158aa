package check

import (
	"slices"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// costs measures what optimism cost a run. It bears on no verdict.
type costs struct {
	executed, undone, deepest, mostHeld int

	processes []processCosts
	ranks     []rankCosts
}

type processCosts struct {
	depth int // of the rollback under way
	// held[first:] are the standing events that are neither committed nor below GVT.
	held   []heldEvent
	first  int
	listed bool
}

type heldEvent struct {
	id   tw.ID
	time spec.Time
}

// Ranks share no clock, so what they hold cannot be added up.
type rankCosts struct {
	held    int
	holders []tw.LP
	credit  int // records since the holders were last gone through
}

func newCosts(ranks int) costs { return costs{ranks: make([]rankCosts, ranks)} }

func (c *costs) count(r *tw.Record) {
	rank := &c.ranks[r.Rank]
	rank.credit++
	switch r.Op {
	case tw.Execute:
		p := c.process(r.LP)
		c.executed++
		p.depth, p.held = 0, append(p.held, heldEvent{r.ID, r.Time})
		if !p.listed {
			p.listed, rank.holders = true, append(rank.holders, r.LP)
		}
		rank.held++
		c.mostHeld = max(c.mostHeld, rank.held)
	case tw.Undo:
		p := c.process(r.LP)
		c.undone++
		p.depth++
		c.deepest = max(c.deepest, p.depth)
		if len(p.held) > p.first {
			p.held = p.held[:len(p.held)-1]
			rank.held--
		}
	case tw.Commit:
		if p := c.process(r.LP); len(p.held) > p.first && p.held[p.first].id == r.ID {
			p.release()
			rank.held--
		}
	case tw.GVT:
		// With very many holders and a GVT every few lines, this would be quadratic.
		// Letting go a little late overstates the most held by 2% at worst.
		if 50*rank.credit < len(rank.holders) {
			return
		}
		rank.credit = 0
		rank.holders = slices.DeleteFunc(rank.holders, func(lp tw.LP) bool {
			p := &c.processes[lp]
			for len(p.held) > p.first && p.held[p.first].time < r.Time {
				p.release()
				rank.held--
			}
			p.listed = len(p.held) > p.first
			return !p.listed
		})
	}
}

func (c *costs) process(lp tw.LP) *processCosts {
	for int(lp) >= len(c.processes) {
		c.processes = append(c.processes, processCosts{})
	}
	return &c.processes[lp]
}

// release lets go of the oldest event held.
func (p *processCosts) release() {
	if p.first++; 2*p.first >= len(p.held) {
		p.held, p.first = p.held[:copy(p.held, p.held[p.first:])], 0
	}
}

func (c *costs) measure(rep *report.Report) {
	share := float64(c.undone) / float64(max(1, c.executed))
	where := ""
	if len(c.ranks) > 1 {
		where = " on one rank"
	}
	rep.Measure("events", float64(c.executed), "events executed: %d", c.executed)
	rep.Measure("rolled-back", share, "rolled back: %d (%.1f%%)", c.undone, 100*share)
	rep.Measure("deepest-rollback", float64(c.deepest), "deepest rollback: %s", report.Count(c.deepest, "event"))
	rep.Measure("most-uncommitted", float64(c.mostHeld), "most held uncommitted%s: %s", where, report.Count(c.mostHeld, "event"))
}
