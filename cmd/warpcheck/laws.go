package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
)

func lawsCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "laws [ID]",
		Short:             "Print the laws, with their sources",
		Example:           "  warpcheck laws hla.progress",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeLaws,
		RunE: func(cmd *cobra.Command, args []string) error {
			text := report.Manual()
			if len(args) == 1 {
				law, err := spec.ParseLaw(args[0])
				if err != nil {
					return err
				}
				text = report.Describe(law)
			}
			_, err := io.WriteString(cmd.OutOrStdout(), text)
			return err
		},
	}
}

func completeLaws(_ *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	for _, l := range spec.Laws(prefix) {
		ids = append(ids, l.String())
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
