package page

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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

func (r *reading) cite(at spec.Place) text {
	return r.citeLine(r.log.Files[at.File()], at.Line())
}

func (r *reading) citeLine(file string, line int) text {
	switch {
	case line == 0:
		return ""
	case len(r.log.Files) == 1 && file == r.log.Files[0]:
		return text(fmt.Sprint("line ", line))
	}
	return text(fmt.Sprintf("%s:%d", filepath.Base(file), line))
}

// pointedAt gives the lines that findings name. Each begins a step, so that it can be pointed at.
func (r *reading) pointedAt() map[spec.Place]bool {
	places := map[spec.Place]bool{}
	for _, f := range r.report.Findings {
		for _, l := range slices.Concat(f.Evidence, f.Repeats, []report.Line{f.Line}) {
			places[r.place(l)] = true
		}
	}
	return places
}

// annotate puts the report on the page.
func (r *reading) annotate(s *scene) {
	links := func(lines ...report.Line) []link {
		list := []link{}
		for _, l := range lines {
			list = append(list, link{text(l.Message), r.citeLine(l.File, l.Line), s.stepAt[r.place(l)]})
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
		s.Remarks = append(s.Remarks, text("Incomplete: "+doubt+"."))
	}
	var unchecked []string
	for _, u := range r.report.Unchecked {
		unchecked = append(unchecked, u.Law.String())
	}
	verdict := "Judged by version " + r.report.Spec + " of the laws."
	if len(unchecked) > 0 {
		verdict += " Unchecked: " + strings.Join(unchecked, ", ") + "; warpcheck check says why."
	}
	s.Remarks = append(s.Remarks, text(verdict))
}
