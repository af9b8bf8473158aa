package federation

import (
	"bufio"
	"errors"
	"io"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/ref/galt"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// ErrCreeping ends a run in which no federate can call and the time manager is
// not at rest.
var ErrCreeping = errors.New("the run was cut short: stored GALTs go on changing, as when null messages creep towards a far time")

// openCalls is how many calls, for each federate, one run of an open scenario makes.
const openCalls = 25

// Run writes one run as a lock-step log. The source picks who calls next and
// what the time manager does first. Nothing is judged: a deadlock is a log that
// ends with requests waiting.
func (s Scenario) Run(out io.Writer, src choice.Source) error {
	p, err := s.plan()
	if err != nil {
		return err
	}
	buffered, number := bufio.NewWriter(out), p.numbering()
	w := p.start(mode{named: true, transcribe: func(r *hla.Record) {
		number(r)
		_, err = buffered.Write(logs.AppendFederation(buffered.AvailableBuffer(), r, p.names))
	}})
	spare, atRest := openCalls*len(p.roles), true
	for err == nil && w.someCall(src, &spare) {
		if m, plain := w.rti.(*galt.Manager); plain && len(p.roles) > 16 {
			w.callbacks, atRest = m.Rest(w.callbacks[:0]) // in one pass, where picking each step would take one each
		} else {
			w.callbacks, atRest = Rest(w.rti, src, w.callbacks[:0])
		}
		if w.observeCallbacks(); atRest {
			w.quiet()
		}
	}
	if err := buffered.Flush(); err != nil || atRest {
		return err
	}
	return ErrCreeping
}

// someCall has up to half of the federates that can call do so, and reports
// whether any could. Open calls draw on spare.
func (w *World) someCall(src choice.Source, spare *int) bool {
	var ready, own []Action
	for i, r := range w.roles {
		if w.open != nil && *spare <= 0 && r.line(w.programs[i].line) == nil {
			continue
		}
		if own = w.calls(hla.Fed(i), own[:0]); len(own) > 0 {
			ready = append(ready, own[src.IntN(len(own))])
		}
	}
	if len(ready) == 0 {
		return false
	}
	for range 1 + src.IntN((len(ready)+1)/2) {
		k := src.IntN(len(ready))
		if w.call(ready[k]); !ready[k].script {
			*spare--
		}
		ready[k], ready = ready[len(ready)-1], ready[:len(ready)-1]
	}
	return true
}

// Rest is [galt.Manager.Rest] for any RTI, with the steps picked by src.
func Rest(rti galt.RTI, src choice.Source, out []hla.Record) (_ []hla.Record, atRest bool) {
	var steps []galt.Step
	for silent := 0; silent < galt.Patience/4; silent++ {
		if steps = rti.Steps(steps[:0]); len(steps) == 0 {
			return out, true
		}
		before := len(out)
		if out = rti.Take(choice.Of(src, steps...), out); len(out) > before {
			silent = 0
		}
	}
	return out, false
}

// numbering returns a function that renames messages m1, m2, ... as they are sent.
func (p *plan) numbering() func(*hla.Record) {
	n := hla.ID(len(p.roles))
	bySender, sent := make([][]hla.ID, n), hla.ID(0)
	return func(r *hla.Record) {
		own := &bySender[r.ID%n]
		if r.Op == hla.Send {
			sent++
			*own = append(*own, sent)
		}
		if nth := int(r.ID / n); 0 < nth && nth <= len(*own) {
			r.ID = (*own)[nth-1]
		}
	}
}
