package check_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/internal/story"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

var recordedFederations = flag.String("federations", "testdata/federation", "a `folder` of federation logs with an EXPECTED.tsv")

// A fataler is a *testing.T or a *rapid.T.
type fataler interface {
	Helper()
	Fatal(...any)
}

func readFederation(t fataler, path string, stdin []byte) []hla.Record {
	t.Helper()
	log, err := logs.Open([]string{path}, logs.Options{Stdin: bytes.NewReader(stdin)})
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	records, _, err := log.Federation()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func judgeFederation(t fataler, records []hla.Record) *report.Report {
	t.Helper()
	rep, err := check.Federation(records, hla.Names{}, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return rep
}

func federationText(records []hla.Record) (text []byte) {
	for i := range records {
		text = logs.AppendFederation(text, &records[i], hla.Names{})
	}
	return text
}

// rewrites gives a lock-step log as it could have been written with less knowledge.
func rewrites(records []hla.Record, random *rand.Rand) map[string][]hla.Record {
	hasty := slices.DeleteFunc(slices.Clone(records), func(r hla.Record) bool { return r.Op == hla.Quiet && random.IntN(4) > 0 })
	hasty = append(hasty, hla.Record{Op: hla.Quiet})
	timed := slices.Clone(records)
	for i := range timed {
		timed[i].Began, timed[i].Ended = int64(1000+10*i-random.IntN(40)), int64(1000+10*i+random.IntN(40))
	}
	all := map[string][]hla.Record{
		"shuffled": story.Shuffle(records, random), "shuffled, with fewer quiet lines": story.Shuffle(hasty, random),
		"split": story.Split(records, random), "timed": story.Split(timed, random),
	}
	for _, name := range []string{"shuffled", "shuffled, with fewer quiet lines", "split", "timed"} {
		all[name+", with no subscribers"] = story.Unaddress(all[name])
	}
	return all
}

func holdsHoweverWritten(t fataler, records []hla.Record, random *rand.Rand) {
	t.Helper()
	for name, rewritten := range rewrites(records, random) {
		if rep := judgeFederation(t, rewritten); len(rep.Findings) > 0 {
			t.Fatal(name, ":\n", rep, string(federationText(rewritten)))
		}
	}
}

func finds(rep *report.Report, law, kind string) bool {
	return slices.ContainsFunc(rep.Findings, func(f report.Finding) bool { return f.Law.String() == law && (kind == "" || f.Kind == kind) })
}

func TestRecordedFederations(t *testing.T) {
	table, err := os.ReadFile(filepath.Join(*recordedFederations, "EXPECTED.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	harmed := 0
	for _, line := range slices.Collect(strings.Lines(string(table)))[1:] {
		row := strings.Fields(line)
		if !strings.HasSuffix(row[0], ".jsonl") {
			continue
		}
		t.Run(row[0], func(t *testing.T) {
			records, random := readFederation(t, filepath.Join(*recordedFederations, row[0]), nil), rand.New(rand.NewPCG(1, 1))
			rep := judgeFederation(t, records)
			blamed := slices.ContainsFunc(rep.Findings, func(f report.Finding) bool { return f.Law.String() == row[2] && strconv.Itoa(f.Line.Line) == row[3] })
			if string(rep.Verdict) != row[1] || rep.Verdict == report.Violated && (!blamed || strconv.Itoa(rep.Findings[0].Line.Line) != row[3]) {
				t.Fatalf("want %v:\n%s", row[1:], rep)
			}
			for range 4 {
				if rep.Verdict == report.Holds {
					holdsHoweverWritten(t, records, random)
				} else if shuffled := judgeFederation(t, story.Shuffle(records, random)); !finds(shuffled, row[2], "") {
					t.Fatalf("shuffled, want %s:\n%s", row[2], shuffled)
				}
			}
			if !finds(rep, "hla.order", "past") {
				return
			}
			harmed++
			for name, rewritten := range rewrites(records, random) {
				if rep := judgeFederation(t, rewritten); !finds(rep, "hla.order", "past") {
					t.Errorf("%s, the message in the past is missed:\n%s", name, rep)
				}
			}
		})
	}
	if harmed == 0 {
		t.Error("in no log does a message arrive in the past")
	}
}

// referenceRuns checks a property of random runs of the reference, seeded unless the command line says otherwise.
func referenceRuns(t *testing.T, network string, property func(*rapid.T, []hla.Record, *rand.Rand)) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		src := choice.Seed(seed)
		scenario := federation.Random(src, federation.Calls(network))
		scenario.Network = network
		var log bytes.Buffer
		if err := scenario.Run(&log, src); err != nil {
			t.Fatal(err)
		}
		property(t, readFederation(t, "-", log.Bytes()), rand.New(rand.NewPCG(seed, 0)))
	})
}

func TestCallsInFlightAreNoFindingInAFederatesOwnLog(t *testing.T) {
	referenceRuns(t, federation.Remote, func(t *rapid.T, records []hla.Record, random *rand.Rand) {
		all := rewrites(records, random)
		for _, name := range []string{"split", "timed", "timed, with no subscribers"} {
			if rep := judgeFederation(t, all[name]); len(rep.Findings) > 0 {
				t.Fatal(name, ":\n", rep, string(federationText(records)))
			}
		}
	})
}

func TestTheReferenceHoldsHoweverItsLogIsWritten(t *testing.T) {
	referenceRuns(t, federation.Central, func(t *rapid.T, records []hla.Record, random *rand.Rand) {
		holdsHoweverWritten(t, records, random)

		// Any message that arrives twice is seen, however little order the log knows.
		if i := slices.IndexFunc(records, func(r hla.Record) bool { return r.Op == hla.Receive }); i >= 0 {
			for name, rewritten := range rewrites(slices.Insert(records, i, records[i]), random) {
				if rep := judgeFederation(t, rewritten); !finds(rep, "hla.delivery", "duplicate") {
					t.Fatal(name, ":\n", rep)
				}
			}
		}
	})
}

func TestWhatKeepsAFederationFromPassing(t *testing.T) {
	const started = "A regulates 1, B constrained, "
	// B is granted past m2, which it lacks, and past m3, which it has been given.
	const skipped = started + "A send m1 B 2, A send m2 B 5, B TAR 6, B receive m1 2, B grant 6, "
	const flushed = started + "A send m3 B 5, B FQR 9, B receive m3 5, B grant 1, "
	const lateRegulator = "A get m1, A regulates 1, A send m2 B 2, A resign"
	const passed = "A TAR 9, A grant 9, B TAR 6, B grant 6"
	for _, c := range []struct {
		text, tail string
		verdict    report.Verdict
		says       string
	}{
		{started + "B TAR 5 |", "", report.Holds, "hla.progress"},
		{started + "B TARA 1, B grant 1", "", report.Holds, "hla.grant-safety hla.progress (the log has no quiet lines)"},
		{started + "B TAR 5", "", report.Inconclusive, "a request still waiting, of B; `warpcheck explain`"},
		{started + "| B async", "", report.Inconclusive, "ends without a quiet line"},
		{started + "| A send m1 B 1 | A TAR 5, A grant 5 | B TAR 2, B grant 2", "", report.Violated, "hla.delivery/lost"},
		{started + "|", `{"op":"jo`, report.Inconclusive, "the last line is cut off"},
		{"B get m1", "", report.Inconclusive, "a federate's log is missing"},
		{"B get m1 |", "", report.Violated, "hla.delivery/unsent"},
		{started + "A send m1 B 5, B FQR 9, B receive m1 5, B grant 1, B recall m1", `{"op":"retr`, report.Inconclusive, "cut off"},
		{flushed + "B recall m3, A get m4", "", report.Inconclusive, "a federate's log is missing"},
		{skipped + "A async", "", report.Violated, "hla.delivery/lost"},
		{skipped + "A async", `{"op":"retr`, report.Inconclusive, "cut off"},
		{skipped + "A get m4", "", report.Inconclusive, "a federate's log is missing"},
		{"B constrained, B send m1 A, B TAR 6, B grant 6, " + lateRegulator, "", report.Violated, "hla.delivery/lost"},
		{"B constrained, B send m1 A, B TAR 6, B grant 6, " + lateRegulator, `{"op":"resi`, report.Inconclusive, "cut off"},
		{skipped + "A TAR 9, A grant 9", `{"op":"retr`, report.Violated, "hla.delivery/lost"},
		{flushed + "A retract m3, " + passed + ", A unregulate, A regulate 1, A regulating 9", "", report.Violated, "hla.retraction/not-requested"},
		{flushed + "A unregulate, A regulate 1, A regulating 0, A retract m3, A resign, B TAR 6, B grant 6", "", report.Holds, "hla.retraction"},
		{"A async @1-4611686018427387904", "", report.Inconclusive, "A's enableAsynchronousDelivery never returned"},
		{started + "A send m1 ? 3 |", "", report.Holds, `a send has no "to"`},
		{started + "A send m1 B 3, A retract m1 unsupported |", "", report.Holds, "hla.retraction (the RTI does not support retract)"},
		{"A TAR -1 ! |", "", report.Holds, "hla.precondition"},
	} {
		records, _ := story.Parse(c.text)
		rep, err := check.Paths([]string{"-"}, check.Options{Stdin: bytes.NewReader(append(federationText(records), c.tail...))})
		if err != nil || rep.Verdict != c.verdict || !strings.Contains(rep.String(), c.says) {
			t.Errorf("%s: want %s and %q, got %v\n%v", c.text, c.verdict, c.says, err, rep)
		}
	}
}

func TestTimedOptions(t *testing.T) {
	records, _ := story.Parse("A regulates 1 @1-2, B constrained @1-2, B TAR 5 @3-4, B grant 5 @5-5, A TAR 9 @6-7, A grant 9 @8-8")
	page := filepath.Join(t.TempDir(), "calls.html")
	ignore, _ := report.NewPolicy([]string{"hla.grant-safety"}, nil)
	for verdict, options := range map[report.Verdict]check.Options{
		report.Violated: {Draw: page}, report.Holds: {Policy: ignore}, report.Inconclusive: {Timeout: -time.Second},
	} {
		if rep, err := check.Federation(records, hla.Names{}, options); err != nil || rep.Verdict != verdict {
			t.Errorf("want %s, got %v\n%v", verdict, err, rep)
		}
	}
	if drawn, err := os.ReadFile(page); !bytes.Contains(drawn, []byte("timeAdvanceGrant(5)")) {
		t.Error("the grant is not drawn:", err)
	}
}

// A loss is found among many federates, deep queues and subscribers that are not there.
func TestALossInALargerFederation(t *testing.T) {
	for _, order := range orders {
		records := ring{federates: 6, depth: 40, lines: 4000, absent: true, mixed: true}.records()
		if rep := judgeFederation(t, order.of(records)); rep.Verdict != report.Holds {
			t.Errorf("%s:\n%s", order.name, rep)
		}
		i := 3000 + slices.IndexFunc(records[3000:], func(r hla.Record) bool { return r.Op == hla.Receive && !r.ReceiveOrder })
		if rep := judgeFederation(t, order.of(slices.Delete(records, i, i+1))); !finds(rep, "hla.delivery", "lost") || len(rep.Findings) > 1 {
			t.Errorf("%s:\n%s", order.name, rep)
		}
	}
}

func ExampleFederation() {
	const a, b = 0, 1
	rep, err := check.Federation([]hla.Record{
		{Op: hla.Join, Fed: a}, {Op: hla.EnableRegulation, Fed: a, Lookahead: 1}, {Op: hla.RegulationEnabled, Fed: a},
		{Op: hla.Join, Fed: b}, {Op: hla.EnableConstraint, Fed: b}, {Op: hla.ConstraintEnabled, Fed: b},
		{Op: hla.Quiet},
		{Op: hla.TARA, Fed: b, Time: spec.Time(1)},
		{Op: hla.Quiet},
	}, hla.Names{}, check.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(rep.Findings[0])
	// Output:
	// line 9: hla.progress/grant-owed: B is left waiting in TARA(1), although it could be granted 1: the others can only send 1 or later
	//     line 8: B asks TARA(1)
	//     line 3: A regulates at 0 with lookahead 1
}
