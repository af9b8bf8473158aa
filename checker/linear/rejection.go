package linear

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/anishathalye/porcupine"

	"github.com/warpcheck/warpcheck/checker/explore/state"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// A Rejection says which records cannot be ordered. Its finding is what the
// laws object to at the end of the longest order that they accept.
type Rejection struct {
	spec.Finding

	search *search
	start  *prefix
	cut    int64
}

// reject asks the laws again about each record that could follow the longest
// prefix, since porcupine gives no reasons.
func (s *search) reject(start *prefix, cut int64) *Rejection {
	var heads []turn
	for fed, own := range s.byFed {
		if n := int(s.deepest.taken[fed]); n < len(own) {
			heads = append(heads, own[n])
		}
	}
	slices.SortStableFunc(heads, func(a, b turn) int { return cmp.Compare(a.ended, b.ended) })
	// The record that ended first could come next, so the laws object to it.
	first, objection := heads[0], s.take(state.Clone(s.deepest), heads[0].Record)
	rejection := &Rejection{Finding: *objection, search: s, start: start, cut: cut}
	rejection.Message = fmt.Sprintf("no order of the calls can include %s: %s", s.describe(first.Record), objection.Message)
	for _, t := range heads[1:min(len(heads), maxEvidence)] {
		if t.began > first.ended {
			rejection.cite(t.Record, "%s began only after it had ended", s.describe(t.Record))
		} else if objection := s.take(state.Clone(s.deepest), t.Record); objection != nil {
			rejection.cite(t.Record, "%s overlaps it and cannot come first: %s", s.describe(t.Record), objection.Message)
		}
	}
	return rejection
}

const maxEvidence = 10

func (r *Rejection) cite(record *hla.Record, format string, args ...any) {
	r.Evidence = append(r.Evidence, spec.Evidence{At: record.At, Shows: fmt.Sprintf(format, args...)})
}

func (s *search) describe(r *hla.Record) string { return s.names.Fed(r.Fed) + "'s " + s.names.Call(r) }

// Draw gives porcupine's picture of the stretch of the history that cannot be
// ordered, as a self-contained HTML page.
func (r *Rejection) Draw() ([]byte, error) {
	s := r.search
	model := s.model(r.start)
	// Porcupine shows a description as text in one place and as HTML in another.
	plain := strings.NewReplacer("<", "‹", ">", "›", "&", "＆")
	model.DescribeOperation = func(input, _ any) string {
		t := input.(turn)
		return plain.Replace(fmt.Sprintf("%s, line %d", s.describe(t.Record), t.At.Line()))
	}
	model.DescribeState = func(at any) string {
		var times []string
		for fed, f := range at.(*prefix).monitor.Members {
			if f.Joined {
				times = append(times, fmt.Sprintf("%s at %v", s.names.Fed(hla.Fed(fed)), f.Time))
			}
		}
		return html.EscapeString(strings.Join(times, ", "))
	}
	_, info := porcupine.CheckOperationsVerbose(model, s.operations(r.start, r.cut), 0)
	var page bytes.Buffer
	err := porcupine.Visualize(model, info, &page)
	return page.Bytes(), err
}
