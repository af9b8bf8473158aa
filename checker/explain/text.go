package explain

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/warpcheck/warpcheck/checker/report"
)

// screenful is the most lines that one list gets. JSON has them all.
const screenful = 6

type text struct{ strings.Builder }

func (t *text) line(format string, args ...any) {
	t.WriteString(report.Printable(fmt.Sprintf(format, args...)) + "\n")
}

// list writes the first of some lines.
func list[T interface{ cite() string }](t *text, heading string, lines []T) {
	if len(lines) == 0 {
		return
	}
	t.line("%s", heading)
	for i, l := range lines {
		if i == screenful-1 && len(lines) > screenful {
			t.line("    and %d more", len(lines)-i)
			return
		}
		t.line("    %s", l.cite())
	}
}

func (l Line) cite() string { return fmt.Sprintf("%s (%s:%d)", l.Message, l.File, l.Line) }

type remark string

func (r remark) cite() string { return string(r) }

func remarks(texts []string) (list []remark) {
	for _, text := range texts {
		list = append(list, remark(text))
	}
	return list
}

// String is the explanation for people. It fits on a screen or two however many federates there are.
func (e *Explanation) String() string {
	var t text
	t.line("%s", e.Summary)
	if e.Case != None || len(e.Notes) > 0 {
		t.line("")
	}
	list(&t, "owed:", e.Owed)
	list(&t, "blocked:", e.Blocked)
	list(&t, "cannot tell:", e.Unsure)
	list(&t, number(len(e.Roots), "root:", "roots:"), e.Roots)
	for _, cure := range e.Cures {
		t.line("%s", cure)
	}
	for _, note := range e.Notes {
		t.line("note: %s", note)
	}
	if e.Algorithm != nil {
		e.Algorithm.write(&t)
	}
	if len(e.Lookahead.Federates) > 0 {
		e.Lookahead.write(&t)
	}
	return t.String()
}

func (trial *Trial) write(t *text) {
	t.line("")
	t.line("%s", trial.Summary)
	for _, c := range trial.Conditions {
		heading := fmt.Sprintf("%s %s: %s", c.Name, map[bool]string{true: "holds", false: "fails"}[c.Holds], c.Why)
		if len(trial.Cycle) > screenful && c.Name == "circular wait" {
			heading = c.Name + " holds: the cycle runs through " + report.Some(trial.Cycle)
		}
		if len(c.Evidence) == 0 {
			t.line("%s", heading)
		}
		list(t, heading, remarks(c.Evidence))
	}
}

func (a *Advice) write(t *text) {
	t.line("")
	shown := a.Federates
	if len(shown) > 2*screenful {
		shown = shown[:screenful]
	}
	table := tabwriter.NewWriter(t, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "lookahead\tdeclared\tsends allow\theld others back") // a strings.Builder does not fail
	for _, r := range shown {
		allowed := "any (none sent)"
		if r.Sends > 0 {
			allowed = r.Allowed.String()
		}
		_, _ = fmt.Fprintf(table, "%s\t%v\t%s\t%s\n", report.Printable(r.Fed), r.Declared, allowed, report.Count(r.Held, "request"))
	}
	_ = table.Flush()
	if rest := a.Federates[len(shown):]; len(rest) > 0 {
		slack := slices.DeleteFunc(slices.Clone(rest), func(r Regulator) bool { return r.Allowed <= r.Declared })
		t.line("and %d more, of which %d could have declared more; --json lists them", len(rest), len(slack))
	}
	if n := len(a.HeldMost); n > 0 {
		t.line("%s held the others back most: %s the last to give way for %d of %s.",
			report.Some(a.HeldMost), number(n, "it was", "each was among"), a.Federates[0].Held, report.Count(a.Requests, "request"))
	}
	if len(a.ZeroCycle) > 0 {
		t.line("%s form a cycle of zero lookaheads, on which the null-message algorithm can deadlock.", report.Some(a.ZeroCycle))
	}
	t.line("%s", a.Caveat)
}
