package federation

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A line is one call of a script.
type line struct {
	op        hla.Op
	meanwhile bool      // it need not wait for the answer to the last request
	time      spec.Time // or the lookahead
	relative  bool      // time counts from the federate's own
	untimed   bool
	to        []hla.Fed
	toAll     bool
	toNext    bool
	nth       int // of the federate's sends, from 1, in a retraction; 0 for the last
}

// Words that stand for receivers.
const (
	everybody = "all"
	neighbour = "next" // in a ring
)

// ops finds a call by any of its names, in lower case and with no spaces.
var ops = sync.OnceValue(func() map[string]hla.Op {
	names := map[string]hla.Op{
		"regulate": hla.EnableRegulation, "enableregulation": hla.EnableRegulation, "disableregulation": hla.DisableRegulation,
		"constrain": hla.EnableConstraint, "enableconstraint": hla.EnableConstraint, "disableconstraint": hla.DisableConstraint,
		"enableconstrained": hla.EnableConstraint, "disableconstrained": hla.DisableConstraint,
		"enableasynchronous": hla.EnableAsynchronous, "disableasynchronous": hla.DisableAsynchronous,
		"lookahead": hla.ModifyLookahead, "querytime": hla.QueryTime, "querylbts": hla.QueryGALT,
		"ner": hla.NMR, "nexteventrequest": hla.NMR, "nera": hla.NMRA, "nexteventrequestavailable": hla.NMRA,
	}
	for op := hla.Join; op.IsCall(); op++ {
		names[strings.ToLower(op.String())], names[strings.ToLower(op.Short())] = op, op
	}
	return names
})

func separates(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune("(),@", c) }

// parseOp reads the longest name of a call at the start of words, however it is
// spaced, and returns the words that are left.
func parseOp(words []string) (op hla.Op, rest []string) {
	const longest = 5 // words in a name
	name := ""
	for k, word := range words[:min(len(words), longest)] {
		// "nmr5" is "nmr 5".
		letters := strings.TrimRight(word, "0123456789.+")
		if name += joiners.Replace(letters); letters == "" {
			break
		}
		if found, ok := ops()[name]; ok {
			if op, rest = found, words[k+1:]; letters != word {
				return op, append([]string{word[len(letters):]}, rest...)
			}
		}
	}
	return op, rest
}

var joiners = strings.NewReplacer("-", "", "_", "")

func words(text string) []string { return strings.FieldsFunc(strings.ToLower(text), separates) }

var errNoCall = errors.New("that is no call; the calls are TAR, TARA, NMR, NMRA, FQR, send, retract, lookahead, regulate, constrain, " +
	"disable regulation, disable constraint, enable asynchronous, disable asynchronous, join, resign and query GALT, LITS, time or lookahead")

func parseLine(text string, numbers map[string]hla.Fed) (l line, err error) {
	args := words(strings.ReplaceAll(text, "+ ", "+"))
	if l.meanwhile = len(args) > 0 && args[0] == "meanwhile"; l.meanwhile {
		args = args[1:]
	}
	if len(args) == 1 && args[0] == "stay" {
		return l, errors.New("stay can only be the last line")
	}
	switch l.op, args = parseOp(args); {
	case l.op == 0:
		return l, errNoCall
	case l.op == hla.Send:
		return l, l.parseSend(args, numbers)
	case l.op.IsAdvance() || l.op == hla.EnableRegulation || l.op == hla.ModifyLookahead:
		if len(args) != 1 || !l.parseTime(args[0]) || l.relative && !l.op.IsAdvance() {
			return l, fmt.Errorf("%s takes one number, as in \"%[1]s 5\"", l.op.Short())
		}
	case l.op == hla.Retract && len(args) > 0:
		if l.nth, err = strconv.Atoi(args[0]); err != nil || l.nth < 1 || len(args) > 1 {
			return l, errors.New(`"retract" takes back the last message sent, and "retract 2" the second`)
		}
	case len(args) > 0:
		return l, fmt.Errorf("nothing may follow %v", l.op)
	}
	return l, nil
}

func (l *line) parseSend(args []string, numbers map[string]hla.Fed) error {
	if l.untimed = len(args) == 0 || !l.parseTime(args[len(args)-1]); !l.untimed {
		args = args[:len(args)-1]
	}
	for _, name := range args {
		switch i, known := numbers[name]; {
		case known:
			l.to = append(l.to, i)
		case name == everybody:
			l.toAll = true
		case name == neighbour:
			l.toNext = true
		case name != "to" && name != "at":
			return fmt.Errorf("no federate is called %.40q", name)
		}
	}
	if len(l.to) == 0 && !l.toAll && !l.toNext {
		return errors.New(`send needs a receiver, as in "send B 3" or "send all +1"`)
	}
	return nil
}

func (l *line) parseTime(word string) (ok bool) {
	l.time, ok = parseTime(word)
	l.relative = ok && word[0] == '+'
	return ok
}

func parseTime(word string) (spec.Time, bool) {
	t, err := strconv.ParseFloat(strings.Replace(word, ".inf", "inf", 1), 64) // as YAML writes it
	if err != nil || math.IsNaN(t) || math.IsInf(t, -1) {
		return 0, false
	}
	return spec.Time(t) + 0, true // adding zero makes -0 into 0
}

// line gives the role's kth call, from 0, and nil after the last.
func (r *role) line(k int) *line {
	if k < len(r.prologue) {
		return &r.prologue[k]
	}
	if k -= len(r.prologue); k < len(r.script)*r.repeat {
		return &r.script[k%len(r.script)]
	}
	return nil
}
