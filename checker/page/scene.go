package page

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
)

// A scene is all that the script is given. Its types are repeated in scene.d.ts.
type scene struct {
	Title    text   `json:"title"`
	Axis     string `json:"axis"`
	Lanes    []text `json:"lanes"`
	Headings []text `json:"headings"` // of the panel
	Graph    bool   `json:"graph"`    // there is a wait-for graph
	// Steps[0] is the state before the first record that is shown.
	Steps    []*step        `json:"steps"`
	Open     int            `json:"open"`
	Marks    []*mark        `json:"marks"`
	Verdict  report.Verdict `json:"verdict"`
	Findings []finding      `json:"findings"`
	// Caveats say what the picture is and is not, and Remarks what the verdict leaves open.
	Caveats []text `json:"caveats"`
	Remarks []text `json:"remarks"`
	Ending  []text `json:"ending"` // what explain says

	stepAt map[spec.Place]int
}

// A step is one record, or a few that belong together.
type step struct {
	Text  text `json:"text"`
	Place text `json:"place"`
	// Lane and Time say where it happens. The lane is noLane for all or none.
	Lane int     `json:"lane"`
	Time instant `json:"time"`
	// Entries are added to the lanes' columns.
	Entries []entry `json:"entries,omitempty"`
	// Rows replace those lanes' rows in the panel, and Status the line under it.
	Rows   map[int][]text `json:"rows,omitempty"`
	Status text           `json:"status,omitempty"`
}

const noLane = -1

type entry struct {
	Lane int    `json:"lane"`
	Kind string `json:"kind"`
	Text text   `json:"text"`
}

// A mark is a shape that is in the picture from one step until another, or the end.
type mark struct {
	shape
	From  int `json:"from"`
	Until int `json:"until,omitempty"`
}

// A shape reaches from a time on one lane to a time on another.
type shape struct {
	Kind   string  `json:"kind"`
	Lane   int     `json:"lane"`
	Time   instant `json:"time"`
	ToLane int     `json:"toLane"`
	ToTime instant `json:"toTime"`
	Label  text    `json:"label,omitempty"`
	Tip    text    `json:"tip,omitempty"`
}

// point is a shape at one place, labelled with its time.
func point(kind string, lane int, t spec.Time, tip string) shape {
	return shape{Kind: kind, Lane: lane, Time: instant(t), ToLane: lane, ToTime: instant(t), Label: text(short(t)), Tip: text(tip)}
}

// A slot holds the mark that stands for one thing, whose looks may change.
type slot struct{ *mark }

// show changes what a slot shows, from the latest step on. A shape of no kind is nothing.
func (s *scene) show(sl *slot, sh shape) {
	now := len(s.Steps) - 1
	if sl.mark != nil {
		if sl.shape == sh {
			return
		}
		if sl.Until = now; sl.From == now {
			sl.Kind = ""
		}
	}
	if sl.mark = nil; sh.Kind != "" {
		sl.mark = &mark{shape: sh, From: now}
		s.Marks = append(s.Marks, sl.mark)
	}
}

// add puts in a shape that stays.
func (s *scene) add(sh shape) { s.show(&slot{}, sh) }

func (s *scene) now() *step { return s.Steps[len(s.Steps)-1] }

func (s *scene) enter(lane int, kind, format string, args ...any) {
	if lane != noLane {
		s.now().Entries = append(s.now().Entries, entry{lane, kind, text(fmt.Sprintf(format, args...))})
	}
}

// say adds to the latest step's sentence.
func (s *scene) say(format string, args ...any) { s.now().Text += text(fmt.Sprintf(format, args...)) }

func (s *scene) caveat(format string, args ...any) {
	s.Caveats = append(s.Caveats, text(fmt.Sprintf(format, args...)))
}

// A panel remembers the rows, so that a step carries only those that change.
type panel map[int][]text

func (p panel) set(s *scene, lane int, row ...text) {
	if slices.Equal(p[lane], row) {
		return
	}
	if s.now().Rows == nil {
		s.now().Rows = map[int][]text{}
	}
	p[lane], s.now().Rows[lane] = row, row
}

// A text may hold users' names. Control characters in it are spelt out.
type text string

func (t text) MarshalText() ([]byte, error) { return []byte(report.Printable(string(t))), nil }

// An instant is a place on the time axis. JSON has no infinity, so the largest float64 stands for it.
type instant spec.Time

func (t instant) MarshalJSON() ([]byte, error) {
	return json.Marshal(max(-math.MaxFloat64, min(float64(t), math.MaxFloat64)))
}

// short cuts off the digits that nobody reads, and shows that it has.
func short(t spec.Time) string {
	full := t.String()
	switch dot := strings.IndexByte(full, '.'); {
	case t >= math.MaxFloat64:
		return "∞"
	case len(full) <= 8 || dot < 0:
		return full
	case strings.Contains(full, "e") || math.Abs(float64(t)) < 0.01:
		return strconv.FormatFloat(float64(t), 'g', 4, 64)
	case len(full) > dot+5:
		return full[:dot+4] + "…"
	}
	return full
}

// bound gives "5", or ">5" if 5 itself is ruled out.
func bound(b spec.Bound) string {
	if b.Strict && b.Time != spec.Inf {
		return ">" + short(b.Time)
	}
	return short(b.Time)
}
