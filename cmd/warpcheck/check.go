package main

import (
	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/report"
)

func checkCommand() *cobra.Command {
	var (
		options         check.Options
		ignore, require []string
		asJSON          bool
	)
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Judge one run's logs: files, folders, or - for standard input",
		Example: "  warpcheck check logs/ --against sequential.jsonl\n" +
			"  warpcheck check federation.jsonl --ignore hla.delivery/order-type\n" +
			"  warpcheck run straggler | warpcheck check - --require tw.restore",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			policy, err := report.NewPolicy(ignore, require)
			if err != nil {
				return err
			}
			options.Policy, options.Stdin = policy, cmd.InOrStdin()
			r, err := check.Paths(paths, options)
			if err != nil {
				return err
			}
			return conclude(cmd, r, asJSON)
		},
	}
	cmd.Flags().StringVar(&options.Against, "against", "", "compare a Time Warp run with the sequential run at `PATH`")
	cmd.Flags().DurationVar(&options.Timeout, "timeout", check.DefaultTimeout, "give up the search for an order of a timed log after this long")
	cmd.Flags().StringVar(&options.Draw, "draw", "", "if a timed log has no order, draw its calls in this HTML `FILE`")
	cmd.Flags().StringSliceVar(&ignore, "ignore", nil, "silence these `LAWS`, or kinds such as hla.delivery/lost")
	cmd.Flags().StringSliceVar(&require, "require", nil, "be inconclusive unless these `LAWS` were checked")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as one JSON object")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("ignore", completeLaws))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("require", completeLaws))
	return cmd
}
