package conform

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/checker/history"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// replay makes all the calls of a saved log, with waits, and keeps what it finds as it is.
func (c *campaign) replay() error {
	programs, err := readPrograms(c.Replay)
	for _, program := range programs {
		if !c.going() {
			break
		}
		s := c.begin(always, patient)
		s.origin = "a replay"
		for _, call := range program {
			s.call(call)
			s.over = s.err != nil
		}
		s.settle()
		if c.federations++; s.failed() {
			c.failures, c.strikes = append(c.failures, s), maxFailures
		}
		for _, found := range s.findings {
			if c.fault(found.Kind) == nil {
				c.faults = append(c.faults, &fault{Kind: found.Kind, proofs: []*session{s}, seen: 1})
			}
		}
	}
	return err
}

func readPrograms(path string) (programs []calls, err error) {
	log, err := logs.Open([]string{path}, logs.Options{})
	if err != nil {
		return nil, err
	}
	defer log.Close()
	records, names, err := log.Federation()
	switch {
	case err != nil:
		return nil, err
	case len(names.Feds) > maxFederates:
		return nil, fmt.Errorf("%s has %d federates, and an adapter hosts %d", path, len(names.Feds), maxFederates)
	case !slices.ContainsFunc(records, func(r hla.Record) bool { return r.Op == hla.Join }):
		return nil, fmt.Errorf("no federate joins in %s, so there is nothing to replay", path)
	}
	histories, err := history.Of(records, names, log.Files)
	fed, id := ownNumbers(names.Feds, maxFederates, hla.Names{}.Fed), ownNumbers(names.IDs, maxMessages+1, hla.Names{}.ID)
	for _, h := range histories {
		programs = append(programs, changed(without(h.Records, func(_ int, r hla.Record) bool { return !r.Op.IsCall() }), func(_ int, r *hla.Record) {
			if r.Op.IsQuery() {
				r.Time, r.Untimed, r.Lookahead = 0, false, 0
			}
			r.Fed, r.ID, r.Error, r.Began, r.Ended = fed(r.Fed), id(r.ID), "", 0, 0
			for i, to := range r.To {
				r.To[i] = fed(to)
			}
		}))
	}
	return programs, err
}

// ownNumbers undoes a parser's numbering if all names are among the driver's
// first n, because a fault may depend on which federate is which.
func ownNumbers[N ~int32 | ~int64](names []string, n N, own func(N) string) func(N) N {
	numbers := map[string]N{"": 0}
	for i := range int(n) {
		numbers[own(N(i))] = N(i)
	}
	foreign := slices.ContainsFunc(names, func(name string) bool { _, ok := numbers[name]; return !ok })
	return func(i N) N {
		if foreign || int(i) >= len(names) {
			return i
		}
		return numbers[names[i]]
	}
}
