package report_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
)

var laws = []spec.Law{spec.HLAOrder, spec.HLADelivery}

func exercised(laws ...spec.Law) (set spec.LawSet) {
	for _, l := range laws {
		set.Add(l)
	}
	return set
}

func unsent(r *report.Report) {
	r.Add(spec.Finding{Kind: hla.Unsent, At: spec.Line(0, 7), Message: "B received m1"})
}

func TestVerdicts(t *testing.T) {
	nothing, doubt := func(*report.Report) {}, func(r *report.Report) { r.Doubt("it hung") }
	skip := func(r *report.Report) { r.Skip(spec.HLADelivery, "no subscribers") }
	for _, c := range []struct {
		ignore, require string
		run             func(*report.Report)
		verdict         report.Verdict
		says            string
	}{
		{"", "", nothing, report.Holds, "checked: hla.delivery\nunchecked: hla.order (nothing in the run exercised it)"},
		{"", "", doubt, report.Inconclusive, "incomplete: it hung"},
		{"", "", func(r *report.Report) { doubt(r); skip(r); unsent(r) }, report.Violated, "\nchecked: hla.delivery"},
		{"", "", skip, report.Holds, "unchecked: hla.delivery (no subscribers)"},
		{"HLA.Delivery", "", unsent, report.Holds, "unchecked: hla.delivery (it is ignored)"},
		{"hla.delivery/unsent", "", unsent, report.Holds, "ignored: 1 finding\nchecked: hla.delivery"},
		{"hla.delivery/lost", "", unsent, report.Violated, "a.jsonl:7: hla.delivery/unsent: B received m1"},
		{"", "hla.delivery", nothing, report.Holds, "holds (spec " + spec.Version},
		{"", "hla.delivery", skip, report.Inconclusive, "hla.delivery is required"},
		{"", "hla.order", nothing, report.Inconclusive, "hla.order is required"},
		{"", "tw.order", nothing, report.Inconclusive, "tw.order is required"},
		{"hla.delivery", "hla.delivery", nothing, report.Inconclusive, "hla.delivery is required"},
	} {
		policy, err := report.NewPolicy(strings.Fields(c.ignore), strings.Fields(c.require))
		if err != nil {
			t.Fatal(err)
		}
		r := report.New(policy, "a.jsonl")
		c.run(r)
		r.Close(laws, exercised(spec.HLADelivery))
		var failure *report.Failure
		if r.Verdict != c.verdict || !strings.Contains(r.String(), c.says) || errors.As(r.Err(), &failure) == (c.verdict == report.Holds) {
			t.Errorf("want %s and %q:\n%s", c.verdict, c.says, r)
		}
	}
}

func TestAFailureBeginsWithItsCause(t *testing.T) {
	r := report.New(report.Policy{})
	r.Measure("states", 30, "states: 30")
	r.Doubt("panic after 5 steps")
	r.Close(nil, 0)
	if text := r.Err().Error(); !strings.HasPrefix(text, "inconclusive: panic after 5 steps\n") {
		t.Error(text)
	}
}

func TestAMisspeltPolicyIsAnError(t *testing.T) {
	for _, c := range [][2]string{{"hla.deliver", ""}, {"hla.delivery/past", ""}, {"", "hla.delivery/lost"}} {
		if _, err := report.NewPolicy(strings.Fields(c[0]), strings.Fields(c[1])); err == nil {
			t.Error(c, "is accepted")
		}
	}
}

func TestRepeatsAreCountedAndFewAreKept(t *testing.T) {
	r := report.New(report.Policy{})
	for range 1000 {
		unsent(r)
	}
	if f := r.Findings[0]; len(r.Findings) != 1 || f.Count != 1000 || len(f.Repeats) != 10 || !strings.Contains(f.String(), "999 more") {
		t.Error(r.Findings)
	}
}

func TestJSON(t *testing.T) {
	r := report.New(report.Policy{}, "a.jsonl")
	unsent(r)
	r.Close(laws, 0)
	got, err := json.Marshal(r)
	want := `{"spec":"` + spec.Version + `","verdict":"violated",` +
		`"findings":[{"law":"hla.delivery","kind":"unsent","file":"a.jsonl","line":7,"message":"B received m1","count":1}],` +
		`"checked":["hla.delivery"],"unchecked":[{"law":"hla.order","why":"nothing in the run exercised it"}]}`
	if err != nil || string(got) != want {
		t.Error(string(got), err)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "\x1b[2J\n\u202e</failure>é"
	r := report.New(report.Policy{}, name)
	r.Add(spec.Finding{Kind: hla.Unsent, At: 1, Message: name, Evidence: []spec.Evidence{{At: 2, Shows: name}}})
	r.Note("%s", name)
	r.Doubt("%s", name)
	r.Close(laws, 0)
	if text := r.String(); strings.ContainsAny(text, "\x1b\u202e") || strings.Count(text, `\x1b[2J\n\u202e</failure>é`) != 6 {
		t.Errorf("%q", text)
	}
	var junit struct {
		Suite struct {
			Tests    int        `xml:"tests,attr"`
			Failures []struct{} `xml:"testcase>failure"`
			Errors   []struct{} `xml:"testcase>error"`
			Skipped  []struct{} `xml:"testcase>skipped"`
		} `xml:"testsuite"`
	}
	text, err := r.JUnit()
	err = errors.Join(err, xml.Unmarshal(text, &junit))
	if s := junit.Suite; err != nil || s.Tests != 3 || len(s.Failures) != 1 || len(s.Errors) != 1 || len(s.Skipped) != 1 {
		t.Error(string(text), err)
	}
}

func ExampleReport() {
	r := report.New(report.Policy{}, "run.jsonl")
	r.Add(spec.Finding{Kind: hla.Unsent, At: spec.Line(0, 7), Message: "B received m1, which was not on its way to it"})
	r.Skip(spec.HLAProgress, "the log has no quiet lines")
	r.Close([]spec.Law{spec.HLADelivery, spec.HLAProgress}, 0)
	fmt.Print(r)
	// Output:
	// run.jsonl:7: hla.delivery/unsent: B received m1, which was not on its way to it
	//
	// checked: hla.delivery
	// unchecked: hla.progress (the log has no quiet lines)
	// violated (spec 1.0)
}
