package claims

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/warpcheck/warpcheck/checker/report"
)

// String is the list for people.
func (l List) String() string {
	var p printer
	count := map[Verdict]int{}
	for _, c := range l {
		count[c.Verdict]++
		p.line("%s: %s (%s)", c.ID, c.Verdict, c.Basis)
		p.line("    %s: %s", c.Source, c.Text)
		p.evidence(&c.Statement)
		if c.Nearest != nil {
			p.line("    nearest true statement, %s (%s): %s", c.Nearest.Verdict, c.Basis, c.Nearest.Text)
			p.evidence(c.Nearest)
		}
		if c.Note != "" {
			p.line("    note: %s", c.Note)
		}
		p.line("")
	}
	for k, bounds := range p.bounds {
		p.line("bounds %d:", k+1)
		for _, system := range bounds {
			p.line("    %s", system)
		}
	}
	if k := slices.IndexFunc(l, func(c Claim) bool { return c.Basis == Reconstructed }); k >= 0 {
		p.line("%s: the second paper has lost its formulas, and the verdict is on this project's reading of it", Reconstructed)
		p.line("    it assumes that %s", l[k].Assumes)
	}
	p.line("%d proved, %d held within bounds, %d refuted", count[Proved], count[Holds], count[Refuted])
	return p.String()
}

type printer struct {
	strings.Builder
	bounds [][]string // each is told once, at the end
}

func (p *printer) line(format string, args ...any) {
	p.WriteString(report.Printable(fmt.Sprintf(format, args...)) + "\n")
}

func (p *printer) evidence(s *Statement) {
	k := slices.IndexFunc(p.bounds, func(b []string) bool { return slices.Equal(b, s.Bounds) })
	if k < 0 {
		k, p.bounds = len(p.bounds), append(p.bounds, s.Bounds)
	}
	if s.Theorem != "" {
		p.line("      theorem: %s", s.Theorem)
	}
	run, kind := s.Counterexample, "counterexample"
	if s.Example != nil {
		run, kind = s.Example, "example"
	}
	if run == nil {
		p.line("      no counterexample in the %s states of bounds %d", humanize.Comma(s.States), k+1)
		return
	}
	p.line("      shortest %s in bounds %d, %s:", kind, k+1, report.Count(run.Steps, "step"))
	for _, step := range append(slices.Clone(run.Story), "so "+run.Shows) {
		p.line("        %s", step)
	}
	if run.File != "" {
		p.line("      log: %s", run.File)
	}
}
