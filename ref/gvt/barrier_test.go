package gvt_test

import (
	"testing"

	"github.com/warpcheck/warpcheck/ref/gvt"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// first is the port of process 0 of 3, whose next event is at 9.
type first struct{ gvt spec.Time }

func (*first) Self() tw.LP                   { return 0 }
func (*first) Processes() int                { return 3 }
func (*first) LVT() spec.Time                { return 9 }
func (*first) Signal(tw.LP, timewarp.Signal) {}
func (*first) Pause(bool)                    {}
func (p *first) Adopt(gvt spec.Time)         { p.gvt = gvt }
func (p *first) Adopted() spec.Time          { return p.gvt }

func TestAWaveDecidesOnlyIfAllAreStillAndTheCountsBalance(t *testing.T) {
	for _, c := range []struct {
		second, third timewarp.Signal
		want          spec.Time
	}{
		{timewarp.Signal{Kind: "still", Time: 7}, timewarp.Signal{Kind: "still", Time: 8}, 7},
		{timewarp.Signal{Kind: "stirred", Time: 7}, timewarp.Signal{Kind: "still", Time: 8}, 0},
		{timewarp.Signal{Kind: "still", Time: 7}, timewarp.Signal{Kind: "stirred", Time: 8}, 0},
		{timewarp.Signal{Kind: "still", Time: 7, Count: 1}, timewarp.Signal{Kind: "still", Time: 8}, 0},
	} {
		barrier, p := gvt.NewBarrier(), new(first)
		barrier.Start(p)
		barrier.Control(p, 1, c.second)
		barrier.Control(p, 2, c.third)
		if p.gvt != c.want {
			t.Errorf("after %+v and %+v GVT is %v, want %v", c.second, c.third, p.gvt, c.want)
		}
	}
}
