package timewarp

import (
	"slices"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// Under lazy cancellation a rollback releases nothing at once. An undone send
// is doubtful until the process either makes the same send again, and keeps
// it, or passes the event that made it, and cancels it.

// doubt holds anti-messages back. Doubtful stays in the order of causes.
func (p turn[S]) doubt(undone []Anti) { p.Doubtful = slices.Insert(p.Doubtful, 0, undone...) }

// keep reports whether m is out already, as a doubtful send that now stands.
func (p turn[S]) keep(m model.Message) bool {
	i := slices.IndexFunc(p.Doubtful, func(a Anti) bool { return a.Message == m })
	if i < 0 {
		return false
	}
	p.Doubtful = slices.Delete(p.Doubtful, i, i+1)
	p.did(tw.Keep, m)
	return true
}

// cancelPassed cancels the doubtful sends whose causes precede the next
// message. So no doubtful send is stamped below LVT, and GVT need not know of them.
func (p turn[S]) cancelPassed() {
	passed := 0
	for _, a := range p.Doubtful {
		if p.Executed < len(p.Input) && p.Input[p.Executed].Compare(a.Cause) <= 0 {
			break
		}
		passed++
	}
	p.cancel(p.Doubtful[:passed])
	p.Doubtful = p.Doubtful[passed:]
}
