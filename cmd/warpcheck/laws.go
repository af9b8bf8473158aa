package main

import (
	"io"
	"strings"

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
				id, _, _ := strings.Cut(args[0], "/") // a finding names its law and its kind
				law, err := spec.ParseLaw(id)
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
