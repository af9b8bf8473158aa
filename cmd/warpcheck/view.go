package main

import (
	"github.com/spf13/cobra"

	"github.com/warpcheck/warpcheck/checker/page"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/internal/save"
	"github.com/warpcheck/warpcheck/spec"
)

func viewCommand() *cobra.Command {
	var (
		options        page.Options
		out, algorithm string
		ignore         *[]string
		time           float64
	)
	cmd := &cobra.Command{
		Use:   "view PATH... -o FILE.html",
		Short: "Write one self-contained page on which a run can be watched",
		Long: "Write one self-contained page on which a run can be watched, step by step.\n" +
			"It exits with 0 whatever the verdict, and 2 on bad input.",
		Example: "  warpcheck run straggler | warpcheck view - -o straggler.html\n" +
			"  warpcheck view logs/ --at rank1.jsonl:2000000 --only 17,18 -o run.html",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if options.Policy, err = report.NewPolicy(*ignore, nil); err != nil {
				return err
			}
			if options.Algorithm, err = optionalAlgorithm(algorithm); err != nil {
				return err
			}
			if options.Stdin = cmd.InOrStdin(); cmd.Flags().Changed("time") {
				options.Time = new(spec.Time(time))
			}
			html, err := page.Paths(paths, options)
			if err != nil {
				return err
			}
			if out == "-" {
				_, err = cmd.OutOrStdout().Write(html)
				return err
			}
			return save.File(out, html)
		},
	}
	flags := cmd.Flags()
	flags.VarP(outputFile{&out, ".html"}, "out", "o", "write the page to `FILE.html`, or with - to standard output")
	flags.StringVar(&options.At, "at", "", "open at `FILE:LINE` (default the first finding)")
	flags.Float64Var(&time, "time", 0, "open where the run first reaches simulated time `T`")
	flags.IntVar(&options.Lines, "lines", page.DefaultLines, "show at most `N` records")
	flags.StringSliceVar(&options.Only, "only", nil, "give lanes to these processes or federates, by `NAME`")
	flags.StringVar(&options.Title, "title", "", "head the page with `TEXT` (default the log's name)")
	flags.StringVar(&options.Against, "against", "", "compare a Time Warp run with the sequential run at `PATH`")
	ignore = ignoreFlag(cmd)
	algorithmFlag(cmd, &algorithm, "work out a federation's GALTs by this algorithm, not the window")
	cmd.MarkFlagsMutuallyExclusive("at", "time")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
