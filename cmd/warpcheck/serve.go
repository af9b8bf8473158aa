package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/checker/conform"
	"github.com/warpcheck/warpcheck/ref/galt"
)

func serveCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Put the reference time manager behind the adapter protocol",
		Example: `  echo '{"op":"join","fed":"A"}' | warpcheck serve` + "\n" +
			"  warpcheck test -- warpcheck serve --algorithm null-message",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			algorithm, err := galt.Named(name)
			if err != nil {
				return err
			}
			err = conform.Serve(cmd.InOrStdin(), cmd.OutOrStdout(), func() conform.Manager { return galt.New(algorithm) })
			if errors.Is(err, conform.ErrRestless) {
				return inconclusive(cmd, err)
			}
			return err
		},
	}
	algorithmFlag(cmd, &name, "the GALT algorithm")
	return cmd
}
