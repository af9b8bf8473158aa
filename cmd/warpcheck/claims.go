package main

import (
	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/proofs/claims"
)

func claimsCommand() *cobra.Command {
	var out string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "claims [ID...]",
		Short: "Settle each claim of the two source papers, by running the model checker",
		Long: "Settle each claim of the two source papers, by running the model checker.\n\n" +
			"A claim is proved for all sizes, holds within bounds, or is refuted. The exit status is 0 whichever it is.",
		Example: "  warpcheck claims\n  warpcheck claims lemma-2 --json --out counterexamples",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return claims.IDs(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, ids []string) error {
			ctx, progress, done := longRun(cmd)
			progress("searching")
			list, err := claims.Settle(ctx, out, ids...)
			interrupted := ctx.Err() != nil
			done()
			if err != nil && interrupted {
				cmd.PrintErrln("inconclusive: the search was interrupted")
				return exitStatus(exitInconclusive)
			} else if err != nil {
				return err
			}
			return show(cmd, list, asJSON)
		},
	}
	outFlag(cmd, &out)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the claims as one JSON list")
	return cmd
}
