package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/explore"
	"github.com/warpcheck/warpcheck/internal/outside"
)

// The comparison with the peers runs this test binary as the benchmark.
func TestMain(m *testing.M) {
	if os.Getenv("WARPCHECK_BENCH_MAIN") != "" {
		main()
		return
	}
	m.Run()
}

func bench(args string) (string, error) {
	var out strings.Builder
	cmd := command()
	cmd.SetArgs(strings.Fields(args))
	cmd.SetOut(&out)
	cmd.SetErr(io.Discard)
	err := cmd.Execute()
	return out.String(), err
}

// The counts are SPIN's and Rumur's.
func TestStateCounts(t *testing.T) {
	for args, want := range map[string]int{
		"two-phase 3":                  288,
		"two-phase 5":                  8_832,
		"two-phase 5 --exact":          8_832,
		"two-phase 7":                  296_448,
		"two-phase 9 --symmetry":       2_232,
		"federation 2 3 2":             1_500,
		"federation 3 3 1 --workers 1": 23_833,
		"federation 3 3 1 --exact":     23_833,
		"federation 4 2 1":             76_943,
	} {
		if out, err := bench(args); err != nil || !strings.HasPrefix(out, fmt.Sprintf("states %d\n", want)) {
			t.Errorf("%s: got %q, %v; want %d states", args, out, err, want)
		}
	}
}

func TestBadSizes(t *testing.T) {
	for _, args := range []string{"two-phase", "two-phase 0", "two-phase 17", "federation 3 x 1", "two-phase 3 --workers -1"} {
		if out, err := bench(args); err == nil {
			t.Errorf("%s: got %q", args, out)
		}
	}
}

func TestPeersCountTheSameStates(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles four peers")
	}
	for _, tool := range []string{"spin", "rumur", "gcc", "clang"} {
		outside.Program(t, tool)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("WARPCHECK_BENCH_MAIN", "1")
	var out strings.Builder
	err = compare(t.Context(), &out, self,
		problem{name: "two-phase", sizes: []int{3}, tableBits: 16},
		problem{name: "federation", sizes: []int{2, 3, 2}, tableBits: 16})
	if got := out.String(); err != nil || strings.Count(got, " 288 ") != 3 || strings.Count(got, " 1500 ") != 3 {
		t.Errorf("got %v\n%s", err, got)
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, p := range []problem{
		{name: "two-phase", sizes: []int{9}},
		{name: "federation", sizes: []int{3, 6, 3}},
		{name: "federation", sizes: []int{3, 6, 3}, symmetry: true},
	} {
		b.Run(p.String(), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := p.solve(b.Context(), io.Discard, explore.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
