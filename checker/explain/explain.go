// Package explain says why a federation is stuck, from its logs: who waits for
// whom, the root of the chain, what would unblock it, and what the run shows
// about lookaheads. It blames nobody for what the logs cannot show.
package explain

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/warpcheck/warpcheck/checker/history"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/deadlock"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// Options are those of the explain command. The zero value is good.
type Options struct {
	// Algorithm, unless nil, is tried on the requests with which the log ends.
	Algorithm galt.Algorithm
	// Stdin is what the path "-" reads.
	Stdin io.Reader
}

// A Case is one of the reasons why a federation stands still. Each has its own cure.
type Case string

// Where several hold, a federation's case is the first of these.
const (
	Owed    Case = "owed"    // a request could safely be granted, and was not
	Idle    Case = "idle"    // a federate that has not asked to advance holds others back
	Unknown Case = "unknown" // the logs cannot tell
	None    Case = "none"    // nobody waits

	blocked Case = "blocked" // of one federate: the cause lies with another
)

// An Explanation tells how a federation's log ends.
type Explanation struct {
	Spec    string `json:"spec"`
	Case    Case   `json:"case"`
	Summary string `json:"summary"`
	// Each pending request is in one of these three lists, the earliest first.
	Blocked []Request `json:"blocked"`
	Owed    []Grant   `json:"owed"`
	Unsure  []Request `json:"unsure"`
	// Roots hold blocked requests back and are not blocked themselves. The least output time is first.
	Roots []Root `json:"roots"`
	// Cures say what would unblock the federation, and Notes what the logs lack.
	Cures     []string `json:"cures"`
	Notes     []string `json:"notes"`
	Algorithm *Trial   `json:"algorithm,omitempty"`
	Lookahead Advice   `json:"lookahead"`

	graph graph
}

// A Line is a line of a log about one federate, and what it means.
type Line struct {
	Fed     string `json:"fed"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// A Request is one that waits.
type Request struct {
	Line
	Call string `json:"request"`
	// Wants is the time asked for, or the stamp of an earlier message that ends an NMR or NMRA.
	Wants Time     `json:"wants"`
	By    []string `json:"by,omitempty"`
}

// A Grant is one that the reference would give.
type Grant struct {
	Line
	Call string `json:"request"`
	Time Time   `json:"time"`
}

// A Root is where a chain of waiting ends.
type Root struct {
	Line
	Case Case `json:"case"`
	// Holds counts the requests that it holds back.
	Holds int `json:"holds"`
}

// A Time is written in JSON as in a log: a number, or "inf".
type Time spec.Time

func (t Time) String() string { return spec.Time(t).String() }

// MarshalJSON implements json.Marshaler.
func (t Time) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(t), 0) {
		return json.Marshal(t.String())
	}
	return json.Marshal(float64(t))
}

// Paths explains the end of one run's logs: files, folders, or "-". An error
// means bad input.
func Paths(paths []string, options Options) (*Explanation, error) {
	log, err := logs.Open(paths, logs.Options{Stdin: options.Stdin})
	if err != nil {
		return nil, err
	}
	defer log.Close()
	if log.Kind != logs.Federation {
		return nil, fmt.Errorf("%s is a Time Warp log, in which nobody waits; `warpcheck check` judges it and `warpcheck view` draws it", log.Files[0])
	}
	records, names, err := log.Federation()
	if err != nil {
		return nil, err
	}
	histories, err := history.Of(records, names, log.Files)
	if err != nil {
		return nil, err
	}
	if len(histories) == 0 {
		return nil, fmt.Errorf("no federate does anything in %s", report.Some(log.Files))
	}
	e := History(&histories[len(histories)-1], names, log, options.Algorithm)
	if len(histories) > 1 {
		e.Notes = append(e.Notes, fmt.Sprintf("the log holds %d federations, and this is about the last", len(histories)))
	}
	return e, nil
}

// History explains the end of one federation of a log that has been read. The algorithm may be nil.
func History(h *history.History, names hla.Names, log *logs.Log, algorithm galt.Algorithm) *Explanation {
	end := replay(h, names, log, cmp.Or[galt.Algorithm](algorithm, galt.SlidingWindow{}))
	e := &Explanation{
		Spec: spec.Version, Notes: append([]string{}, end.gaps...),
		Blocked: []Request{}, Owed: []Grant{}, Unsure: []Request{}, Roots: []Root{}, Cures: []string{},
	}
	waits := deadlock.Diagnose(end.Knowledge)
	end.diagnose(e, waits)
	if algorithm != nil {
		end.try(e)
	}
	e.Lookahead = end.advise(waits)
	return e
}

// number picks the words that agree with n.
func number(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}
