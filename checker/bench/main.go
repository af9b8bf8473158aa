// Bench measures the model checker on two models that SPIN and Rumur check too.
//
//	go run ./checker/bench two-phase 9
//	go run ./checker/bench federation 3 6 3 --symmetry
//	go run ./checker/bench peers
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/checker/explore"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := command().ExecuteContext(ctx)
	if stop(); err != nil {
		os.Exit(1)
	}
}

func command() *cobra.Command {
	var s settings
	root := &cobra.Command{Use: "bench", Short: "Measure the model checker", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	for _, m := range []struct {
		use, short string
		limits     []int
	}{
		{"two-phase MANAGERS", "Explore two-phase commit", []int{maxManagers}},
		{"federation FEDERATES HORIZON QUEUE", "Explore a stripped-down federation", []int{maxFederates, maxHorizon, maxQueue}},
	} {
		cmd := &cobra.Command{Use: m.use, Short: m.short, Args: cobra.ExactArgs(len(m.limits))}
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			p := problem{name: cmd.Name(), symmetry: s.symmetry}
			for i, arg := range args {
				n, err := strconv.Atoi(arg)
				if err != nil || n < 1 || n > m.limits[i] {
					return fmt.Errorf("%q is not a size from 1 to %d", arg, m.limits[i])
				}
				p.sizes = append(p.sizes, n)
			}
			return p.solve(cmd.Context(), cmd.OutOrStdout(), s.Options)
		}
		cmd.Flags().BoolVar(&s.symmetry, "symmetry", false, "treat the processes as interchangeable")
		cmd.Flags().BoolVar(&s.Exact, "exact", false, "keep whole states, not fingerprints")
		cmd.Flags().IntVar(&s.Workers, "workers", 0, "number of workers (default one for each processor)")
		root.AddCommand(cmd)
	}
	root.AddCommand(&cobra.Command{
		Use: "peers", Short: "Run both models here, in SPIN and in Rumur (needs spin, rumur, gcc and clang)", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			return compare(cmd.Context(), cmd.OutOrStdout(), self,
				problem{name: "two-phase", sizes: []int{9}, tableBits: 25},
				problem{name: "federation", sizes: []int{3, 6, 3}, tableBits: 25},
				problem{name: "federation", sizes: []int{3, 6, 3}, tableBits: 25, symmetry: true})
		},
	})
	return root
}

type settings struct {
	explore.Options
	symmetry bool
}

// A problem is a model at one size.
type problem struct {
	name      string
	sizes     []int
	symmetry  bool
	tableBits int // of the peers' tables
}

// String gives the arguments that solve the problem.
func (p problem) String() string {
	args := p.name + " " + strings.Trim(fmt.Sprint(p.sizes), "[]")
	if p.symmetry {
		args += " --symmetry"
	}
	return args
}

func (p problem) solve(ctx context.Context, out io.Writer, o explore.Options) error {
	if p.name == "two-phase" {
		return solve(ctx, out, twoPhase(p.sizes[0]), p.symmetry, o)
	}
	return [...]func(context.Context, io.Writer, problem, explore.Options) error{
		solveFederation[[1]federate], solveFederation[[2]federate], solveFederation[[3]federate],
		solveFederation[[4]federate], solveFederation[[maxFederates]federate],
	}[p.sizes[0]-1](ctx, out, p, o)
}

func solveFederation[F federation](ctx context.Context, out io.Writer, p problem, o explore.Options) error {
	return solve(ctx, out, openFederation[F](bounds{uint8(p.sizes[1]), uint8(p.sizes[2])}), p.symmetry, o)
}

func solve[S, A any](ctx context.Context, out io.Writer, m explore.Model[S, A], symmetry bool, o explore.Options) error {
	if !symmetry {
		m.Symmetry = nil
	}
	r, err := explore.Check(ctx, m, o)
	if err != nil {
		return err
	}
	if err := r.Err(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "states %d\ntransitions %d\ndepth %d\nseconds %.2f\n", r.States, r.Transitions, r.Depth, r.Elapsed.Seconds())
	return err
}
