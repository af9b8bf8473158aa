package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/warpcheck/warpcheck/spec"
)

// text gathers lines that are safe to print.
type text struct{ strings.Builder }

func (t *text) line(format string, args ...any) {
	t.WriteString(Printable(fmt.Sprintf(format, args...)) + "\n")
}

// String is the finding for people.
func (f Finding) String() string {
	var b text
	b.line("%s%s/%s: %s", f.place(), f.Law, f.Kind, f.Message)
	for _, e := range f.Evidence {
		b.line("    %s%s", e.place(), e.Message)
	}
	if f.Count > 1 && len(f.Repeats) > 0 {
		b.line("    and %d more of this kind, the next at %s", f.Count-1, strings.TrimSuffix(f.Repeats[0].place(), ": "))
	}
	for i, step := range f.Story {
		b.line("    %2d. %s", i+1, step)
	}
	return b.String()
}

// String is the report for people.
func (r *Report) String() string {
	var b text
	line := b.line
	for _, f := range r.Findings {
		b.WriteString(f.String() + "\n")
	}
	for _, f := range r.Figures {
		line("%s", f.Text)
	}
	for _, n := range r.Notes {
		line("note: %s", n)
	}
	if r.Ignored > 0 {
		line("ignored: %s", Count(r.Ignored, "finding"))
	}
	if len(r.Checked) > 0 {
		line("checked: %s", ids(r.Checked))
	}
	// Laws that share a reason share a line.
	var reasons []string
	laws := map[string][]spec.Law{}
	for _, u := range r.Unchecked {
		if laws[u.Why] = append(laws[u.Why], u.Law); len(laws[u.Why]) == 1 {
			reasons = append(reasons, u.Why)
		}
	}
	for _, why := range reasons {
		line("unchecked: %s (%s)", ids(laws[why]), why)
	}
	for _, d := range r.Doubts {
		line("incomplete: %s", d)
	}
	line("%s (spec %s)", r.Verdict, r.Spec)
	return b.String()
}

func ids(laws []spec.Law) string {
	ids := make([]string, len(laws))
	for i, l := range laws {
		ids[i] = l.String()
	}
	return strings.Join(ids, " ")
}

func (l Line) place() string {
	switch {
	case l.Line == 0:
		return ""
	case l.File == "":
		return fmt.Sprintf("line %d: ", l.Line)
	}
	return fmt.Sprintf("%s:%d: ", l.File, l.Line)
}

// Count gives "1 finding" or "2 findings".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Printable escapes what a terminal would obey instead of showing, so that a
// name in a log stays text.
func Printable(s string) string {
	var b strings.Builder
	for _, c := range s {
		if unicode.IsGraphic(c) {
			b.WriteRune(c)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
	}
	return b.String()
}
