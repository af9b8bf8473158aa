// Warpcheck checks Time Warp engines and HLA time managers against the laws of
// simulation time. Run it with --help for its commands.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
)

const (
	exitViolated     = 1
	exitBadInput     = 2
	exitInconclusive = 3
)

// An exitStatus ends a command that has already said why.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprint("exit status ", int(e)) }

func main() {
	os.Exit(execute(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "warpcheck",
		Short: "Check Time Warp engines and HLA time managers against the laws of simulation time",
		Long: "Check Time Warp engines and HLA time managers against the laws of simulation time.\n\n" +
			"Exit status: 0 the laws hold, 1 a law is broken, 2 bad input or usage, 3 inconclusive.",
		Example:       "  warpcheck run straggler | warpcheck check -",
		Version:       "spec " + spec.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		checkCommand(),
		runCommand(),
		verifyCommand(),
		testCommand(),
		serveCommand(),
		explainCommand(),
		viewCommand(),
		claimsCommand(),
		lawsCommand(),
	)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetFlagErrorFunc(withUsage)
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.Example = "  source <(warpcheck completion bash)"
		} else if accept := cmd.Args; accept != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error { return withUsage(cmd, accept(cmd, args)) }
		}
	}

	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	for line := range strings.Lines("warpcheck: " + err.Error()) {
		_, _ = fmt.Fprintln(stderr, report.Printable(strings.Trim(line, "\t\n")))
	}
	return exitBadInput
}

// withUsage adds to a mistake in the arguments how the command is called.
func withUsage(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\nusage: %s\n`%s --help` has the flags and examples", err, cmd.UseLine(), cmd.CommandPath())
}

// show prints a result for people, or as one line of JSON.
func show(cmd *cobra.Command, result fmt.Stringer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(result)
	}
	_, err := io.WriteString(cmd.OutOrStdout(), result.String())
	return err
}
