package federation

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Random draws a federation of two to five federates, whose scripts make the
// given calls, some of them illegally. Times are few and close together, so that
// ties, zero lookaheads and stamps right at a bound are common.
func Random(src choice.Source, calls []hla.Op) Scenario {
	// Advances and sends are what move time, so they come first and oftener.
	var pool []hla.Op
	for _, op := range [...]hla.Op{hla.NMR, hla.TAR, hla.Send, hla.NMRA, hla.TARA, hla.Send, hla.FQR, hla.NMR, hla.Send} {
		if slices.Contains(calls, op) {
			pool = append(pool, op)
		}
	}
	pool = slices.Concat(pool, calls, pool)

	s := Scenario{Federates: make([]Federate, choice.Of(src, 2, 2, 3, 3, 4, 5))}
	for i := range s.Federates {
		f := &s.Federates[i]
		f.Lookahead = new(randomLookahead(src))
		switch src.IntN(12) {
		case 9:
			f.Regulating = new(false)
		case 10:
			f.Constrained = new(false)
		case 11:
			f.Late = slices.Contains(calls, hla.Join)
		}
	}
	sent := make([]int, len(s.Federates))
	for lines := 0; lines == 0 || lines < 60 && src.IntN(24) > 0; lines++ {
		i := src.IntN(len(s.Federates))
		op := choice.Of(src, pool...)
		if op == hla.Retract && sent[i] == 0 {
			op = hla.Send
		}
		s.Federates[i].Script = append(s.Federates[i].Script, randomLine(src, op, i, sent))
	}
	return s
}

func randomLookahead(src choice.Source) spec.Time { return choice.Of[spec.Time](src, 1, 0, 0, 0.5, 2) }

// randomLine writes a call of federate i. Sent counts each federate's sends.
func randomLine(src choice.Source, op hla.Op, i int, sent []int) string {
	text := op.Short()
	switch {
	case op.IsAdvance():
		text += " " + choice.Of(src, "+1", "+2", "+0", "+3", "+0.5", "+5", "2", "4")
	case op == hla.EnableRegulation || op == hla.ModifyLookahead:
		text += " " + choice.Of(src, randomLookahead(src), 3, 0, 1, -1).String()
	case op == hla.Retract:
		text += fmt.Sprint(" ", sent[i]-src.IntN(sent[i]))
	case op == hla.Send:
		sent[i]++
		to := everybody
		if k := 1 + src.IntN(len(sent)); k < len(sent) {
			to = hla.Names{}.Fed(hla.Fed((i + k) % len(sent)))
		}
		text += " " + to + choice.Of(src, " +1", " +0", " +2", " +3", " +0.5", " +5", " 4", "")
	}
	if choice.OneIn(src, 4) && (!op.IsAdvance() || choice.OneIn(src, 4)) {
		return "meanwhile " + text
	}
	return text
}
