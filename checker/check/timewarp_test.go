package check_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/tw"
)

const timeWarpLogs = "testdata/timewarp"

// A recordedRun is a row of EXPECTED.tsv.
type recordedRun struct{ dir, verdict, law, against string }

func recordedRuns(t *testing.T, verdicts ...string) (runs []recordedRun) {
	t.Helper()
	table, err := os.ReadFile(filepath.Join(timeWarpLogs, "EXPECTED.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		if row := strings.Fields(line); slices.Contains(verdicts, row[1]) {
			run := recordedRun{filepath.Join(timeWarpLogs, row[0]), row[1], row[2], ""}
			if row[3] != "-" {
				run.against = filepath.Join(timeWarpLogs, row[3])
			}
			runs = append(runs, run)
		}
	}
	if len(runs) == 0 {
		t.Fatal("no recorded run is", verdicts)
	}
	return runs
}

// load reads a run, in an order that respects causes, and its sequential run if it has one.
func (run recordedRun) load(t *testing.T) (records, sequential []tw.Record) {
	t.Helper()
	var processes logs.Processes
	read := func(path string) []tw.Record {
		log, err := logs.Open([]string{path}, logs.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer log.Close()
		records, err := log.Causal(&processes)
		if err != nil {
			t.Fatal(err)
		}
		return records
	}
	if run.against != "" {
		sequential = read(run.against)
	}
	return read(run.dir), sequential
}

func judgeRecords(t *testing.T, records, sequential []tw.Record) *report.Report {
	t.Helper()
	rep, err := check.TimeWarp(records, sequential, report.Policy{})
	if err != nil {
		t.Fatal(err)
	}
	return rep
}

func TestRecordedTimeWarpRuns(t *testing.T) {
	for _, run := range recordedRuns(t, "holds", "violated", "inconclusive") {
		files, _ := filepath.Glob(filepath.Join(run.dir, "*"))
		slices.Reverse(files)
		expect := func(how string, rep *report.Report, err error) {
			if err != nil || string(rep.Verdict) != run.verdict || run.law != "-" && rep.Findings[0].Law.String() != run.law {
				t.Errorf("%s, %s: want %s %s, got %v\n%v", run.dir, how, run.verdict, run.law, err, rep)
			}
		}
		rep, err := check.Paths([]string{run.dir}, check.Options{Against: run.against})
		expect("as a folder", rep, err)
		rep, err = check.Paths(files, check.Options{Against: run.against})
		expect("with its files reversed", rep, err)

		// Only each rank's own order counts, so any merging of the ranks must do.
		records, sequential := run.load(t)
		expect("in causal order", judgeRecords(t, records, sequential), nil)
		slices.SortStableFunc(records, func(a, b tw.Record) int { return cmp.Compare(b.Rank, a.Rank) })
		expect("rank after rank", judgeRecords(t, records, sequential), nil)
	}
}

func TestReusedIDsAreBadInputWithACure(t *testing.T) {
	_, err := check.Paths([]string{recordedRuns(t, "bad-input")[0].dir}, check.Options{})
	if err == nil || !strings.Contains(err.Error(), "rank1.jsonl.zst:70: id 8.3") || !strings.Contains(err.Error(), "does not roll back") {
		t.Error(err)
	}
}

func TestACutOffRunNeitherPassesNorFails(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, run := range recordedRuns(t, "holds") {
		records, sequential := run.load(t)
		var lines [2]int
		for _, r := range records {
			lines[r.Rank]++
		}
		for range 60 {
			// The last lines are the likeliest to mislead: GVT has gone beyond an end time not yet told.
			var keep [2]int
			for rank, n := range lines {
				keep[rank] = n - random.IntN([]int{2, 40, n}[random.IntN(3)])
			}
			if keep == lines {
				continue
			}
			cut := slices.DeleteFunc(slices.Clone(records), func(r tw.Record) bool { return r.At.Line() > keep[r.Rank] })
			if rep := judgeRecords(t, cut, sequential); rep.Verdict != report.Inconclusive {
				t.Fatalf("%s cut after lines %v:\n%v", run.dir, keep, rep)
			}
		}
		if sequential != nil {
			if rep := judgeRecords(t, records, sequential[:random.IntN(len(sequential))]); rep.Verdict != report.Inconclusive {
				t.Errorf("%s against a cut-off sequential run:\n%v", run.dir, rep)
			}
		}
	}
}

func TestOptionalLinesMayBeLeftOut(t *testing.T) {
	optional := []tw.Op{tw.GVT, tw.Commit, tw.Receive, tw.Cancel, tw.Annihilate}
	for _, run := range recordedRuns(t, "holds") {
		records, sequential := run.load(t)
		for subset := range 1 << len(optional) {
			fewer := slices.DeleteFunc(slices.Clone(records), func(r tw.Record) bool {
				i := slices.Index(optional, r.Op)
				return i >= 0 && subset&(1<<i) != 0
			})
			if rep := judgeRecords(t, fewer, sequential); rep.Verdict != report.Holds {
				t.Fatalf("%s without %05b of %v:\n%v", run.dir, subset, optional, rep)
			}
		}
	}
}

// Each of these changes to a line about an early message is a fault of some engine.
func TestDamagedRunsFail(t *testing.T) {
	drop := func(rs []tw.Record, i int) []tw.Record { return slices.Delete(rs, i, i+1) }
	repeat := func(rs []tw.Record, i int) []tw.Record { return slices.Insert(rs, i, rs[i]) }
	later := func(rs []tw.Record, i int) []tw.Record { rs[i].Time += 0.125; return rs }
	elsewhere := func(rs []tw.Record, i int) []tw.Record { rs[i].To++; return rs }
	damages := []struct {
		op   tw.Op
		name string
		do   func([]tw.Record, int) []tw.Record
	}{
		{tw.Send, "dropped", drop}, {tw.Send, "restamped", later}, {tw.Send, "readdressed", elsewhere},
		{tw.Execute, "dropped", drop}, {tw.Execute, "repeated", repeat}, {tw.Execute, "restamped", later},
		{tw.Undo, "dropped", drop}, {tw.Undo, "repeated", repeat},
		{tw.Cancel, "dropped", drop}, {tw.Cancel, "repeated", repeat},
		{tw.Annihilate, "dropped", drop}, {tw.Annihilate, "repeated", repeat},
		{tw.Commit, "repeated", repeat},
	}
	random := rand.New(rand.NewPCG(2, 2))
	for _, run := range recordedRuns(t, "holds") {
		records, _ := run.load(t)
		end, executed := records[len(records)-1].Time, map[tw.ID]spec.Time{}
		for _, r := range records {
			if r.Op == tw.Execute {
				executed[r.ID] = r.Time
			}
		}
		for _, damage := range damages {
			var targets []int
			for i, r := range records {
				if at, ok := executed[r.ID]; ok && r.Op == damage.op && at < end-1 {
					targets = append(targets, i)
				}
			}
			for n := 0; n < 8 && len(targets) > 0; n++ {
				i := targets[random.IntN(len(targets))]
				if rep := judgeRecords(t, damage.do(slices.Clone(records), i), nil); rep.Verdict != report.Violated {
					t.Errorf("%s with the %s of rank %d, line %d %s:\n%v", run.dir, damage.op, records[i].Rank, records[i].At.Line(), damage.name, rep)
				}
			}
		}
	}
}

func TestAMissingRankIsNotTheEnginesFault(t *testing.T) {
	for _, run := range recordedRuns(t, "holds") {
		rep, err := check.Paths([]string{filepath.Join(run.dir, "rank0.jsonl.zst")}, check.Options{Against: run.against})
		if err != nil || rep.Verdict != report.Inconclusive || !strings.Contains(rep.String(), "is a rank's log missing?") || slices.Contains(rep.Checked, spec.TWDelivery) {
			t.Errorf("%s: %v\n%v", run.dir, err, rep)
		}
	}
}

func TestManyRanksAgainstAStreamedSequentialRun(t *testing.T) {
	dir := t.TempDir()
	ranks, sequential := filepath.Join(dir, "ranks"), filepath.Join(dir, "sequential")
	writePHOLD(t, ranks, 50, 8)
	writePHOLD(t, sequential, 0, 8)
	rep, err := check.Paths([]string{ranks}, check.Options{Against: sequential})
	if err != nil || rep.Err() != nil || len(rep.Unchecked) > 0 {
		t.Fatal(err, rep)
	}
	// One state is changed, far into the sequential log.
	path := filepath.Join(sequential, "rank0.jsonl")
	text, _ := os.ReadFile(path)
	i := len(text)*3/4 + bytes.Index(text[len(text)*3/4:], []byte(`"state":"`)) + len(`"state":"`)
	text[i] = 'x'
	write(t, path, text)
	rep, err = check.Paths([]string{ranks}, check.Options{Against: sequential})
	if err != nil || len(rep.Findings) != 1 || rep.Findings[0].Count != 1 {
		t.Fatal(err, rep)
	}
	if got, line := rep.Findings[0].Evidence[0], 1+bytes.Count(text[:i], []byte("\n")); got.File != path || got.Line != line {
		t.Errorf("the evidence is at %s:%d, not %s:%d", got.File, got.Line, path, line)
	}
}

func TestBadTimeWarpInput(t *testing.T) {
	good, sequential := filepath.Join(timeWarpLogs, "ross-model-ok-3"), filepath.Join(timeWarpLogs, "ross-model-seq-3")
	rank0 := filepath.Join(good, "rank0.jsonl.zst")
	copied := filepath.Join(t.TempDir(), "copy.jsonl.zst")
	text, _ := os.ReadFile(rank0)
	write(t, copied, text)
	const run = `{"op":"send","lp":1,"id":1,"to":1,"time":1}` + "\n" + `{"op":"end","time":0}` + "\n"
	for _, c := range []struct {
		paths                []string
		against, stdin, want string
	}{
		{[]string{good, rank0}, "", "", "is given twice"},
		{[]string{good, copied}, "", "", "is the same rank given twice?"},
		{[]string{"-"}, "", run + run, "stdin:3: send comes after end"},
		{[]string{"-"}, "-", run, "standard input is given twice"},
		{[]string{sequential}, good, "", "is not a sequential run"},
		{[]string{good}, rank0, "", "sequential run"},
		{[]string{good}, "-", `{"op":"join","fed":"A"}`, "is not a sequential run"},
		{[]string{good}, "-", run[:44] + "{\"op\":\"exec\"}\n", `stdin:2: there is no op "exec"`},
		{[]string{good}, "-", run + "}\n", "stdin:3: this line is not"},
		{[]string{"-"}, sequential, `{"op":"join","fed":"A"}`, "is a federation log"},
	} {
		_, err := check.Paths(c.paths, check.Options{Against: c.against, Stdin: strings.NewReader(c.stdin)})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v against %q: want %q, got %v", c.paths, c.against, c.want, err)
		}
	}
}

func TestRunsThatShowNothingDoNotPass(t *testing.T) {
	const start = `{"op":"send","lp":1,"id":1,"to":1,"time":1}` + "\n" + `{"op":"execute","lp":1,"id":1,"time":1}` + "\n"
	restore, _ := report.NewPolicy(nil, []string{"tw.restore"})
	for _, c := range []struct {
		log, want string
		policy    report.Policy
	}{
		{log: `{"op":"end","time":5}`, want: "there is no run to judge"},
		{log: start + `{"op":"end","ti`, want: "the last line is cut off"},
		{log: start + `{"op":"end","time":5}`, want: "tw.restore is required", policy: restore},
	} {
		rep, err := check.Paths([]string{"-"}, check.Options{Stdin: strings.NewReader(c.log), Policy: c.policy})
		if err != nil || rep.Verdict != report.Inconclusive || !strings.Contains(rep.String(), c.want) {
			t.Errorf("%s: %v\n%v", c.log, err, rep)
		}
	}
}

func ExamplePaths() {
	rep, err := check.Paths([]string{"testdata/timewarp/ross-model-bad-rng"}, check.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	first := rep.Findings[0]
	fmt.Println(rep.Verdict, first.Law, filepath.Base(first.File), first.Line.Line)
	// Output: violated tw.restore rank0.jsonl.gz 294
}

// A kernel rolls A back for a straggler, and forgets to restore its state.
func ExampleTimeWarp() {
	const a = 0
	records := []tw.Record{
		{Op: tw.Send, LP: a, To: a, ID: 1, Time: 5},
		{Op: tw.Send, LP: a, To: a, ID: 2, Time: 3},
		{Op: tw.Execute, LP: a, ID: 1, Time: 5, State: 100},
		{Op: tw.Undo, LP: a, ID: 1},
		{Op: tw.Execute, LP: a, ID: 2, Time: 3, State: 101},
		{Op: tw.Execute, LP: a, ID: 1, Time: 5, State: 102},
		{Op: tw.GVT, Time: 10},
		{Op: tw.End, Time: 10},
	}
	rep, err := check.TimeWarp(records, nil, report.Policy{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(rep)
	// Output:
	// records:5: tw.restore/state: after a rollback, A executes m2 from another state than the one it rolled back to
	//     records:3: the state before the oldest event undone
	//     records:4: A undoes that event
	//
	// events executed: 3
	// rolled back: 1 (33.3%)
	// deepest rollback: 1 event
	// most held uncommitted: 2 events
	// checked: tw.gvt-floor tw.order tw.restore tw.delivery tw.progress
	// unchecked: tw.annihilation (no undone event sent a message below the horizon)
	// unchecked: tw.commit (the log has no commit lines)
	// unchecked: tw.sequential (no sequential run is given with --against)
	// violated (spec 1.0)
}
