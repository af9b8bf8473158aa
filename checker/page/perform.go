package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec"
)

// A player follows the records of one kind of log, and draws those of the excerpt.
type player interface {
	// follow takes in a record without drawing it.
	follow(i int)
	// open draws the state that has been reached.
	open()
	// joins reports whether a record belongs to the same step as the one before it.
	joins(i int) bool
	// play takes in a record and draws it.
	play(i int)
}

// perform plays the excerpt, with its notes as steps of their own.
func (x *excerpt) perform(p player) *scene {
	for i := range x.from {
		p.follow(i)
		x.notesBefore(x.at(i))
	}
	x.Steps = []*step{{Text: "Nothing has happened yet. Press Start.", Lane: noLane}}
	if x.from > 0 {
		x.Steps[0].Text = text(fmt.Sprintf("The state after %d earlier records. Press Start.", x.from))
	}
	p.open()
	pointedAt := x.pointedAt()
	for i := x.from; i < x.to; i++ {
		at := x.at(i)
		if notes := x.notesBefore(at); i != x.anchor && !x.concerns(i) {
			p.follow(i)
			continue
		} else if x.tell(notes) || len(x.Steps) == 1 || pointedAt[at] || !p.joins(i) {
			x.begin(at)
		}
		p.play(i)
		if x.stepAt[at] = len(x.Steps) - 1; i == x.anchor {
			x.Open = len(x.Steps) - 1
		}
	}
	if x.to == x.size {
		x.tell(slices.Concat(x.notes...))
	}
	x.Marks = slices.DeleteFunc(x.Marks, func(m *mark) bool { return m.Kind == "" })
	return x.scene
}

func (x *excerpt) begin(at spec.Place) {
	x.Steps = append(x.Steps, &step{Place: x.cite(at), Lane: noLane, Time: x.now().Time})
}

func (x *excerpt) notesBefore(at spec.Place) []logs.Note {
	notes, n := x.notes[at.File()], 0
	for n < len(notes) && notes[n].At < at {
		n++
	}
	x.notes[at.File()] = notes[n:]
	return notes[:n]
}

// dropNotesOutside forgets the notes that lie before a file's first record or after its last.
func (x *excerpt) dropNotesOutside() {
	first, last := make([]spec.Place, len(x.notes)), make([]spec.Place, len(x.notes))
	for i := range x.size {
		at := x.at(i)
		first[at.File()], last[at.File()] = min(cmp.Or(first[at.File()], at), at), max(last[at.File()], at)
	}
	for file := range x.notes {
		x.notes[file] = slices.DeleteFunc(x.notes[file], func(n logs.Note) bool { return n.At < first[file] || n.At > last[file] })
	}
}

// tell makes notes into steps, and reports whether there were any.
func (x *excerpt) tell(notes []logs.Note) bool {
	for _, n := range notes {
		if len(x.Steps) < 2*x.Lines {
			x.begin(n.At)
			x.say("Note: %s", n.Text)
			x.stepAt[n.At] = len(x.Steps) - 1
		}
	}
	return len(notes) > 0
}
