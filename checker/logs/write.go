package logs

import (
	"encoding/json"
	"strconv"

	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// AppendTimeWarp appends a record's line, with its newline. A nil name gives
// the processes their default names. A file holds one rank, so Rank is not written.
func AppendTimeWarp(b []byte, r *tw.Record, name func(tw.LP) string) []byte {
	if name == nil {
		name = tw.LP.String
	}
	l := begin(b, r.Op.String())
	switch r.Op {
	case tw.GVT, tw.End:
		l = l.time(keyTime, r.Time)
	case tw.Stuck:
		l = l.flag(keyCycle, r.Cycle)
	case tw.Census:
		if r.Sum != 0 {
			l = l.text(keyLP, name(r.LP)).text(keyTo, name(r.To)).time(keyTime, r.Time)
		}
		l = l.integer(keySum, int64(r.Sum))
	default:
		l = l.text(keyLP, name(r.LP)).text(keyID, r.Message())
	}
	switch r.Op {
	case tw.Send:
		l = l.text(keyTo, name(r.To)).time(keyTime, r.Time).digest(keyKey, r.Key)
	case tw.Execute:
		l = l.time(keyTime, r.Time).digest(keyState, r.State)
	case tw.Coast:
		l = l.digest(keyState, r.State)
	}
	return l.end()
}

// AppendFederation appends a record's line, with its newline.
func AppendFederation(b []byte, r *hla.Record, names hla.Names) []byte {
	l := arguments(b, r, names)
	switch {
	case r.Error != "":
		l = l.text(keyError, r.Error)
	case !r.Op.IsQuery():
	case r.Op == hla.QueryLookahead:
		l = l.time(keyLookahead, r.Lookahead)
	case r.Untimed:
		l = append(l.key(keyTime), "null"...)
	default:
		l = l.time(keyTime, r.Time)
	}
	if r.Began != 0 || r.Ended != 0 {
		l = l.integer(keyBegan, r.Began).integer(keyEnded, r.Ended)
	}
	return l.end()
}

// AppendCall appends a record as a driver sends it to an adapter: with no answer and no error.
func AppendCall(b []byte, r *hla.Record, names hla.Names) []byte { return arguments(b, r, names).end() }

// AppendNote appends a comment, which either kind of log may hold.
func AppendNote(b []byte, text string) []byte { return begin(b, "note").text(keyText, text).end() }

func arguments(b []byte, r *hla.Record, names hla.Names) line {
	l := begin(b, r.Op.String())
	if r.Op < hla.Quiet {
		l = l.text(keyFed, names.Fed(r.Fed))
	}
	switch r.Op {
	case hla.EnableRegulation, hla.ModifyLookahead:
		l = l.time(keyLookahead, r.Lookahead)
	case hla.TAR, hla.TARA, hla.NMR, hla.NMRA, hla.FQR, hla.RegulationEnabled, hla.ConstraintEnabled, hla.Grant:
		l = l.time(keyTime, r.Time)
	case hla.Retract, hla.RequestRetraction:
		l = l.text(keyID, names.ID(r.ID))
	case hla.Send, hla.Receive:
		l = l.message(r, names)
	case hla.Wait:
		l = l.time(keyMS, r.Time)
	case hla.Reset:
		if r.Order != hla.LockStep {
			l = l.text(keyOrder, r.Order.String())
		}
	}
	return l.flag(keyNoWait, r.NoWait)
}

// A line is a JSON object being written.
type line []byte

func begin(b []byte, op string) line { return line(append(b, `{"op":`...)).quote(op) }

func (l line) end() []byte { return append(l, "}\n"...) }

func (l line) key(k key) line { return append(append(append(l, `,"`...), k.String()...), `":`...) }

func (l line) quote(s string) line {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(s) // a string always can be
			return append(l, quoted...)
		}
	}
	return append(append(append(l, '"'), s...), '"')
}

func (l line) text(k key, s string) line { return l.key(k).quote(s) }

func (l line) integer(k key, n int64) line { return strconv.AppendInt(l.key(k), n, 10) }

func (l line) time(k key, t spec.Time) line {
	if t == spec.Inf {
		return l.text(k, "inf")
	}
	return append(l.key(k), t.String()...)
}

func (l line) flag(k key, set bool) line {
	if !set {
		return l
	}
	return append(l.key(k), "true"...)
}

func (l line) digest(k key, d tw.Digest) line {
	if d == 0 {
		return l
	}
	return append(strconv.AppendUint(append(l.key(k), '"'), uint64(d), 16), '"')
}

func (l line) message(r *hla.Record, names hla.Names) line {
	l = l.text(keyID, names.ID(r.ID))
	if r.Op == hla.Send && !r.Unaddressed {
		l = append(l.key(keyTo), '[')
		for i, to := range r.To {
			if i > 0 {
				l = append(l, ',')
			}
			l = l.quote(names.Fed(to))
		}
		l = append(l, ']')
	}
	if !r.Untimed {
		l = l.time(keyTime, r.Time)
	}
	switch {
	case r.Op == hla.Send:
		return l
	case r.ReceiveOrder:
		return l.text(keyOrder, "receive")
	}
	return l.text(keyOrder, "timestamp")
}
