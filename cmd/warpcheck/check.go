package main

import (
	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/report"
)

func checkCommand() *cobra.Command {
	var options check.Options
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Judge one run's logs: files, folders, or - for standard input",
		Example: "  warpcheck check logs/ --against sequential.jsonl\n" +
			"  warpcheck check federation.jsonl --ignore hla.delivery/order-type\n" +
			"  warpcheck run straggler | warpcheck check - --require tw.restore",
		Args: cobra.MinimumNArgs(1),
	}
	judge(cmd, func(paths []string, policy report.Policy) (*report.Report, error) {
		options.Policy, options.Stdin = policy, cmd.InOrStdin()
		return check.Paths(paths, options)
	})
	cmd.Flags().StringVar(&options.Against, "against", "", "compare a Time Warp run with the sequential run at `PATH`")
	cmd.Flags().DurationVar(&options.Timeout, "timeout", check.DefaultTimeout, "give up the search for an order of a timed log after this long")
	cmd.Flags().Var(outputFile{&options.Draw, ".html"}, "draw", "if a timed log has no order, draw its calls in `FILE.html`")
	return cmd
}
