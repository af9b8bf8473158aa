package page

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
)

// A finding is the first breach of its kind, with its law.
type finding struct {
	link
	Law       string `json:"law"`
	Statement string `json:"statement"`
	Source    string `json:"source"`
	Count     int    `json:"count"`
	Evidence  []link `json:"evidence"`
	Repeats   []link `json:"repeats"`
}

// A link leads to the step that holds a line. Step is zero if that is not on the page.
type link struct {
	Text  text `json:"text"`
	Place text `json:"place"`
	Step  int  `json:"step"`
}

// place gives a report's line as the records have it, or zero if it is in another log.
func (r *reading) place(l report.Line) spec.Place {
	if file := slices.Index(r.log.Files, l.File); file >= 0 && l.Line > 0 {
		return spec.Line(file, l.Line)
	}
	return 0
}

func (r *reading) cite(at spec.Place) text { return cite(r.log.Files[at.File()], at.Line()) }

func cite(file string, line int) text {
	if line == 0 {
		return ""
	}
	return text(fmt.Sprintf("%s:%d", filepath.Base(file), line))
}

// annotate puts the report on the page.
func (r *reading) annotate(s *scene) {
	links := func(lines ...report.Line) []link {
		list := []link{}
		for _, l := range lines {
			list = append(list, link{text(l.Message), cite(l.File, l.Line), s.stepAt[r.place(l)]})
		}
		return list
	}
	s.Verdict, s.Findings = r.report.Verdict, []finding{}
	for _, f := range r.report.Findings {
		s.Findings = append(s.Findings, finding{
			link: links(f.Line)[0], Law: f.Law.String() + "/" + f.Kind, Statement: f.Law.Statement(), Source: f.Law.Source(),
			Count: f.Count, Evidence: links(f.Evidence...), Repeats: links(f.Repeats...),
		})
	}
	for _, doubt := range r.report.Doubts {
		s.remark("Incomplete: %s.", doubt)
	}
	for _, u := range r.report.Unchecked {
		s.remark("Unchecked: %v (%s).", u.Law, u.Why)
	}
	s.remark("Judged by version %s of the laws.", r.report.Spec)
}
