package main

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/verify"
)

func verifyCommand() *cobra.Command {
	var (
		algorithm, memory string
		options           verify.Options
	)
	cmd := &cobra.Command{
		Use:   "verify SCENARIO",
		Short: "Explore every interleaving of a scenario under every law",
		Long:  "Explore every interleaving of a scenario under every law.\n\n" + scenarioHelp(),
		Example: "  warpcheck verify straggler\n" +
			"  warpcheck verify two-federates --algorithm conventional\n" +
			"  warpcheck verify mine.yaml --timeout 10m --memory 8GB",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeScenarios,
	}
	judge(cmd, func(args []string, policy report.Policy) (*report.Report, error) {
		s, err := loadScenario(args[0], algorithm)
		if err != nil {
			return nil, err
		}
		if memory != "" {
			bytes, err := humanize.ParseBytes(memory)
			if err != nil || bytes == 0 {
				return nil, fmt.Errorf("--memory %q is not a size such as 8GB", memory)
			}
			options.Memory = int64(min(bytes, 1<<62))
		}
		ctx, progress, done := longRun(cmd)
		defer done()
		options.Policy, options.Progress = policy, func(s explore.Stats) {
			progress(fmt.Sprintf("%s states, %s waiting, depth %d, %s",
				humanize.Comma(s.States), humanize.Comma(s.Waiting), s.Depth, humanize.Bytes(uint64(s.Memory))))
		}
		return s.Verify(ctx, options)
	})
	algorithmFlag(cmd, &algorithm, scenarioAlgorithm)
	outFlag(cmd, &options.Out)
	cmd.Flags().DurationVar(&options.Time, "timeout", 0, "be inconclusive after this long")
	cmd.Flags().StringVar(&memory, "memory", "", "be inconclusive beyond this `SIZE` (default a third of the machine's)")
	cmd.Flags().IntVar(&options.Workers, "workers", 0, "threads (default one for each processor)")
	cmd.Flags().BoolVar(&options.Exact, "exact", false, "keep whole states, not fingerprints that could collide")
	return cmd
}
