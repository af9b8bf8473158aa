package check_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// phold gives the records of a lawful run of 2,000 processes, in rounds of one
// event a process with a GVT after each. One event in ten is first executed in
// vain. With no ranks it gives the sequential run of the same model.
func phold(ranks, rounds int, emit func(tw.Record)) {
	const processes = 2000
	random := rand.New(rand.NewPCG(1, 2))
	var ids tw.ID
	log := func(r tw.Record) {
		r.Rank = int32(r.LP) % int32(max(1, ranks))
		emit(r)
	}
	everyRank := func(op tw.Op, t spec.Time) {
		for rank := range int32(max(1, ranks)) {
			emit(tw.Record{Op: op, Rank: rank, Time: t})
		}
	}
	draw := func(from tw.LP, round int) tw.Record {
		return tw.Record{Op: tw.Send, LP: from, To: tw.LP(random.Int32N(processes)), Time: spec.Time(float64(round) + random.Float64()), Key: tw.Digest(random.Uint32())}
	}
	send := func(r tw.Record) tw.Record {
		ids++
		r.ID = ids
		log(r)
		return r
	}
	pending := make([]tw.Record, processes)
	for i := range pending {
		pending[i] = send(draw(tw.LP(i), 0))
	}
	for round := 1; round <= rounds; round++ {
		due := slices.SortedFunc(slices.Values(pending), func(a, b tw.Record) int { return cmp.Compare(a.Time, b.Time) })
		for i, m := range due {
			execute, next := tw.Record{Op: tw.Execute, LP: m.To, ID: m.ID, Time: m.Time, State: m.Key}, draw(m.To, round)
			if ranks > 0 && i%10 == 0 {
				log(execute)
				vain := send(next)
				log(tw.Record{Op: tw.Undo, LP: m.To, ID: m.ID})
				log(tw.Record{Op: tw.Cancel, LP: m.To, ID: vain.ID})
				log(tw.Record{Op: tw.Annihilate, LP: vain.To, ID: vain.ID})
			}
			log(execute)
			pending[i] = send(next)
		}
		if ranks > 0 {
			everyRank(tw.GVT, spec.Time(round))
		}
		for _, m := range due {
			log(tw.Record{Op: tw.Commit, LP: m.To, ID: m.ID})
		}
	}
	everyRank(tw.End, spec.Time(rounds))
}

// writePHOLD writes that run into a folder, and counts its lines.
func writePHOLD(tb testing.TB, dir string, ranks, rounds int) (lines int) {
	tb.Helper()
	files := make([][]byte, max(1, ranks))
	phold(ranks, rounds, func(r tw.Record) {
		files[r.Rank] = logs.AppendTimeWarp(files[r.Rank], &r, func(lp tw.LP) string { return fmt.Sprint(int(lp)) })
		lines++
	})
	for rank, text := range files {
		write(tb, filepath.Join(dir, fmt.Sprintf("rank%d.jsonl", rank)), text)
	}
	return lines
}

func write(tb testing.TB, path string, text []byte) {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, text, 0o600); err != nil {
		tb.Fatal(err)
	}
}

// BenchmarkCheck checks logs of about five million lines. To time other
// programs on the same files, name a folder for them in WARPCHECK_BENCH_DIR.
func BenchmarkCheck(b *testing.B) {
	const rounds = 720
	root := cmp.Or(os.Getenv("WARPCHECK_BENCH_DIR"), b.TempDir())
	sequential := filepath.Join(root, "sequential")
	run := func(b *testing.B, dir, against string, lines int) {
		for b.Loop() {
			rep, err := check.Paths([]string{dir}, check.Options{Against: against})
			if err != nil || rep.Err() != nil {
				b.Fatal(err, rep)
			}
		}
		b.ReportMetric(float64(lines*b.N)/b.Elapsed().Seconds(), "lines/s")
	}
	sequentialLines := writePHOLD(b, sequential, 0, rounds)
	b.Run("sequential", func(b *testing.B) { run(b, sequential, "", sequentialLines) })
	for _, ranks := range []int{1, 2, 1000} {
		name := fmt.Sprint("ranks-", ranks)
		b.Run(name, func(b *testing.B) {
			dir := filepath.Join(root, name)
			lines := writePHOLD(b, dir, ranks, rounds)
			b.Run("alone", func(b *testing.B) { run(b, dir, "", lines) })
			b.Run("against", func(b *testing.B) { run(b, dir, sequential, lines+sequentialLines) })
		})
	}
}
