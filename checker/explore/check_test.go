package explore_test

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/warpcheck/warpcheck/checker/explore"
)

type counters struct {
	values []int
	last   int `explore:"-"`
}

// grid counts each of n values up to top.
func grid(n, top int) explore.Model[counters, int] {
	return explore.Model[counters, int]{
		Start: func() *counters { return &counters{values: make([]int, n)} },
		Steps: func(c *counters, into []int) []int {
			for i, v := range c.values {
				if v < top {
					into = append(into, i)
				}
			}
			return into
		},
		Do: func(c *counters, i int) error {
			c.values[i]++
			c.last = i
			return nil
		},
		End: func(*counters) error { return nil },
	}
}

// Random programs fit in a page. This takes many batches, and doubles the table.
func TestALargeSearchIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	m := grid(5, 8)
	m.Covers = func(c *counters) uint64 { return 1 << c.last }
	if r := checkEveryWay(t, m); r.States != 9*9*9*9*9 || r.Transitions != 5*8*9*9*9*9 || r.Depth != 40 || r.Covered != 31 || r.Err() != nil {
		t.Errorf("got %+v", r)
	}
	m.Invariant = func(c *counters) error { return when(slices.Min(c.values) == 4 && slices.Max(c.values) == 7) }
	want := checkEveryWay(t, m)
	if got := check(t, m, explore.Options{Workers: 7}); !reflect.DeepEqual(got, want) || len(got.Counterexample.Steps) != 23 {
		t.Errorf("got %v\nwant %v", got.Err(), want.Err())
	}
}

func TestALongLoop(t *testing.T) {
	const size = 20_000
	m := grid(1, size)
	m.Do = func(c *counters, _ int) error {
		c.values[0] = c.values[0]%(size-1) + 1
		return nil
	}
	m.Eventually = []explore.Property[counters]{
		{Name: "odd", Holds: func(c *counters) bool { return c.values[0]%2 == 1 }},
		{Name: "zero", Holds: func(c *counters) bool { return c.values[0] == 0 }},
	}
	if c := check(t, m, explore.Options{}).Counterexample; c.Property != "zero" || len(c.Steps) != 1 || len(c.Loop) != size-1 {
		t.Errorf("got %q after %d steps, with a loop of %d", c.Property, len(c.Steps), len(c.Loop))
	}
}

func TestManyStepsAndLargeStates(t *testing.T) {
	m := grid(600, 1)
	m.Within = func(c *counters) bool { return slices.Max(c.values) == 0 }
	m.Invariant = func(c *counters) error { return when(c.values[599] == 1) }
	if r := check(t, m, explore.Options{}); !slices.Equal(r.Counterexample.Steps, []int{599}) || r.Cut != 599 {
		t.Errorf("got %+v", r)
	}
}

func TestAnEndIsADeadlockUnlessTheModelSaysOtherwise(t *testing.T) {
	m := grid(2, 1)
	m.End = nil
	if c := check(t, m, explore.Options{}).Counterexample; c.Failure != explore.Deadlock || len(c.Steps) != 2 {
		t.Errorf("got %v", c)
	}
}

func TestAPanicComesWithItsRun(t *testing.T) {
	inStep, inState := grid(2, 9), grid(2, 9)
	do := inStep.Do
	inStep.Do = func(c *counters, i int) error { return do(c, i*(1+c.values[1]/2)) }
	inState.Within = func(c *counters) bool { return c.values[c.values[1]/3*2] >= 0 }
	for _, m := range []explore.Model[counters, int]{inStep, inState} {
		c := check(t, m, explore.Options{}).Counterexample
		if c.Failure != explore.Panic || !slices.Equal(c.Steps, []int{1, 1, 1}) || !strings.Contains(c.Error(), "out of range") || !strings.Contains(c.Error(), "check_test.go") {
			t.Errorf("got %v", c)
		}
	}
}

func TestTheMemoryLimitIsNoPass(t *testing.T) {
	for _, o := range []explore.Options{{Memory: 1}, {Memory: 1 << 20}, {Memory: 1 << 20, Exact: true}} {
		r, err := explore.Check(t.Context(), grid(4, 1<<30), o)
		if err != nil || !errors.Is(r.Err(), explore.ErrMemory) || o.Memory > 1 && (r.Waiting == 0 || r.Depth < 10 || r.Memory > o.Memory*5/4) {
			t.Errorf("with %+v got %+v, %v", o, r, err)
		}
	}
}

func TestCancellingIsNoPass(t *testing.T) {
	for _, at := range []int{0, 100} {
		ctx, cancel := context.WithCancel(t.Context())
		m := grid(2, 1<<30)
		m.Invariant = func(c *counters) error {
			if c.values[0] == at {
				cancel()
			}
			return nil
		}
		if r, err := explore.Check(ctx, m, explore.Options{}); err != nil || !errors.Is(r.Err(), context.Canceled) || r.Depth > at {
			t.Errorf("got %+v, %v", r, err)
		}
	}
}

// The clock of synctest moves only when the model sleeps.
func TestTheTimeLimitIsNoPassEvenIfTheModelHangs(t *testing.T) {
	for _, pause := range []time.Duration{time.Millisecond, time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			m := grid(2, 1<<30)
			m.Invariant = func(*counters) error { time.Sleep(pause); return nil }
			var seen []int64
			r, err := explore.Check(t.Context(), m, explore.Options{Time: 5 * time.Second, Progress: func(s explore.Stats) { seen = append(seen, s.States) }})
			hangs := pause == time.Hour
			if err != nil || !errors.Is(r.Err(), explore.ErrTime) || r.Elapsed > 10*time.Second || strings.Contains(r.Err().Error(), "hang") != hangs {
				t.Errorf("got %+v, %v", r, err)
			}
			if len(seen) < 10 || !slices.IsSorted(seen) || !hangs && seen[len(seen)-1] == 0 {
				t.Errorf("progress was %v", seen)
			}
			time.Sleep(1000 * time.Hour) // for the hung goroutine to end
		})
	}
}

func TestCollisionChance(t *testing.T) {
	for exact, want := range map[bool]float64{false: 100 * 99 / 2.0 / (1 << 64), true: 0} {
		if r, _ := explore.Check(t.Context(), grid(2, 9), explore.Options{Exact: exact}); r.Collision < want*0.99 || r.Collision > want*1.01 {
			t.Errorf("got %g, want %g", r.Collision, want)
		}
	}
}

func TestModelsThatWouldPassFalsely(t *testing.T) {
	type model = explore.Model[counters, int]
	swap := func(c *counters, i, j int) { c.values[i], c.values[j] = c.values[j], c.values[i] }
	symmetric := func(m *model) { m.Symmetry = &explore.Symmetry[counters]{Groups: [][]int{{0, 1, 2}}, Swap: swap} }
	var global atomic.Int64
	one := &counters{values: make([]int, 3)}
	for name, c := range map[string]struct {
		spoil func(m *model)
		want  string
	}{
		"no Do":     {func(m *model) { m.Do = nil }, "needs Start, Steps and Do"},
		"nil start": {func(m *model) { m.Start = func() *counters { return nil } }, "returns nil"},
		"one start": {func(m *model) { m.Start = func() *counters { return one } }, "same variable"},
		"fatal":     {func(m *model) { m.Invariant = func(*counters) error { runtime.Goexit(); return nil } }, "t.Fatal"},
		"a tagged field matters": {func(m *model) {
			m.Invariant = func(c *counters) error { return when(c.last == 2 && c.values[0] == 3) }
		}, "loses state"},
		"a global variable": {func(m *model) {
			m.Do = func(c *counters, i int) error { c.values[i] += 1 + int(global.Add(1)%7); return nil }
		}, "not deterministic"},
		"the order of a map": {func(m *model) {
			steps := m.Steps
			m.Steps = func(c *counters, into []int) []int {
				for i := range map[int]bool{0: true, 1: true, 2: true} {
					if slices.Contains(steps(c, nil), i) {
						into = append(into, i)
					}
				}
				return into
			}
		}, "not deterministic"},
		"a judge that meddles": {func(m *model) { m.Within = func(c *counters) bool { slices.Sort(c.values); return true } }, "other than Do"},
		"a class too large": {func(m *model) {
			m.Eventually = []explore.Property[counters]{{Holds: func(*counters) bool { return true }}}
			m.Fair = func(*counters, int) int { return 64 }
		}, "class 64"},
		"a tie broken by number": {func(m *model) {
			symmetric(m)
			m.Steps = func(c *counters, into []int) []int {
				if least := slices.Min(c.values); least < 4 {
					return append(into, slices.Index(c.values, least))
				}
				return into
			}
		}, "not symmetric"},
		"an invariant about one process": {func(m *model) {
			symmetric(m)
			m.Invariant = func(c *counters) error { return when(c.values[2] > c.values[0]+2) }
		}, "not symmetric"},
		"a swap that counts": {func(m *model) {
			symmetric(m)
			m.Symmetry.Swap = func(c *counters, i, j int) { swap(c, i, j); c.values[i]++ }
		}, "twice does not restore"},
		"a process in two groups": {func(m *model) { symmetric(m); m.Symmetry.Groups = [][]int{{0, 1}, {1, 2}} }, "twice"},
	} {
		m := grid(3, 4)
		c.spoil(&m)
		if _, err := explore.Check(t.Context(), m, explore.Options{}); !errors.Is(err, explore.ErrModel) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestSharedPointersAreNoticed(t *testing.T) {
	type shared struct{ a, b *int }
	_, err := explore.Check(t.Context(), explore.Model[shared, int]{
		Start: func() *shared { n := new(int); return &shared{n, n} },
		Steps: func(_ *shared, into []int) []int { return append(into, 0) },
		Do:    func(s *shared, _ int) error { *s.a = 1; return when(*s.b == 1) },
	}, explore.Options{})
	if err == nil || !strings.Contains(err.Error(), "loses state") {
		t.Errorf("got %v", err)
	}
}

func TestAStepMayPointIntoItsState(t *testing.T) {
	r := checkEveryWay(t, explore.Model[[2]int, *int]{
		Start: func() *[2]int { return new([2]int) },
		Steps: func(s *[2]int, into []*int) []*int {
			return slices.DeleteFunc(append(into, &s[0], &s[1]), func(n *int) bool { return *n == 9 })
		},
		Do:  func(_ *[2]int, n *int) error { *n++; return nil },
		End: func(*[2]int) error { return nil },
	})
	if r.States != 100 || r.Transitions != 180 {
		t.Errorf("got %+v", r)
	}
}

// A flat state takes other ways through the queue and the steps than one with a slice.
func TestFlatStatesOfAnyWidthAreSearchedLikeOthers(t *testing.T) {
	sameAsGrid[[5]uint8](t)
	sameAsGrid[[64]uint8](t)
	sameAsGrid[[69]uint8](t)
	sameAsGrid[[5001]uint8](t)
}

func sameAsGrid[S [5]uint8 | [64]uint8 | [69]uint8 | [5001]uint8](t *testing.T) {
	t.Helper()
	value := func(s *S, i int) *uint8 { return &(*s)[i*(len(*s)-1)/4] }
	flat, other := explore.Model[S, int]{
		Start: func() *S { return new(S) },
		Steps: func(s *S, into []int) []int {
			return slices.DeleteFunc(append(into, 0, 1, 2, 3, 4), func(i int) bool { return *value(s, i) == 5 })
		},
		Do:        func(s *S, i int) error { *value(s, i)++; return nil },
		Invariant: func(s *S) error { return when(*value(s, 0)+*value(s, 2)+*value(s, 3)+*value(s, 4) == 20) },
	}, grid(5, 5)
	other.Invariant = func(c *counters) error { return when(c.values[0]+c.values[2]+c.values[3]+c.values[4] == 20) }
	if got, want := checkEveryWay(t, flat), check(t, other, explore.Options{}); !reflect.DeepEqual(got, want) || got.Depth != 20 {
		t.Errorf("%T: got %+v\nwant %+v", flat, got, want)
	}
}

func TestStepsMayReturnASliceOfItsOwn(t *testing.T) {
	both := []int{1, 0}
	m := grid(2, 20)
	m.Steps = func(c *counters, into []int) []int {
		switch sum := c.values[0] + c.values[1]; {
		case sum == 20:
			return into
		case sum%2 == 0:
			return both
		}
		return append(into, 0)
	}
	m.Invariant = func(c *counters) error { return when(c.values[1] == 10) }
	if r := check(t, m, explore.Options{Workers: 1}); r.Counterexample == nil || both[0] != 1 {
		t.Errorf("got %+v, and the steps are now %v", r, both)
	}
}
