package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/scenario"
)

func runCommand() *cobra.Command {
	var (
		algorithm        string
		seed             uint64
		sequential, text bool
	)
	cmd := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Run a reference and print its log",
		Long:  "Run a reference and print its log.\n\n" + scenarioHelp(),
		Example: "  warpcheck run straggler\n" +
			"  warpcheck run two-federates --algorithm conventional | warpcheck check -\n" +
			"  warpcheck run ring --yaml > mine.yaml",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeScenarios,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := loadScenario(args[0], algorithm)
			switch {
			case err != nil:
			case text:
				_, err = cmd.OutOrStdout().Write(s.YAML)
			case sequential:
				err = s.RunSequential(cmd.OutOrStdout())
			default:
				err = s.Run(cmd.OutOrStdout(), seed)
			}
			if errors.Is(err, federation.ErrCreeping) {
				return inconclusive(cmd, err)
			}
			return err
		},
	}
	algorithmFlag(cmd, &algorithm, scenarioAlgorithm)
	cmd.Flags().Uint64Var(&seed, "seed", 0, "pick the interleaving")
	cmd.Flags().BoolVar(&sequential, "sequential", false, "print a simulation's sequential run, for check --against")
	cmd.Flags().BoolVar(&text, "yaml", false, "print the scenario instead, to start your own from")
	return cmd
}

const scenarioAlgorithm = "a federation's GALT algorithm, in place of the scenario's"

func scenarioHelp() string {
	return "SCENARIO is a YAML file or one of the built-in scenarios:\n  " + strings.Join(scenario.Builtins(), "\n  ")
}

func loadScenario(nameOrPath, algorithm string) (*scenario.Scenario, error) {
	s, err := scenario.Load(nameOrPath)
	if err != nil {
		return nil, err
	}
	return s, s.SetAlgorithm(algorithm)
}

func completeScenarios(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return scenario.Builtins(), cobra.ShellCompDirectiveDefault
}
