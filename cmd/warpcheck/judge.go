package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/internal/save"
)

// judge makes cmd one that ends in a verdict, with the flags that those share.
func judge(cmd *cobra.Command, run func(args []string, policy report.Policy) (*report.Report, error)) {
	ignore := ignoreFlag(cmd)
	require := lawsFlag(cmd, "require", "be inconclusive unless these `LAWS` were checked")
	asJSON := cmd.Flags().Bool("json", false, "print the report as one JSON object")
	var junit string
	cmd.Flags().Var(outputFile{&junit, ".xml"}, "junit", "also write the report to `FILE.xml` as JUnit XML")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		policy, err := report.NewPolicy(*ignore, *require)
		if err != nil {
			return err
		}
		r, err := run(args, policy)
		if err != nil {
			return err
		}
		if err := show(cmd, r, *asJSON); err != nil {
			return err
		}
		if junit != "" {
			text, err := r.JUnit()
			if err = errors.Join(err, save.File(junit, text)); err != nil {
				return err
			}
		}
		switch r.Verdict {
		case report.Violated:
			return exitStatus(exitViolated)
		case report.Inconclusive:
			return exitStatus(exitInconclusive)
		}
		return nil
	}
}

// longRun gives a context that Ctrl-C ends, so that the command can still
// report, and a progress line, which shows only on a terminal.
func longRun(cmd *cobra.Command) (ctx context.Context, progress func(string), done func()) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	progress = func(string) {}
	if f, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		progress = func(line string) { _, _ = fmt.Fprintf(f, "\r%-70s\r", line) }
	}
	return ctx, progress, func() { progress(""); stop() }
}

// inconclusive ends a command whose run was cut short.
func inconclusive(cmd *cobra.Command, why error) error {
	cmd.PrintErrln("warpcheck:", why)
	return exitStatus(exitInconclusive)
}
