package choice_test

import (
	"fmt"

	"github.com/warpcheck/warpcheck/checker/choice"
)

func ExampleBytes() {
	s := choice.Bytes([]byte{7, 1, 2})
	fmt.Println(s.IntN(5), s.IntN(1), s.IntN(1000), s.IntN(5))
	// Output: 2 0 258 0
}

func ExampleShrink() {
	list := func(s choice.Source) (l []int) {
		for s.IntN(20) > 0 {
			l = append(l, s.IntN(10))
		}
		return l
	}
	falls := func(s choice.Source) bool {
		l := list(s)
		for i := 1; i < len(l); i++ {
			if l[i] < l[i-1]-2 {
				return true
			}
		}
		return false
	}
	tape := choice.Tape{More: choice.Seed(1)}
	fmt.Println(falls(&tape), list(&choice.Tape{Choices: choice.Shrink(tape.Choices, falls)}))
	// Output: true [3 0]
}
