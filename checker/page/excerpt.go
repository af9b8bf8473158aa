package page

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec"
)

// maxLanes is as many processes as a picture can hold, unless the user names them.
const maxLanes = 16

// A run is what choosing an excerpt needs to know of records of either kind.
type run struct {
	size  int
	names []string
	noun  string // for the names, in the plural
	at    func(i int) spec.Place
	// parties appends the processes that a record is about: none if it is about all.
	parties func(i int, list []int) []int
	// reaches reports whether a record takes a process to t or beyond.
	reaches func(i int, t spec.Time) bool
	// stuck names those that wait at the end, or are waited for, the most telling first.
	stuck []string
}

// An excerpt is the part of a run that a page shows: the records from one
// index up to another that concern the processes that have lanes.
type excerpt struct {
	*scene
	*reading
	run
	from, to int
	anchor   int   // the record at which the page opens, or -1
	chosen   []int // the processes that have a lane of their own
	lanes    []int // by process; those without one share the last
	others   int   // that last lane, or noLane
	notes    [][]logs.Note
	scratch  []int
}

func (r *reading) excerpt(whole run) (*excerpt, error) {
	x := &excerpt{reading: r, run: whole, scene: &scene{Lanes: []text{}, Marks: []*mark{}, Caveats: []text{}, Ending: []text{}, stepAt: map[spec.Place]int{}}}
	at, err := r.wanted()
	if err != nil {
		return nil, err
	}
	x.anchor = x.find(at)
	centre := max(x.anchor, 0)
	switch {
	case r.At != "" && x.anchor < 0:
		return nil, fmt.Errorf("there is no record in %s", r.log.Files[at.File()])
	case r.Time != nil:
		for x.anchor = 0; x.anchor < x.size-1 && !x.reaches(x.anchor, *r.Time); {
			x.anchor++
		}
		centre = x.anchor
	case x.anchor < 0 && len(x.stuck) > 0:
		centre = x.size - 1
		x.anchor = centre
	}
	if err := x.chooseLanes(centre); err != nil {
		return nil, err
	}
	// What leads up to a finding tells more than what follows it.
	x.from = x.reach(centre, -1, r.Lines*3/4)
	x.to = x.reach(x.from, +1, r.Lines)
	x.from = x.reach(x.to, -1, r.Lines)
	if x.from > 0 || x.to < x.size {
		x.caveat("This page holds records %d to %d of %d. Choose others with --at, --time or --lines.", x.from+1, x.to, x.size)
	}
	x.notes = make([][]logs.Note, len(r.log.Files))
	for _, n := range r.log.Notes {
		x.notes[n.At.File()] = append(x.notes[n.At.File()], n)
	}
	return x, nil
}

// wanted is the line at which the page should open, or zero.
func (r *reading) wanted() (spec.Place, error) {
	if r.At == "" {
		if r.Time != nil || len(r.report.Findings) == 0 {
			return 0, nil
		}
		return r.place(r.report.Findings[0].Line), nil
	}
	colon := strings.LastIndexByte(r.At, ':')
	line, err := strconv.ParseInt(r.At[colon+1:], 10, 40)
	if err != nil || line < 1 {
		return 0, fmt.Errorf("%q is not a place: give FILE:LINE, or LINE in the first file", r.At)
	}
	file := 0
	if colon >= 0 {
		name := r.At[:colon]
		if file = slices.Index(r.log.Files, name); file < 0 {
			file = slices.IndexFunc(r.log.Files, func(path string) bool { return filepath.Base(path) == name })
		}
		if file < 0 {
			return 0, fmt.Errorf("%s is not one of the log's files", name)
		}
	}
	return spec.Line(file, int(line)), nil
}

// find gives the record that is nearest to a line in its file, or -1.
func (w *run) find(at spec.Place) int {
	found, least := -1, 0
	for i := 0; at != 0 && i < w.size; i++ {
		here := w.at(i)
		if distance := max(here.Line()-at.Line(), at.Line()-here.Line()); here.File() == at.File() && (found < 0 || distance < least) {
			if found, least = i, distance; distance == 0 {
				break
			}
		}
	}
	return found
}

// reach walks from a boundary between records, over n that are shown.
func (x *excerpt) reach(boundary, direction, n int) int {
	for ; n > 0; boundary += direction {
		i := boundary + min(direction, 0)
		if i < 0 || i >= x.size {
			break
		}
		if x.concerns(i) {
			n--
		}
	}
	return boundary
}

// concerns reports whether a record is about a process that has a lane, or about all.
func (x *excerpt) concerns(i int) bool {
	x.scratch = x.parties(i, x.scratch[:0])
	return len(x.scratch) == 0 || slices.ContainsFunc(x.scratch, x.shown)
}

func (x *excerpt) shown(process int) bool { return x.lanes[process] != x.others }

// chooseLanes gives a lane to every process or, of many, to those of the
// anchor and its evidence, and to those that they deal with around it.
func (x *excerpt) chooseLanes(centre int) error {
	var chosen []int
	choose := func(processes []int) {
		for _, p := range processes {
			if len(chosen) < max(maxLanes, len(x.Only)) && !slices.Contains(chosen, p) {
				chosen = append(chosen, p)
			}
		}
	}
	for _, name := range x.Only {
		p := slices.Index(x.names, name)
		if p < 0 {
			return fmt.Errorf("none of the log's %s is called %q", x.noun, name)
		}
		choose([]int{p})
	}
	if len(x.Only) == 0 {
		choose(x.parties(centre, nil))
		for _, f := range x.report.Findings[:min(1, len(x.report.Findings))] {
			for _, e := range f.Evidence {
				if i := x.find(x.place(e)); i >= 0 && x.at(centre) == x.place(f.Line) {
					choose(x.parties(i, nil))
				}
			}
		}
		if centre == x.size-1 {
			for _, name := range x.stuck[:min(len(x.stuck), maxLanes/2)] {
				choose([]int{slices.Index(x.names, name)})
			}
		}
		for d := 1; d < 2*x.size && len(chosen) < min(maxLanes, len(x.names)); d++ {
			if i := centre + d/2*(1-d%2*2); 0 <= i && i < x.size {
				x.scratch = x.parties(i, x.scratch[:0])
				if len(chosen) == 0 || slices.ContainsFunc(x.scratch, func(p int) bool { return slices.Contains(chosen, p) }) {
					choose(x.scratch)
				}
			}
		}
		for p := range x.names {
			choose([]int{p})
		}
	}
	slices.SortFunc(chosen, func(p, q int) int { return naturally(x.names[p], x.names[q]) })
	x.chosen, x.others, x.lanes = chosen, noLane, slices.Repeat([]int{len(chosen)}, len(x.names))
	for lane, p := range chosen {
		x.lanes[p], x.Lanes = lane, append(x.Lanes, text(x.names[p]))
	}
	if rest := len(x.names) - len(chosen); rest > 0 {
		x.others, x.Lanes = len(chosen), append(x.Lanes, text(fmt.Sprintf("%d more", rest)))
		x.caveat("Of %d %s, %d have a lane of their own. Choose which with --only.", len(x.names), x.noun, len(chosen))
	}
	return nil
}

// naturally puts P9 before P10.
func naturally(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), len(a)-len(b), cmp.Compare(a, b))
}
