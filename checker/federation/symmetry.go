package federation

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// symmetry groups the federates that have the same role and that no script
// singles out. An id names its sender, and a wrapper may favour anybody, so with
// either there is none.
func (p *plan) symmetry() *explore.Symmetry[World] {
	named := map[int]bool{}
	for _, r := range p.roles {
		for _, l := range r.script {
			if l.toNext {
				return nil
			}
			for _, i := range l.to {
				named[int(i)] = true
			}
		}
	}
	var groups [][]int
	for i, r := range p.roles {
		k := slices.IndexFunc(groups, func(g []int) bool { return !named[i] && !named[g[0]] && reflect.DeepEqual(p.roles[g[0]], r) })
		if k < 0 {
			k, groups = len(groups), append(groups, nil)
		}
		groups[k] = append(groups[k], i)
	}
	groups = slices.DeleteFunc(groups, func(g []int) bool { return len(g) < 2 })
	if len(groups) == 0 || p.needsIDs() || p.wrap != nil {
		return nil
	}
	return &explore.Symmetry[World]{Groups: groups, Swap: (*World).swap, Compare: (*World).compare}
}

func swap[T any](s []T, i, j int) {
	if len(s) > 0 {
		s[i], s[j] = s[j], s[i]
	}
}

func (w *World) swap(i, j int) {
	swap(w.Manager.Federates, i, j)
	swap(w.Monitor.Members, i, j)
	swap(w.programs, i, j)
	swap(w.remote.Local.Federates, i, j)
	swap(w.remote.Links, i, j)
	for _, link := range w.remote.Links {
		for _, call := range link.Calls {
			for k, to := range call.To {
				if int(to) == i || int(to) == j {
					call.To[k] = hla.Fed(i+j) - to
				}
			}
			slices.Sort(call.To)
		}
	}
	if n := len(w.roles); w.network == Peers {
		for k := range n {
			swap(w.peers.Channels, i*n+k, j*n+k)
		}
		for k := range n {
			swap(w.peers.Channels, k*n+i, k*n+j)
		}
	}
}

// compare need not see every difference: one that it misses only costs states.
func (w *World) compare(i, j int) int {
	a, b := &w.Manager.Federates[i], &w.Manager.Federates[j]
	if c := cmp.Or(compareViews(&a.Federate, &b.Federate), w.programs[i].line-w.programs[j].line); c != 0 {
		return c
	}
	if c := cmp.Or(slices.CompareFunc(a.Queue, b.Queue, compareStamps), len(a.Inbox)-len(b.Inbox)); c != 0 || w.network != Remote {
		return c
	}
	x, y := &w.remote.Links[i], &w.remote.Links[j]
	packets := func(p, q galt.Packet) int { return cmp.Or(int(p.Op)-int(q.Op), compareStamps(p.Message, q.Message)) }
	return cmp.Or(compareViews(w.view(hla.Fed(i)), w.view(hla.Fed(j))),
		slices.CompareFunc(x.Calls, y.Calls, packets), slices.CompareFunc(x.Callbacks, y.Callbacks, packets))
}

func compareStamps(a, b galt.Message) int { return cmp.Compare(a.Time, b.Time) }

func compareViews(a, b *hla.Federate) int {
	switch {
	case a.Time != b.Time:
		return cmp.Compare(a.Time, b.Time)
	case a.Requested != b.Requested:
		return cmp.Compare(a.Requested, b.Requested)
	case a.Floor.Time != b.Floor.Time:
		return cmp.Compare(a.Floor.Time, b.Floor.Time)
	case a.Lookahead != b.Lookahead:
		return cmp.Compare(a.Lookahead, b.Lookahead)
	}
	return switches(a) - switches(b)
}

func switches(f *hla.Federate) int {
	n := int(f.Request)<<4 | int(f.Regulation)<<2 | int(f.Constraint)
	for _, on := range [...]bool{f.Joined, f.Asynchronous, f.Floor.Strict, f.Promise.Strict} {
		if n <<= 1; on {
			n++
		}
	}
	return n
}
