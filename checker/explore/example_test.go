package explore_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/warpcheck/warpcheck/checker/explore"
)

// Two threads each read a counter and then write it back, one greater.
func ExampleCheck() {
	type race struct {
		counter  int
		read, pc [2]int
	}
	model := explore.Model[race, int]{
		Start: func() *race { return new(race) },
		Steps: func(r *race, threads []int) []int {
			for thread, pc := range r.pc {
				if pc < 2 {
					threads = append(threads, thread)
				}
			}
			return threads
		},
		Do: func(r *race, thread int) error {
			if r.pc[thread]++; r.pc[thread] == 1 {
				r.read[thread] = r.counter
			} else {
				r.counter = r.read[thread] + 1
			}
			return nil
		},
		Invariant: func(r *race) error {
			if r.pc == [2]int{2, 2} && r.counter != 2 {
				return errors.New("an update is lost")
			}
			return nil
		},
		End: func(*race) error { return nil },
	}
	result, err := explore.Check(context.Background(), model, explore.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Err())
	// Output:
	// broken invariant: an update is lost
	//   1. 0
	//   2. 1
	//   3. 0
	//   4. 1
}

// Weak fairness does not get a thread through a lock that is only free now and then.
func ExampleModel_eventually() {
	type lock struct{ holder string }
	model := explore.Model[lock, string]{
		Start: func() *lock { return new(lock) },
		Steps: func(l *lock, steps []string) []string {
			if l.holder == "" {
				return append(steps, "A locks", "B locks")
			}
			return append(steps, l.holder+" unlocks")
		},
		Do: func(l *lock, step string) error {
			if l.holder == "" {
				l.holder = step[:1]
			} else {
				l.holder = ""
			}
			return nil
		},
		Eventually: []explore.Property[lock]{{Name: "B has the lock", Holds: func(l *lock) bool { return l.holder == "B" }}},
		Fair:       func(_ *lock, step string) int { return int(step[0] - 'A') },
	}
	result, err := explore.Check(context.Background(), model, explore.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Err())
	// Output:
	// livelock: a fair run never again reaches "B has the lock"
	// and then for ever:
	//   1. A locks
	//   2. A unlocks
}
