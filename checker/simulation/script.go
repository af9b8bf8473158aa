package simulation

import (
	"errors"
	"fmt"
	"strings"

	"github.com/warpcheck/warpcheck/internal/field"
	"github.com/warpcheck/warpcheck/ref/timewarp"
)

// showClocks is the line of a script that is no step.
var showClocks = timewarp.Step{LP: -1}

// rehearse turns a script into steps, by taking them.
func (s *System[S]) rehearse(script []string) error {
	if len(script) == 0 {
		return nil
	}
	ignore := func(timewarp.Action) {}
	k := timewarp.New(s.Model, s.Options, ignore)
	for i, line := range script {
		step, err := scripted(k, strings.Fields(strings.ToLower(line)))
		if err != nil {
			return field.At(fmt.Errorf("script, step %d (%s): %w", i+1, line, err), "script", i)
		}
		if s.script = append(s.script, step); step != showClocks {
			k.Do(step, ignore)
		}
	}
	return nil
}

func scripted[S comparable](k *timewarp.Kernel[S], words []string) (step timewarp.Step, err error) {
	executes, receives := len(words) == 2 && words[1] == "executes", len(words) == 3 && words[1] == "receives"
	switch {
	case len(words) == 1 && words[0] == "clocks":
		return showClocks, nil
	case !executes && !receives:
		return step, errors.New(`a step is like "B executes", "B receives 7", "C receives -8" or "clocks"`)
	}
	if step.LP, err = parseName(words[0], len(k.Processes)); err != nil {
		return step, err
	}
	if executes {
		if !k.Enabled(step) {
			err = errors.New("it has no message that it may execute")
		}
		return step, err
	}
	sign := timewarp.Positive
	text, negative := strings.CutPrefix(words[2], "-")
	if negative {
		sign = timewarp.Negative
	}
	stamp, err := parseStamp(text)
	if err != nil {
		return step, err
	}
	err = errors.New("no such message is on its way there")
	for i, packet := range k.Network[step.LP] {
		if packet.Kind == sign && packet.Message.Time == stamp {
			if step.Kind, step.Packet = timewarp.Deliver, int32(i); k.Enabled(step) {
				return step, nil
			}
			err = errors.New("it is behind another on its link; links: reorder would let it overtake")
		}
	}
	return step, err
}

// clocks gives the stamp of the last event of each process.
func clocks[S comparable](k *timewarp.Kernel[S]) string {
	stamps := make([]string, len(k.Processes))
	for lp := range stamps {
		stamps[lp] = k.Processes[lp].State.Clock.String()
	}
	return "clocks: " + strings.Join(stamps, ", ")
}
