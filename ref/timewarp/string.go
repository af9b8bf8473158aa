package timewarp

import "fmt"

func (s Step) String() string {
	switch s.Kind {
	case Execute:
		return fmt.Sprintf("%v executes", s.LP)
	case Deliver:
		return fmt.Sprintf("%v receives packet %d of its inbox", s.LP, s.Packet+1)
	}
	return fmt.Sprintf("%v starts on GVT", s.LP)
}
