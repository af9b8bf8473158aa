package simulation

import (
	"fmt"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// Random draws a small valid scenario. Stamps are few, so that they tie.
func Random(src choice.Source) Scenario {
	s := Scenario{Processes: choice.Of(src, 2, 3, 2, 3, 4, 5, 1)}
	s.GVT = choice.Of(src, "", "mattern", "samadi", "barrier")
	s.Cancellation = choice.Of(src, "", "lazy")
	s.Links = choice.Of(src, "", "reorder")
	s.Checkpoint = choice.Of(src, 0, 2, 0, 3, 5)
	if choice.OneIn(src, 4) {
		s.Window = new(choice.Of[spec.Time](src, 3, 1, 0.5))
	}
	switch src.IntN(4) {
	case 2:
		s.Branching = &Branching{Work: 1 + src.IntN(8), Seed: uint64(src.IntN(256))}
	case 3:
		s.PHOLD = &PHOLD{Messages: 1 + src.IntN(2), Lookahead: new(choice.Of[spec.Time](src, 1, 0, 0.25)),
			Spread: new(2 + src.IntN(3)), Seed: uint64(src.IntN(256))}
	default:
		s.randomTable(src)
	}
	if s.PHOLD != nil || choice.OneIn(src, 4) {
		s.End = new(spec.Time(2 + src.IntN(7)))
	}
	return s
}

// randomTable gives each row to a message that is sent. A send with zero delay
// in a circle would never end, so such a row holds for one event only.
func (s *Scenario) randomTable(src choice.Source) {
	var stamps []int
	var points []string
	point := func(stamp int) string {
		stamps, points = append(stamps, stamp), append(points, fmt.Sprintf("%v@%d", tw.LP(src.IntN(s.Processes)), stamp))
		return points[len(points)-1]
	}
	more := func(have, most int) bool { return have < most && src.IntN(6) > 0 }
	for len(s.Start) == 0 || more(len(s.Start), 5) {
		s.Start = append(s.Start, point(src.IntN(5)))
	}
	for more(len(s.Events), 8) {
		on := src.IntN(len(points))
		e := Event{On: points[on], Nth: choice.Of(src, 0, 0, 0, 1, 2, 3)}
		for range 1 + src.IntN(2) {
			delay := choice.Of(src, 1, 0, 2, 3)
			if e.Send = append(e.Send, point(stamps[on]+delay)); delay == 0 && e.Nth == 0 {
				e.Nth = 1 + src.IntN(3)
			}
		}
		switch src.IntN(8) {
		case 6:
			e.Print = "seen"
		case 7:
			e.Fail = "impossible"
		}
		s.Events = append(s.Events, e)
	}
}
