package explore

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAFullMachineStopsTheSearchWhateverTheLimit(t *testing.T) {
	defer func(was func() int64) { machineMemory = was }(machineMemory)
	machineMemory = func() int64 { return 1 << 20 }
	synctest.Test(t, func(t *testing.T) {
		r, err := Check(t.Context(), Model[int, int]{
			Start: func() *int { return new(int) },
			Steps: func(_ *int, into []int) []int { return append(into, 1) },
			Do:    func(n *int, step int) error { time.Sleep(time.Millisecond); *n += step; return nil },
		}, Options{Memory: 1 << 40, Time: time.Minute})
		if err != nil || !errors.Is(r.Stopped, ErrMemory) {
			t.Errorf("got %+v, %v", r, err)
		}
	})
}
