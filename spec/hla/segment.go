package hla

import (
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// A segment is what a lock-step log holds between two Quiet markers. The order
// of different federates' lines in it means nothing, so a finding that a line
// further down could excuse waits here until the segment closes.
type segment struct {
	calls    int // that changed something
	suspects []suspect
}

type suspect struct {
	spec.Finding
	calls   int // it stands if the segment has no more calls than this,
	message ID  // and this message is not retracted in it
}

const anyCalls = int(^uint(0) >> 1)

func (m *Monitor) stir() {
	if m.order == LockStep {
		m.segment.calls++
	}
}

// suspend moves the last finding to the suspects of a lock-step segment.
func (m *Monitor) suspend(calls int, message ID) {
	if m.order == LockStep {
		last := len(m.found) - 1
		m.segment.suspects = append(m.segment.suspects, suspect{m.found[last], calls, message})
		m.found = m.found[:last]
	}
}

func (s *segment) excuse(retracted ID) {
	s.suspects = slices.DeleteFunc(s.suspects, func(x suspect) bool { return x.message == retracted })
}

func (s *segment) close() (upheld []spec.Finding) {
	for _, x := range s.suspects {
		if s.calls <= x.calls {
			upheld = append(upheld, x.Finding)
		}
	}
	*s = segment{}
	return upheld
}
