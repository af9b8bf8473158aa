package deadlock_test

import (
	"testing"

	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Tenths are not exact in binary, so advice that was got by subtracting would sometimes fall short.
func TestReleaseIsEnoughAndNoMore(t *testing.T) {
	for lookahead := range 12 {
		for tenths := 12; tenths < 40; tenths++ {
			for _, strict := range []bool{false, true} {
				f := hla.Federate{Lookahead: spec.Time(lookahead) / 10, Request: hla.TAR}
				need := spec.Bound{Time: spec.Time(tenths) / 10, Strict: strict}
				ask := deadlock.Release(f, need)
				enough := ask.Time
				if ask.Strict {
					enough += 1e-9
				}
				if f.FloorAt(enough).Less(need) || !f.FloorAt(ask.Time-1e-9).Less(need) {
					t.Errorf("with lookahead %v, asking for %v is not just what gives %v", f.Lookahead, ask, need)
				}
			}
		}
	}
}
