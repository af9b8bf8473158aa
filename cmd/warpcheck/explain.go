package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/checker/explain"
)

func explainCommand() *cobra.Command {
	var (
		algorithm   string
		dot, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "explain PATH...",
		Short: "Say who waits for whom at the end of a federation log",
		Long: "Say who waits for whom at the end of a federation log, what would unblock it, and what\n" +
			"the run shows about lookaheads. It exits with 0 whatever it finds, and 2 on bad input.",
		Example: "  warpcheck explain logs/\n" +
			"  warpcheck explain logs/ --dot | dot -Tsvg > waits.svg\n" +
			"  warpcheck run two-federates --algorithm conventional | warpcheck explain - --algorithm conventional",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			options := explain.Options{Stdin: cmd.InOrStdin()}
			if options.Algorithm, err = optionalAlgorithm(algorithm); err != nil {
				return err
			}
			e, err := explain.Paths(paths, options)
			if err != nil {
				return err
			}
			if !dot {
				return show(cmd, e, asJSON)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), e.DOT())
			return err
		},
	}
	algorithmFlag(cmd, &algorithm, "also show the cycle that this GALT algorithm would be caught in")
	cmd.Flags().BoolVar(&dot, "dot", false, "print the wait-for graph for Graphviz")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the explanation as one JSON object")
	cmd.MarkFlagsMutuallyExclusive("dot", "json")
	return cmd
}
