package fuzz_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/check"
	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// FuzzLog gives check any bytes at all. It must refuse them with their place
// or give a verdict, and what it has read must keep that verdict when it is
// written out again.
func FuzzLog(f *testing.F) {
	for _, seed := range []string{
		`{"op":"send","lp":"A","id":1,"to":"A","time":2,"key":"A.0"}
{"op":"execute","lp":"A","id":1,"time":2,"state":"9f"}
{"op":"send","lp":"A","id":2,"to":3,"time":4.0}
{"op":"receive","lp":"3","id":2}
{"op":"undo","lp":"A","id":1}
{"op":"cancel","lp":"A","id":2}
{"op":"annihilate","lp":3,"id":2}
{"op":"execute","lp":"A","id":1,"time":2e0,"state":"9f"}
{"op":"commit","lp":"A","id":1}
{"op":"gvt","time":inf}
{"op":"end","time":9}`,
		`{"op":"send","lp":0,"id":"a","to":0,"time":1}
{"op":"execute","lp":0,"id":"a","time":1,"state":1}
{"op":"send","lp":0,"id":"b","to":0,"time":1}
{"op":"execute","lp":0,"id":"b","time":1,"state":2}
{"op":"send","lp":0,"id":"c","to":1,"time":5}
{"op":"gvt","time":1}
{"op":"undo","lp":0,"id":"b"}
{"op":"coast","lp":0,"id":"a","state":1}
{"op":"execute","lp":0,"id":"b","time":1,"state":2}
{"op":"keep","lp":0,"id":"c"}
{"op":"census","lp":0,"to":1,"time":5,"sum":-1}
{"op":"stuck","cycle":true}`,
		`{"op":"reset","order":"serial"}
{"op":"join","fed":"A"}
{"op":"join","fed":"B"}
{"op":"enableTimeRegulation","fed":"A","lookahead":1}
{"op":"timeRegulationEnabled","fed":"A","time":0}
{"op":"enableTimeConstrained","fed":"B","nowait":true}
{"op":"timeConstrainedEnabled","fed":"B","time":0}
{"op":"quiet"}
{"op":"send","fed":"A","id":"m1","to":["B"],"time":3}
{"op":"retract","fed":"A","id":"m1","error":"unsupported"}
{"op":"TAR","fed":"A","time":5}
{"op":"timeAdvanceGrant","fed":"A","time":5}
{"op":"nextEventRequest","fed":"B","time":Infinity}
{"op":"receive","fed":"B","id":"m1","time":3,"order":"timestamp"}
{"op":"timeAdvanceGrant","fed":"B","time":3}
{"op":"queryGALT","fed":"A","time":null}
{"op":"wait","ms":200}
{"op":"quiet"}`,
		`{"op":"join","fed":1,"began":1,"ended":2}` + "\r\n" + `{"op":"resign","fed":"1","began":3,"ended":4}` + "\r\n" + `{"op":"jo`,
		"\ufeff{\"op\":\"note\",\"x\":[{}]}\n\n{\"time\":9007199254740993,\"op\":\"g\\u0076t\"}",
		"\xff\xfe{\x00}\x00\n\x00",
		"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x01\x03\x00\xfc\xff{}\n",
		"\x28\xb5\x2f\xfd\x20\x03\x19\x00\x00{}\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		first, err := check.Paths([]string{"-"}, check.Options{Stdin: bytes.NewReader(text)})
		if err != nil {
			if !strings.Contains(err.Error(), logs.Stdin) {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		if _, err := json.Marshal(first); err != nil || strings.ContainsAny(first.String(), "\x1b\r\x00") {
			t.Fatalf("the report cannot be shown: %v\n%q", err, first)
		}
		clean, faithful := rewriteLog(t, text)
		if !faithful {
			return
		}
		second, err := check.Paths([]string{"-"}, check.Options{Stdin: bytes.NewReader(clean)})
		if err != nil || second.Verdict != first.Verdict && first.Verdict != report.Inconclusive {
			t.Fatalf("first\n%v\nbut written out as\n%s\n%v\n%v", first, clean, err, second)
		}
	})
}

// rewriteLog reads a log and writes it out. That is not faithful if a name was
// not UTF-8, since JSON cannot hold it.
func rewriteLog(t *testing.T, text []byte) (clean []byte, faithful bool) {
	t.Helper()
	log, err := logs.Open([]string{"-"}, logs.Options{Stdin: bytes.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if log.Kind == logs.TimeWarp {
		var processes logs.Processes
		var records []tw.Record
		records, err = log.Causal(&processes)
		for _, r := range records {
			clean = logs.AppendTimeWarp(clean, &r, processes.Name)
		}
	} else {
		records, names, failed := log.Federation()
		for _, r := range records {
			clean = logs.AppendFederation(clean, &r, names)
		}
		err = failed
	}
	if err != nil {
		t.Fatal(err)
	}
	return clean, !bytes.Contains(clean, []byte(`\ufffd`))
}
