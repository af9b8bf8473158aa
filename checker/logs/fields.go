package logs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"sync"

	"github.com/buger/jsonparser"

	"github.com/warpcheck/warpcheck/spec"
)

// A key is a field that one of the formats gives a meaning.
type key uint8

const (
	keyOp key = iota
	keyLP
	keyID
	keyTo
	keyTime
	keyState
	keyKey
	keySum
	keyCycle
	keyFed
	keyLookahead
	keyOrder
	keyError
	keyNoWait
	keyBegan
	keyEnded
	keyMS
	keyText
	keys
)

var keyNames = [keys]string{
	"op", "lp", "id", "to", "time", "state", "key", "sum", "cycle",
	"fed", "lookahead", "order", "error", "nowait", "began", "ended", "ms", "text",
}

func (k key) String() string { return keyNames[k] }

// keyOf gives keys for an unknown field. The switch is for speed.
func keyOf(name []byte) key {
	switch string(name) {
	case "op":
		return keyOp
	case "lp":
		return keyLP
	case "id":
		return keyID
	case "to":
		return keyTo
	case "time":
		return keyTime
	case "state":
		return keyState
	case "key":
		return keyKey
	}
	k := keySum
	for k < keys && keyNames[k] != string(name) {
		k++
	}
	return k
}

// A value is JSON text, without its quotes if it is a string.
type value struct {
	text []byte
	kind jsonparser.ValueType
}

func (v value) String() string {
	if v.kind == jsonparser.String {
		return fmt.Sprintf(`"%.60s"`, v.text)
	}
	return fmt.Sprintf("%.60s", v.text)
}

// The fields of one line. The methods that read them keep the first error in
// err, so that a format reads as a list of its fields.
type fields struct {
	values  [keys]value
	present uint32
	err     error
}

var errSyntax = errors.New("this line is not one whole JSON object, as every line of a log must be")

// bareWords finds what C and Python print for times that JSON has no number for.
var bareWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)("\s*:\s*)([+-]?(?:inf|infinity|nan(?:\(\w*\))?))(\s*[,}])`)
})

// split reads a line that has been trimmed, and is not blank.
func (f *fields) split(line []byte) error {
	err := f.splitJSON(line)
	if err != nil {
		line = bareWords().ReplaceAll(line, []byte(`$1"$2"$3`))
		if err = f.splitJSON(line); err != nil {
			return syntaxError(line)
		}
	}
	if !f.has(keyOp) {
		return errors.New(`this line has no "op"`)
	}
	return nil
}

// syntaxError adds the cause, which the fast parser does not tell.
func syntaxError(line []byte) error {
	if cause, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(line, new(struct{}))); ok {
		return fmt.Errorf("%w: %w", errSyntax, cause)
	}
	return errSyntax
}

func (f *fields) splitJSON(line []byte) error {
	f.present, f.err = 0, nil
	end := 1
	err := jsonparser.ObjectEach(line, func(name, text []byte, kind jsonparser.ValueType, offset int) error {
		end = offset
		if k := keyOf(name); k < keys {
			if f.has(k) {
				f.fail("%q is given twice", k)
			}
			f.present |= 1 << k
			f.values[k] = value{text, kind}
		}
		return nil
	})
	if err != nil || end > len(line) {
		return errSyntax
	}
	if rest := line[end:]; string(rest) != "}" && string(bytes.TrimLeft(rest, " \t\r")) != "}" {
		return errSyntax
	}
	return nil
}

func (f *fields) fail(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf(format, args...)
	}
}

func (f *fields) has(k key) bool { return f.present&(1<<k) != 0 }

// given reports whether an optional field is there, and is not null.
func (f *fields) given(k key) bool { return f.has(k) && f.values[k].kind != jsonparser.Null }

// need gives a field that the op cannot do without.
func (f *fields) need(k key) value {
	if !f.has(k) {
		f.fail("%s needs %q", f.values[keyOp], k)
		return value{}
	}
	return f.values[k]
}

// text reads a string.
func (f *fields) text(k key) []byte {
	v := f.need(k)
	if v.kind != jsonparser.String {
		f.fail("%q must be a string, not %s", k, v)
		return nil
	}
	return f.unescape(k, v.text)
}

func (f *fields) unescape(k key, text []byte) []byte {
	for _, c := range text {
		if c == '\\' {
			plain, err := jsonparser.Unescape(text, nil)
			if err != nil {
				f.fail("%q has a bad escape", k)
			}
			return plain
		}
	}
	return text
}

// name reads a string or an integer, so that 3, 3.0, 3e0 and "3" are one name.
func (f *fields) name(k key) []byte { return f.nameIn(k, f.need(k)) }

func (f *fields) nameIn(k key, v value) []byte {
	switch {
	case v.kind == jsonparser.String && len(v.text) > 0:
		return f.unescape(k, v.text)
	case v.kind == jsonparser.Number:
		if digits, ok := whole(v.text); ok {
			return digits
		}
	}
	f.fail("%q must be a name or an integer, not %s", k, v)
	return nil
}

// whole gives the digits of a number if it is an integer, however it is written.
func whole(number []byte) ([]byte, bool) {
	if isDigits(number) {
		return number, true
	}
	if digits, fraction, _ := bytes.Cut(number, []byte(".")); isDigits(digits) && len(bytes.Trim(fraction, "0")) == 0 {
		return digits, true
	}
	x, err := strconv.ParseFloat(string(number), 64)
	if err != nil || x != math.Trunc(x) || math.Abs(x) >= 1<<53 {
		return nil, false
	}
	return strconv.AppendInt(nil, int64(x), 10), true
}

func isDigits(number []byte) bool {
	if len(number) > 1 && number[0] == '-' {
		number = number[1:]
	}
	for _, c := range number {
		if c-'0' > 9 {
			return false
		}
	}
	return len(number) > 0
}

func (f *fields) integer(k key, bits int) int64 {
	v := f.need(k)
	digits, _ := whole(v.text)
	n, err := strconv.ParseInt(string(digits), 10, bits)
	if err != nil || v.kind != jsonparser.Number {
		f.fail("%q must be an integer of %d bits, not %s", k, bits, v)
	}
	return n
}

func (f *fields) flag(k key) bool {
	if f.given(k) && f.values[k].kind != jsonparser.Boolean {
		f.fail("%q must be true or false, not %s", k, f.values[k])
	}
	return f.given(k) && string(f.values[k].text) == "true"
}

func (f *fields) time(k key) spec.Time {
	v := f.need(k)
	t, err := strconv.ParseFloat(string(v.text), 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		f.fail(`%q is %s, which float64 cannot hold; infinity is "inf"`, k, v)
	case err == nil && (t != t || t < -math.MaxFloat64):
		f.fail("%q is %s, which is not a time", k, v)
	case err != nil || v.kind != jsonparser.Number && t <= math.MaxFloat64:
		f.fail(`%q must be a number or "inf", not %s`, k, v)
	case math.Abs(t) >= 1<<53:
		if digits, ok := whole(v.text); ok && string(digits) != strconv.FormatFloat(t, 'f', 0, 64) {
			f.fail("%q is %s, an integer that float64 cannot hold exactly, so different times could be read as equal; "+
				"log times in a coarser unit or from a nearer origin", k, v)
		}
	case t == 0:
		return 0 // and not -0
	}
	return spec.Time(t)
}
