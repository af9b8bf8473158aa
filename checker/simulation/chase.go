package simulation

import (
	"errors"

	"github.com/warpcheck/warpcheck/spec/tw"
)

// errChase says that a search was given up because of a hazard of Time Warp
// itself, the dog that chases its tail. A wrong event sends a message with zero
// delay, which is executed just before its anti-message arrives, and sends
// another. Even a fair run can go on like that for ever, with GVT standing still.
var errChase = errors.New("a chain of wrong events with zero delays keeps ahead of its anti-messages, and may do so for ever")

// chasing reports whether the last step executed an event that more zero delays
// led to, by a margin, than the sequential run has messages.
func (w *world[S]) chasing() bool {
	const margin = 20
	return len(w.actions) > 0 && w.actions[0].Op == tw.Execute && int(w.actions[0].Message.Age) > w.against.messages+margin
}
