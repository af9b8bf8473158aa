// Package simulation puts the reference Time Warp kernel under the laws.
//
// A [System] is a model and a variant of Time Warp, and a [Scenario] is one
// typed by hand. [System.Run] prints the log of one run, [System.Check] judges
// one run, and [System.Verify] judges them all. [TestKernel] judges a kernel of
// your own on the built-in models.
package simulation

import (
	"cmp"
	"context"
	"io"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
	"github.com/warpcheck/warpcheck/spec"
)

// A System is a model and the variant of Time Warp that runs it.
type System[S comparable] struct {
	Model model.Model[S]
	timewarp.Options

	script []timewarp.Step
}

func (s *System[S]) end() spec.Time { return cmp.Or(s.End, spec.Inf) }

// Run writes the log of one run, whose steps src chooses after the script.
func (s System[S]) Run(out io.Writer, src choice.Source) error {
	log := newJournal(out)
	w := s.newWorld(&books{log: log})
	for _, step := range s.script {
		if step == showClocks {
			log.note(clocks(w.Kernel))
		} else {
			w.do(step)
		}
	}
	w.play(src, func(timewarp.Step) bool { return log.err == nil })
	if len(s.script) > 0 {
		log.note(clocks(w.Kernel))
	}
	return log.close()
}

// Run is [System.Run].
func (s Scenario) Run(out io.Writer, src choice.Source) error {
	sys, err := s.System()
	if err != nil {
		return err
	}
	return sys.Run(out, src)
}

// RunSequential is [System.RunSequential].
func (s Scenario) RunSequential(out io.Writer) error {
	sys, err := s.System()
	if err != nil {
		return err
	}
	return sys.RunSequential(out)
}

// Verify is [System.Verify]. It tries every order of steps, whatever the script.
func (s Scenario) Verify(ctx context.Context, name string, o verify.Options) (*report.Report, error) {
	sys, err := s.System()
	if err != nil {
		return nil, err
	}
	return sys.Verify(ctx, name, o)
}
