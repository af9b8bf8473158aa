package report

import (
	"encoding/xml"
	"fmt"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string       `xml:"classname,attr"`
	Name    string       `xml:"name,attr"`
	Failure *junitResult `xml:"failure"`
	Error   *junitResult `xml:"error"`
	Skipped *junitResult `xml:"skipped"`
}

type junitResult struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit is the report as CI systems read it: a test for each law, or for each
// kind in which it broke, and an error if the run was incomplete.
func (r *Report) JUnit() ([]byte, error) {
	const class = "warpcheck"
	suite := junitSuite{Name: class + " spec " + r.Spec, Failures: len(r.Findings), Skipped: len(r.Unchecked)}
	for _, law := range r.Checked {
		held := true
		for _, f := range r.Findings {
			if f.Law == law {
				held = false
				suite.Cases = append(suite.Cases, junitCase{Class: class, Name: fmt.Sprint(law, "/", f.Kind), Failure: &junitResult{f.Message, f.String()}})
			}
		}
		if held {
			suite.Cases = append(suite.Cases, junitCase{Class: class, Name: law.String()})
		}
	}
	for _, u := range r.Unchecked {
		suite.Cases = append(suite.Cases, junitCase{Class: class, Name: u.Law.String(), Skipped: &junitResult{Message: u.Why}})
	}
	if len(r.Doubts) > 0 {
		suite.Errors++
		suite.Cases = append(suite.Cases, junitCase{Class: class, Name: "complete", Error: &junitResult{strings.Join(r.Doubts, "; "), strings.Join(r.Notes, "\n")}})
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	return append([]byte(xml.Header), append(text, '\n')...), err
}
