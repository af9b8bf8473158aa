package explain

import (
	"fmt"

	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Advice is what the run shows about lookaheads.
type Advice struct {
	// Federates has every federate that regulated, first those that held others back most.
	Federates []Regulator `json:"federates"`
	// HeldMost names the first of them, and any that tie with it.
	HeldMost []string `json:"heldMost"`
	// Requests counts the requests that GALT has a say in.
	Requests  int      `json:"requests"`
	ZeroCycle []string `json:"zeroCycle"`
	Caveat    string   `json:"caveat"`
}

// A Regulator is the advice for one federate.
type Regulator struct {
	Fed      string `json:"fed"`
	Declared Time   `json:"declared"`
	// Allowed is the largest lookahead that its Sends would have allowed, and Tightest the line that sets it.
	Allowed  Time   `json:"allowed"`
	Sends    int    `json:"sends"`
	Tightest string `json:"tightest,omitempty"`
	// Held counts the others' requests for which it was the last to give way, or has yet to.
	Held int `json:"held"`
}

func (e *ending) advise(waits []deadlock.Wait) Advice {
	order := e.Order
	if e.Timed {
		order = hla.Delayed
	}
	found := deadlock.Advise(e.Records, order, waits)
	a := Advice{
		Federates: []Regulator{}, HeldMost: []string{}, Requests: found.Requests, ZeroCycle: e.named(found.ZeroCycle),
		Caveat: "A log is evidence, not a guarantee: another run may send sooner.",
	}
	for _, r := range found.Regulators {
		told := Regulator{Fed: e.names.Fed(r.Fed), Declared: Time(r.Declared), Allowed: Time(r.Allowed), Sends: r.Sends, Held: r.Held}
		if r.Tightest != 0 {
			told.Tightest = fmt.Sprintf("%s:%d", e.files[r.Tightest.File()], r.Tightest.Line())
		}
		if a.Federates = append(a.Federates, told); r.Held > 0 && r.Held == found.Regulators[0].Held {
			a.HeldMost = append(a.HeldMost, told.Fed)
		}
	}
	return a
}
