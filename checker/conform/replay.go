package conform

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/checker/history"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// replay makes the calls of a saved log, with waits, and keeps what it finds as it is.
func (c *campaign) replay() error {
	programs, err := readPrograms(c.Replay)
	for _, program := range programs {
		if !c.going() {
			break
		}
		s := c.begin(always, patient).play(program)
		s.origin = "a replay"
		if c.federations++; s.failed() {
			c.failures = append(c.failures, s)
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
	if err != nil {
		return nil, err
	}
	if len(names.Feds) > maxFederates {
		return nil, fmt.Errorf("%s has %d federates, and an adapter hosts %d", path, len(names.Feds), maxFederates)
	}
	if !slices.ContainsFunc(records, func(r hla.Record) bool { return r.Op == hla.Join }) {
		return nil, fmt.Errorf("no federate joins in %s, so there is nothing to replay", path)
	}
	histories, err := history.Of(records, names, log.Files)
	for _, h := range histories {
		var program calls
		for _, r := range h.Records {
			if r.Op.IsQuery() {
				r.Time, r.Untimed, r.Lookahead = 0, false, 0
			}
			if r.Error, r.Began, r.Ended = "", 0, 0; r.Op.IsCall() {
				program = append(program, r)
			}
		}
		programs = append(programs, program)
	}
	return programs, err
}
