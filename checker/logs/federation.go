package logs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/buger/jsonparser"

	"github.com/warpcheck/warpcheck/spec/hla"
)

// federationOps holds every op as it is written, and every name for one in lower case.
var federationOps = sync.OnceValue(func() map[string]hla.Op {
	ops := map[string]hla.Op{
		"joinfederationexecution": hla.Join, "resignfederationexecution": hla.Resign,
		// HLA 1.3
		"nexteventrequest": hla.NMR, "nexteventrequestavailable": hla.NMRA, "ner": hla.NMR, "nera": hla.NMRA,
		"querylbts": hla.QueryGALT, "queryminnexteventtime": hla.QueryLITS, "queryfederatetime": hla.QueryTime,
	}
	for op := hla.Join; op <= hla.Wait; op++ {
		ops[op.String()], ops[strings.ToLower(op.String())], ops[strings.ToLower(op.Short())] = op, op, op
	}
	return ops
})

func federationOp(name []byte) hla.Op {
	if op := federationOps()[string(name)]; op != 0 {
		return op
	}
	return federationOps()[string(bytes.ToLower(name))]
}

// A FederationParser reads federation records a line at a time, and numbers
// federates and ids as it meets them. Its zero value is ready to use.
type FederationParser struct {
	// Names leads back from the numbers.
	Names hla.Names
	// Calls says that the lines are a driver's calls, whose queries have no answer yet.
	Calls bool

	feds   map[string]hla.Fed
	ids    map[string]hla.ID
	fields fields
}

// Fed gives a federate's number. A new name gets the next, from 0.
func (p *FederationParser) Fed(name string) hla.Fed {
	return intern(&p.feds, &p.Names.Feds, []byte(name))
}

// ID gives a message's number. A new name gets the next, from 1.
func (p *FederationParser) ID(name string) hla.ID { return p.id([]byte(name)) }

func (p *FederationParser) id(name []byte) hla.ID {
	if len(p.Names.IDs) == 0 {
		p.Names.IDs = []string{""}
	}
	return intern(&p.ids, &p.Names.IDs, name)
}

func intern[N ~int32 | ~int64](numbers *map[string]N, names *[]string, name []byte) N {
	n, known := (*numbers)[string(name)]
	if !known {
		if *numbers == nil {
			*numbers = map[string]N{}
		}
		n, *names = N(len(*names)), append(*names, string(name))
		(*numbers)[(*names)[n]] = n
	}
	return n
}

// Parse overwrites r with a line's record. It reports false for a blank line or a note.
func (p *FederationParser) Parse(line []byte, r *hla.Record) (bool, error) {
	if line = bytes.TrimSpace(line); len(line) == 0 {
		return false, nil
	}
	f := &p.fields
	if err := f.split(line); err != nil || f.isNote() {
		return false, err
	}
	*r = hla.Record{Op: federationOp(f.text(keyOp))}
	if r.Op == 0 || r.Op < hla.Quiet && !f.has(keyFed) && f.has(keyLP) {
		if err := f.stray(Federation); err != nil {
			return false, err
		}
	}
	if r.Op < hla.Quiet {
		r.Fed = intern(&p.feds, &p.Names.Feds, f.name(keyFed))
	}
	if r.Op.IsCall() {
		r.NoWait, r.Error = f.flag(keyNoWait), f.refusal()
	}
	if f.given(keyBegan) || f.given(keyEnded) {
		if r.Began, r.Ended = f.integer(keyBegan, 64), f.integer(keyEnded, 64); r.Ended < r.Began {
			f.fail(`"ended" is before "began"`)
		}
	}
	if r.Op.IsQuery() {
		p.answer(r)
	} else {
		p.arguments(r)
	}
	return f.err == nil, f.err
}

func (p *FederationParser) arguments(r *hla.Record) {
	f := &p.fields
	switch r.Op {
	case hla.EnableRegulation, hla.ModifyLookahead:
		r.Lookahead = f.time(keyLookahead)
	case hla.TAR, hla.TARA, hla.NMR, hla.NMRA, hla.FQR, hla.RegulationEnabled, hla.ConstraintEnabled, hla.Grant:
		r.Time = f.time(keyTime)
	case hla.Retract, hla.RequestRetraction:
		r.ID = p.id(f.name(keyID))
	case hla.Send:
		r.ID = p.id(f.name(keyID))
		if r.Untimed = !f.given(keyTime); !r.Untimed {
			r.Time = f.time(keyTime)
		}
		if r.Unaddressed = !f.given(keyTo); !r.Unaddressed {
			r.To = p.subscribers(f.values[keyTo])
		}
	case hla.Receive:
		r.ID = p.id(f.name(keyID))
		r.ReceiveOrder = f.oneOf(keyOrder, "timestamp", "receive") == 1
		if r.Untimed = r.ReceiveOrder && !f.given(keyTime); !r.Untimed {
			r.Time = f.time(keyTime)
		}
	case hla.Wait:
		if r.Time = f.time(keyMS); r.Time < 0 {
			f.fail(`"ms" is negative`)
		}
	case hla.Reset:
		if f.given(keyOrder) {
			r.Order = hla.Order(f.oneOf(keyOrder, hla.LockStep.String(), hla.PerFederate.String(), hla.Delayed.String(), hla.Serial.String()))
		}
	}
}

func (p *FederationParser) answer(r *hla.Record) {
	switch f := &p.fields; {
	case p.Calls || r.Error != "":
	case r.Op == hla.QueryLookahead:
		r.Lookahead = f.time(keyLookahead)
	case r.Op != hla.QueryTime && f.has(keyTime) && !f.given(keyTime):
		r.Untimed = true
	default:
		r.Time = f.time(keyTime)
	}
}

// subscribers reads a list of names, or a single one.
func (p *FederationParser) subscribers(list value) (to []hla.Fed) {
	f := &p.fields
	add := func(text []byte, kind jsonparser.ValueType, _ int, _ error) {
		to = append(to, intern(&p.feds, &p.Names.Feds, f.nameIn(keyTo, value{text, kind})))
	}
	if list.kind != jsonparser.Array {
		add(list.text, list.kind, 0, nil)
	} else if _, err := jsonparser.ArrayEach(list.text, add); err != nil {
		f.fail(`"to" must be a list of names, not %s`, list)
	}
	return to
}

func (f *fields) refusal() string {
	switch {
	case !f.given(keyError):
		return ""
	case f.values[keyError].kind == jsonparser.Boolean:
		if f.flag(keyError) {
			return "refused"
		}
		return ""
	}
	name := string(f.text(keyError))
	if strings.EqualFold(name, hla.Unsupported) {
		return hla.Unsupported
	}
	return name
}

func (f *fields) oneOf(k key, words ...string) int {
	text := f.text(k)
	for i, word := range words {
		if bytes.EqualFold(text, []byte(word)) {
			return i
		}
	}
	f.fail("%q must be one of %s, not %s", k, strings.Join(words, ", "), f.values[k])
	return 0
}

// Federation reads all the records of a federation log, file after file.
func (l *Log) Federation() ([]hla.Record, hla.Names, error) {
	var p FederationParser
	var records []hla.Record
	homes := map[hla.Fed]*source{}
	for _, s := range l.sources {
		for {
			b, err := s.next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, p.Names, err
			}
			for n, line := range b.lines {
				var r hla.Record
				ok, err := p.Parse(line, &r)
				if ok && len(l.sources) > 1 {
					err = l.oneHome(&r, s, homes, p.Names)
				}
				switch {
				case err != nil:
					return nil, p.Names, s.errorAt(n, err)
				case ok:
					r.At = s.place(n)
					records = append(records, r)
				case l.options.Notes:
					l.Notes = append(l.Notes, p.fields.note(s.place(n), line))
				}
			}
		}
	}
	return records, p.Names, nil
}

// oneHome refuses what would need an order across files.
func (l *Log) oneHome(r *hla.Record, s *source, homes map[hla.Fed]*source, names hla.Names) error {
	switch {
	case r.Op == hla.Quiet:
		return fmt.Errorf("a log with quiet lines is a whole run in one file, and %d files are given; check one run at a time", len(l.sources))
	case r.Op > hla.Quiet:
		return nil
	}
	if homes[r.Fed] = cmp.Or(homes[r.Fed], s); homes[r.Fed] != s {
		return fmt.Errorf("federate %s also has records in %s: is the same federate given twice, or are two runs mixed?", names.Fed(r.Fed), homes[r.Fed].name)
	}
	return nil
}
