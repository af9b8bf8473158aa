// Package report turns findings into the verdict that every command gives: it
// groups repeats, silences what the user ignores, says what went unchecked,
// and prints the result for people or as JSON.
package report

import (
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/spec"
)

// A Verdict is the outcome of a check.
type Verdict string

// A run that crashed, hung or hit a limit, with no finding, is Inconclusive.
const (
	Holds        Verdict = "holds"
	Violated     Verdict = "violated"
	Inconclusive Verdict = "inconclusive"
)

// A Report is built with Add, Skip, Doubt, Note and Measure, and is complete after Close.
type Report struct {
	Spec      string      `json:"spec"`
	Verdict   Verdict     `json:"verdict"`
	Findings  []Finding   `json:"findings"`
	Checked   []spec.Law  `json:"checked"`
	Unchecked []Unchecked `json:"unchecked"`
	// Doubts say why the absence of findings would be no pass.
	Doubts  []string `json:"inconclusive,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Figures []Figure `json:"figures,omitempty"`
	Ignored int      `json:"ignored,omitempty"`

	// Files names the files that places refer to.
	Files []string `json:"-"`

	policy Policy
}

// A Finding is the first breach of its kind, and the count of all of them.
type Finding struct {
	Law  spec.Law `json:"law"`
	Kind string   `json:"kind"`
	Line
	Count    int    `json:"count"`
	Evidence []Line `json:"evidence,omitempty"`
	// Repeats are the next few breaches of the same kind.
	Repeats []Line `json:"repeats,omitempty"`
	// Story tells a counterexample step by step.
	Story []string `json:"story,omitempty"`
}

const maxRepeats = 10

// A Line is a place in a file and what happened there.
type Line struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Unchecked is a law that the run did not exercise, or the log cannot show.
type Unchecked struct {
	Law spec.Law `json:"law"`
	Why string   `json:"why"`
}

// A Figure is a measure of the run. Name is for programs, Text for people.
type Figure struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Text  string  `json:"-"`
}

// New starts a report on a run whose places refer to files.
func New(policy Policy, files ...string) *Report {
	return &Report{
		Spec: spec.Version, Files: files, policy: policy,
		Findings: []Finding{}, Checked: []spec.Law{}, Unchecked: []Unchecked{},
	}
}

// Add records a breach. Memory does not grow with the number of repeats.
func (r *Report) Add(f spec.Finding) {
	if r.policy.Ignores(f.Kind) {
		r.Ignored += 1 + f.Repeats
		return
	}
	at := r.line(f.At, f.Message)
	for i := range r.Findings {
		if first := &r.Findings[i]; first.Law == f.Law && first.Kind == f.Name {
			if first.Count += 1 + f.Repeats; len(first.Repeats) < maxRepeats {
				first.Repeats = append(first.Repeats, at)
			}
			return
		}
	}
	first := Finding{Law: f.Law, Kind: f.Name, Line: at, Count: 1 + f.Repeats}
	for _, e := range f.Evidence {
		if e.At != 0 && e.At != f.At {
			first.Evidence = append(first.Evidence, r.line(e.At, e.Shows))
		}
	}
	r.Findings = append(r.Findings, first)
}

func (r *Report) line(at spec.Place, message string) Line {
	l := Line{Line: at.Line(), Message: message}
	if at.File() < len(r.Files) {
		l.File = r.Files[at.File()]
	}
	return l
}

// Skip says why a law went unchecked. The first reason for a law stands.
func (r *Report) Skip(law spec.Law, why string) {
	if !slices.ContainsFunc(r.Unchecked, func(u Unchecked) bool { return u.Law == law }) {
		r.Unchecked = append(r.Unchecked, Unchecked{law, why})
	}
}

// Doubt gives a reason why the run cannot pass even without a finding.
func (r *Report) Doubt(format string, args ...any) {
	r.Doubts = append(r.Doubts, fmt.Sprintf(format, args...))
}

// Note adds a remark that does not bear on the verdict.
func (r *Report) Note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Measure adds a figure.
func (r *Report) Measure(name string, value float64, format string, args ...any) {
	r.Figures = append(r.Figures, Figure{name, value, fmt.Sprintf(format, args...)})
}

// Close gives the verdict on laws. A law counts as checked if it was broken,
// or if it was exercised and neither skipped nor ignored.
func (r *Report) Close(laws []spec.Law, exercised spec.LawSet) {
	var broken spec.LawSet
	for _, f := range r.Findings {
		broken.Add(f.Law)
	}
	why := map[spec.Law]string{}
	for _, u := range r.Unchecked {
		why[u.Law] = u.Why
	}
	r.Unchecked = r.Unchecked[:0]
	for _, l := range laws {
		switch {
		case broken.Has(l):
			r.Checked = append(r.Checked, l)
		case r.policy.laws.Has(l):
			r.Skip(l, "it is ignored")
		case why[l] != "":
			r.Skip(l, why[l])
		case exercised.Has(l):
			r.Checked = append(r.Checked, l)
		default:
			r.Skip(l, "nothing in the run exercised it")
		}
	}
	for _, l := range r.policy.required {
		if !slices.Contains(r.Checked, l) {
			r.Doubt("%s is required and went unchecked", l)
		}
	}
	switch {
	case len(r.Findings) > 0:
		r.Verdict = Violated
	case len(r.Doubts) > 0:
		r.Verdict = Inconclusive
	default:
		r.Verdict = Holds
	}
}

// Err is nil if the laws hold, and otherwise an error whose text is the report.
func (r *Report) Err() error {
	if r.Verdict == Holds {
		return nil
	}
	return &Failure{r}
}

// A Failure is a report whose verdict is not Holds, as an error.
type Failure struct{ *Report }

// Error begins with the cause: the findings or, if there are none, the first doubt.
func (f *Failure) Error() string {
	if len(f.Findings) == 0 && len(f.Doubts) > 0 {
		return "inconclusive: " + Printable(f.Doubts[0]) + "\n\n" + f.String()
	}
	return f.String()
}
