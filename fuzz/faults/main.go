// Faults hunts every planted fault with the fuzzer and with the model checker,
// and prints what each took.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/warpcheck/warpcheck/fuzz/planted"
)

func main() {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "fault\tlaw\tfuzzer\truns\tshrunk to\tmodel checker\tshortest run\tshipped in")
	var missed error
	for _, f := range planted.All() {
		h, err := f.Hunt(context.Background(), "")
		if missed = errors.Join(missed, err); err == nil {
			fmt.Fprintf(table, "%s\t%v\t%s\t%d\t%d\t%s\t%d\t%s\n",
				f.Name, f.Law, millis(h.Fuzzing), h.Runs, h.ShrunkSteps, millis(h.Verifying), h.Shortest, f.Shipped)
		}
	}
	if err := errors.Join(missed, table.Flush()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func millis(d time.Duration) string { return fmt.Sprintf("%.0f ms", d.Seconds()*1000) }
