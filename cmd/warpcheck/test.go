package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/checker/conform"
	"github.com/warpcheck/warpcheck/checker/report"
)

func testCommand() *cobra.Command {
	var options conform.Options
	cmd := &cobra.Command{
		Use:   "test [flags] -- COMMAND...",
		Short: "Fuzz another RTI through its adapter",
		Long: "Fuzz another RTI through its adapter: named corner cases first, then random federations.\n" +
			"Each distinct fault is shrunk, confirmed by a replay with waits, and saved as a log.",
		Example: "  warpcheck test --duration 5s -- warpcheck serve --algorithm conventional\n" +
			"  warpcheck test --replay warpcheck-out/FINDING.jsonl -- ./adapter\n" +
			"  warpcheck test --shard 3/16 --duration 1h --out findings -- ./adapter",
		Args: cobra.MinimumNArgs(1),
	}
	judge(cmd, func(command []string, policy report.Policy) (*report.Report, error) {
		if options.Duration <= 0 || options.Runs < 0 || options.Wait <= 0 || options.Timeout <= 0 {
			return nil, errors.New("--duration, --runs, --wait and --timeout must be positive")
		}
		if options.Runs > 0 && !cmd.Flags().Changed("duration") {
			options.Duration = 0
		}
		ctx, progress, done := longRun(cmd)
		defer done()
		options.Policy, options.Progress = policy, func(federations, calls, faults int) {
			progress(fmt.Sprintf("%d federations, %d calls, %s", federations, calls, report.Count(faults, "fault")))
		}
		return conform.TestAdapter(ctx, command, options)
	})
	outFlag(cmd, &options.Out)
	flags := cmd.Flags()
	flags.Uint64Var(&options.Seed, "seed", 0, "pick the random federations")
	flags.DurationVar(&options.Duration, "duration", 10*time.Second, "start no federation after this long")
	flags.IntVar(&options.Runs, "runs", 0, "run this many random federations, however long it takes")
	flags.Var(&options.Shard, "shard", "take the Ith of N shares of the cases and seeds")
	flags.StringVar(&options.Replay, "replay", "", "only make the calls of the saved `LOG`")
	flags.DurationVar(&options.Wait, "wait", conform.DefaultWait, "how long a callback may trail the adapter's quiet")
	flags.DurationVar(&options.Timeout, "timeout", conform.DefaultTimeout, "how long the adapter may take over one call")
	return cmd
}
