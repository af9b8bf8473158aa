package logs_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec"
	"github.com/warpcheck/warpcheck/spec/hla"
	"github.com/warpcheck/warpcheck/spec/tw"
)

const timeWarp = `{"op":"send","lp":"3","id":"7","to":"Zürich","time":3,"key":"12"}
{"op":"execute","lp":"Zürich","id":"7","time":3,"state":"9f3a"}
{"op":"undo","lp":"Zürich","id":"7"}
{"op":"gvt","time":"inf"}
{"op":"end","time":100}
`

const federation = `{"op":"reset","order":"serial"}
{"op":"join","fed":"3"}
{"op":"enableTimeRegulation","fed":"3","lookahead":0.5,"nowait":true}
{"op":"send","fed":"3","id":"7","to":["Zürich","3"],"time":3}
{"op":"send","fed":"3","id":"a\"b","to":[]}
{"op":"send","fed":"3","id":"8","time":3,"error":"unsupported"}
{"op":"nextMessageRequest","fed":"Zürich","time":"inf","began":5,"ended":4611686018427387905}
{"op":"receive","fed":"Zürich","id":"7","time":3,"order":"timestamp"}
{"op":"receive","fed":"Zürich","id":"8","order":"receive"}
{"op":"queryGALT","fed":"3","time":null}
{"op":"queryLITS","fed":"3","error":"NotConnected"}
{"op":"queryLookahead","fed":"3","lookahead":0}
{"op":"retract","fed":"3","id":"7"}
{"op":"wait","ms":200}
{"op":"quiet"}
`

// rewrite reads a log and writes it again, so that equal text means equal records.
func rewrite(stdin io.Reader, paths ...string) (text string, cut []string, err error) {
	log, err := logs.Open(paths, logs.Options{Stdin: stdin})
	if err != nil {
		return "", nil, err
	}
	defer log.Close()
	var b []byte
	if log.Kind == logs.Federation {
		records, names, err := log.Federation()
		for _, r := range records {
			b = logs.AppendFederation(b, &r, names)
		}
		return string(b), log.Cut(), err
	}
	var processes logs.Processes
	records, err := log.Causal(&processes)
	if err != nil {
		return "", nil, err
	}
	for _, r := range records {
		b = logs.AppendTimeWarp(b, &r, processes.Name)
	}
	return string(b), log.Cut(), nil
}

func mustRewrite(t *testing.T, text string) string {
	t.Helper()
	again, cut, err := rewrite(iotest.HalfReader(strings.NewReader(text)), "-")
	if err != nil || cut != nil {
		t.Errorf("%.300q: error %v, cut off in %v", text, err, cut)
	}
	return again
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	w.Close()
	return b.String()
}

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	if got := mustRewrite(t, federation); got != federation {
		t.Error(got)
	}
	var text []byte
	for op := tw.Send; op <= tw.Stuck; op++ {
		text = logs.AppendTimeWarp(text, &tw.Record{Op: op, LP: 30, To: 1, ID: 4, Time: 1e-9, Sum: -1, Cycle: true}, nil)
	}
	if got := mustRewrite(t, string(text)); got != string(text) || !strings.Contains(got, `{"op":"send","lp":"P30","id":"m4","to":"B","time":1e-09}`) {
		t.Error(got)
	}
	for op := hla.Join; op <= hla.Wait; op++ {
		r, p := hla.Record{Op: op}, logs.FederationParser{Calls: true}
		if op == hla.Send || op == hla.Receive || op == hla.Retract || op == hla.RequestRetraction {
			r.ID = p.ID("m1")
		}
		var got hla.Record
		if ok, err := p.Parse(logs.AppendCall(nil, &r, hla.Names{}), &got); !ok || !reflect.DeepEqual(got, r) {
			t.Errorf("%v: %+v, %v", op, got, err)
		}
	}
}

func TestFilesAsPeopleMakeThem(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string { s, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s); return s }
	}
	encoder, _ := zstd.NewWriter(nil)
	for name, vary := range map[string]func(string) string{
		"CRLF":            replace("\n", "\r\n"),
		"blank lines":     replace("\n", "\n \t\n\n"),
		"no last newline": strings.TrimSpace,
		"byte-order mark": func(s string) string { return "\ufeff" + s },
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"gzip":            gzipped,
		"gzip in members": func(s string) string { return gzipped(s[:50]) + gzipped(s[50:]) },
		"zstd":            func(s string) string { return string(encoder.EncodeAll([]byte(s), nil)) },
		"spacing":         replace(`":`, `" : `, ",", " , ", "{", " { ", "}", "\t} "),
		"keys reordered": func(s string) string {
			return regexp.MustCompile(`\{("op":"\w+"),(.*)}`).ReplaceAllString(s, "{$2,$1}")
		},
		"3.0":             replace(`:3,`, `:3.0,`, `"3"`, `3.0`, `"7"`, `7.00`, `"12"`, `12.0`),
		"3e0":             replace(`:3,`, `:3e0,`, `"3"`, `0.3e1`),
		"integer names":   replace(`"3"`, `3`, `"id":"7","time"`, `"id":7,"time"`, `"12"`, `12`),
		"C's inf":         replace(`"inf"`, `inf`),
		"Python's inf":    replace(`"inf"`, `Infinity`),
		"quoted Infinity": replace(`"inf"`, `"Infinity"`),
		"escapes":         replace(`"Zürich","id"`, `"Z\u00fcrich","id"`, `"op"`, `"\u006fp"`),
		"unknown fields":  replace(`{"op"`, `{"x":{"time":[1,"}"],"op":null},"op"`),
		"notes":           replace(`{"op":"send"`, `{"op":"note","time":"noon","fed":[]}`+"\n"+`{"op":"send"`),
		"letter case":     replace(`"send"`, `"Send"`, `"gvt"`, `"GVT"`, "nextMessageRequest", "nmr", "queryGALT", "QUERYGALT", "timestamp", "TimeStamp"),
		"HLA 1.3":         replace("nextMessageRequest", "nextEventRequest", "queryGALT", "queryLBTS", "queryLITS", "queryMinNextEventTime"),
		"no error":        replace(`"join",`, `"join","error":null,`, `"retract",`, `"retract","error":"",`),
		"a long line":     replace(`{"op":"send"`, `{"x":"`+strings.Repeat("y", 300_000)+`","op":"send"`),
	} {
		for _, clean := range []string{timeWarp, federation} {
			if got := mustRewrite(t, vary(clean)); got != mustRewrite(t, clean) {
				t.Errorf("%s:\n%s", name, got)
			}
		}
	}
}

func TestBadLinesAreRefusedWithTheirCause(t *testing.T) {
	const warp, fed = `{"op":"gvt","time":0}` + "\n", `{"op":"join","fed":"A"}` + "\n"
	for text, want := range map[string]string{
		warp + `{"op":"exec","lp":1}`:                                  `there is no op "exec"`,
		warp + `{"lp":1}`:                                              `no "op"`,
		warp + `{"op":7}`:                                              `"op" must be a string`,
		warp + `{"op":"gvt"}`:                                          `"gvt" needs "time"`,
		warp + `{"op":"gvt","time":null}`:                              `"time" must be a number`,
		warp + `{"op":"gvt","time":"3"}`:                               `"time" must be a number`,
		warp + `{"op":"gvt","time":NaN}`:                               `not a time`,
		warp + `{"op":"gvt","time":-nan}`:                              `"time"`,
		warp + `{"op":"gvt","time":-inf}`:                              `not a time`,
		warp + `{"op":"gvt","time":1e999}`:                             `float64 cannot hold`,
		warp + `{"op":"gvt","time":9007199254740993}`:                  `cannot hold exactly`,
		warp + `{"op":"gvt","time":9007199254740993.0}`:                `cannot hold exactly`,
		warp + `{"op":"gvt","time":1,"time":2}`:                        `"time" is given twice`,
		warp + `{"op":"gvt","time":1,5}`:                               `JSON object`,
		warp + `{"op":"gvt","time":1.5s}`:                              `JSON object`,
		warp + `{"op":"gvt","time":1}{"op":"end","time":1}`:            `JSON object`,
		warp + `{"op":"gvt","ti` + "\n":                                `JSON object`,
		warp + `Segmentation fault`:                                    `JSON object`,
		warp + `[{"op":"gvt","time":1}]`:                               `JSON object`,
		warp + `{"op":"execute","id":1,"time":1}`:                      `"execute" needs "lp"`,
		warp + `{"op":"execute","lp":1,"id":1}`:                        `needs "time"`,
		warp + `{"op":"undo","lp":1}`:                                  `needs "id"`,
		warp + `{"op":"undo","lp":1.5,"id":1}`:                         `"lp" must be a name or an integer`,
		warp + `{"op":"undo","lp":"","id":1}`:                          `"lp" must be a name or an integer`,
		warp + `{"op":"send","lp":1,"id":1,"time":1}`:                  `needs "to"`,
		warp + `{"op":"send","fed":1,"id":1,"time":1}`:                 `two kinds of log are mixed`,
		warp + `{"op":"quiet"}`:                                        `two kinds of log are mixed`,
		warp + `{"op":"gvt","x":"` + strings.Repeat("y", logs.MaxLine): `longer than the limit`,
		fed + `{"op":"send","lp":1,"id":1,"to":1,"time":1}`:            `two kinds of log are mixed`,
		fed + `{"op":"gvt","time":1}`:                                  `two kinds of log are mixed`,
		fed + `{"op":"timeAdvanceRequets","fed":"A"}`:                  `there is no op`,
		fed + `{"op":"resign"}`:                                        `needs "fed"`,
		fed + `{"op":"TAR","fed":"A"}`:                                 `needs "time"`,
		fed + `{"op":"enableTimeRegulation","fed":"A"}`:                `needs "lookahead"`,
		fed + `{"op":"queryGALT","fed":"A"}`:                           `needs "time"`,
		fed + `{"op":"queryLogicalTime","fed":"A","time":null}`:        `must be a number`,
		fed + `{"op":"receive","fed":"A","id":1,"time":1}`:             `needs "order"`,
		fed + `{"op":"receive","fed":"A","id":1,"order":"timestamp"}`:  `needs "time"`,
		fed + `{"op":"receive","fed":"A","id":1,"order":"fifo"}`:       `must be one of timestamp, receive`,
		fed + `{"op":"send","fed":"A","id":1,"to":[null]}`:             `"to" must be a name`,
		fed + `{"op":"resign","fed":"A","began":1}`:                    `needs "ended"`,
		fed + `{"op":"resign","fed":"A","began":2,"ended":1}`:          `before "began"`,
		fed + `{"op":"resign","fed":"A","began":0.5,"ended":1}`:        `must be an integer`,
		fed + `{"op":"resign","fed":"A","nowait":"yes"}`:               `true or false`,
		fed + `{"op":"wait"}`:                                          `needs "ms"`,
		"\n" + `{"op":"send","id":1}`:                                  `needs "lp" in a Time Warp log, or "fed"`,
		"\n\xfd7zXZ\x00\n":                                             `not text`,
	} {
		_, _, err := rewrite(strings.NewReader(text), "-")
		if err == nil || !strings.HasPrefix(err.Error(), "stdin:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100s: want %q at line 2, got %v", text, want, err)
		}
	}
}

func TestDeepNestingTakesNoStack(t *testing.T) {
	const depth = 2_000_000
	mustRewrite(t, `{"op":"gvt","time":1,"x":`+strings.Repeat("[", depth)+strings.Repeat("]", depth)+"}\n")
}

func TestLinesAreCountedAcrossBlocks(t *testing.T) {
	text := strings.Repeat("{\"op\":\"note\"}\n", 20_000) + strings.Repeat("{\"op\":\"gvt\",\"time\":1}\n\n", 50_000) + "{}\n"
	if _, _, err := rewrite(strings.NewReader(text), "-"); err == nil || !strings.HasPrefix(err.Error(), "stdin:120001: ") {
		t.Error(err)
	}
}

func TestAKilledRunIsReadAsFarAsItGoes(t *testing.T) {
	for _, clean := range []string{timeWarp, federation} {
		for n := strings.Index(clean, "\n"); n < len(clean); n++ {
			whole := clean[:n]
			atLineEnd := clean[n] == '\n' || clean[n-1] == '\n'
			if !atLineEnd {
				whole = clean[:strings.LastIndex(whole, "\n")]
			}
			if got, cut, err := rewrite(strings.NewReader(clean[:n]), "-"); err != nil || got != mustRewrite(t, whole) || atLineEnd != (cut == nil) {
				t.Fatalf("cut after %q: %v, %v", clean[:n], cut, err)
			}
		}
	}
	var long strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&long, "{\"op\":\"gvt\",\"time\":%d}\n", i)
	}
	packed := gzipped(long.String())
	for _, text := range []string{packed[:len(packed)/2], long.String() + "\x00\x00\x00"} {
		if got, cut, err := rewrite(strings.NewReader(text), "-"); err != nil || cut == nil || got == "" || !strings.HasPrefix(long.String(), got) {
			t.Errorf("%v, %v", cut, err)
		}
	}
	if _, _, err := rewrite(strings.NewReader(packed[:len(packed)-8]+"checksum"), "-"); err == nil {
		t.Error("a corrupt file is taken for a whole one")
	}
}

func TestAFolderStandsForItsLogs(t *testing.T) {
	dir := folder(t, map[string]string{
		"rank0.jsonl": timeWarp, "rank1.JSONL.gz": gzipped(timeWarp), "rank2.log": timeWarp, "rank3.jsonl": "",
		"README.md": "# Run 7\n", "config.json": "{\n\"op\": 1\n}\n", "report.json": `{"verdict":"holds"}`, "core": "\x7fELF\x00", "done": "",
		"._rank0.jsonl": "\x00\x05", "rank0.jsonl~": timeWarp, "rank0.jsonl.bak": timeWarp, "metrics.jsonl": `{"events":7}` + "\n",
	})
	log, err := logs.Open([]string{dir}, logs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	got := strings.ReplaceAll(fmt.Sprint(log.Files, log.Empty(), log.Skipped), dir+string(filepath.Separator), "")
	if got != "[rank0.jsonl rank1.JSONL.gz rank2.log rank3.jsonl] [rank3.jsonl] [metrics.jsonl]" {
		t.Error(got)
	}
}

func TestFilesThatAreNotOneRun(t *testing.T) {
	const a, b = `{"op":"join","fed":"A"}` + "\n", `{"op":"join","fed":"B"}` + "\n"
	for want, files := range map[string]map[string]string{
		"no log in this folder":                {"README": "nothing yet"},
		"the log is empty":                     {"a.jsonl": "\n" + `{"op":"note"}` + "\n"},
		"b.jsonl:1: two kinds of log":          {"a.jsonl": timeWarp, "b.jsonl": a},
		"b.jsonl:1: this line is not":          {"a.jsonl": timeWarp, "b.jsonl": "oops\n" + timeWarp},
		`b.jsonl:1: this line has no "op"`:     {"a.jsonl": timeWarp, "b.jsonl": "{}\n" + timeWarp},
		"b.jsonl.xz:1: this is not text":       {"a.jsonl": timeWarp, "b.jsonl.xz": "\xfd7zXZ\x00"},
		"b.jsonl:2: federate A also has":       {"a.jsonl": a, "b.jsonl": b + a},
		"a.jsonl:2: a log with quiet lines is": {"a.jsonl": a + `{"op":"quiet"}`, "b.jsonl": b},
	} {
		if _, _, err := rewrite(nil, folder(t, files)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestCausalOrder(t *testing.T) {
	dir := folder(t, map[string]string{
		"0.jsonl": `{"op":"execute","lp":"A","id":1,"time":1}
{"op":"note","text":"a straggler"}
{"op":"undo","lp":"A","id":1}
{"op":"annihilate","lp":"A","id":1}
{"op":"gvt","time":5}
{"op":"end","time":5}`,
		"1.jsonl": `{"op":"execute","lp":"B","id":0,"time":0}
{"op":"send","lp":"B","id":1,"to":"A","time":1}
{"op":"execute","lp":"B","id":2,"time":0}
{"op":"execute","lp":"B","id":3,"time":0}
{"op":"cancel","lp":"B","id":1}
{"op":"execute","lp":"B","id":4,"time":0}
{"op":"gvt","time":5}
{"op":"execute","lp":"B","id":5,"time":6}
{"op":"send","lp":"B","id":5,"to":"B","time":6}`, // its own cause comes too late
	})
	log, err := logs.Open([]string{dir}, logs.Options{Notes: true})
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	records, err := log.Causal(new(logs.Processes))
	if err != nil || len(records) != 14 {
		t.Fatal(len(records), err)
	}
	position := func(file, line int) int {
		return slices.IndexFunc(records, func(r tw.Record) bool { return r.At == spec.Line(file, line) })
	}
	if position(1, 2) > position(0, 1) || position(1, 5) > position(0, 4) || position(1, 6) > position(0, 5) {
		t.Errorf("an effect comes before its cause: %v", records)
	}
	if want := []logs.Note{{At: spec.Line(0, 2), Text: "a straggler"}}; !slices.Equal(log.Notes, want) {
		t.Error(log.Notes)
	}
}

func ExampleAppendTimeWarp() {
	const a, b = 0, 1
	log := logs.AppendNote(nil, "A starts")
	log = logs.AppendTimeWarp(log, &tw.Record{Op: tw.Send, LP: a, To: b, ID: 1, Time: 7}, nil)
	fmt.Print(string(log))
	// Output:
	// {"op":"note","text":"A starts"}
	// {"op":"send","lp":"A","id":"m1","to":"B","time":7}
}

func ExampleFederationParser() {
	var p logs.FederationParser
	var r hla.Record
	if ok, err := p.Parse([]byte(`{"op":"nextEventRequest","fed":"radar","time":2.5}`), &r); ok {
		fmt.Println(p.Names.Fed(r.Fed), p.Names.Call(&r))
	} else {
		fmt.Println(err)
	}
	// Output: radar NMR(2.5)
}

func BenchmarkFederationLine(b *testing.B) {
	line := []byte(`{"op":"send","fed":"A","id":"m1","to":["B","C"],"time":3.5}`)
	var p logs.FederationParser
	var r hla.Record
	for b.Loop() {
		if _, err := p.Parse(line, &r); err != nil {
			b.Fatal(err)
		}
		line = logs.AppendFederation(line[:0], &r, p.Names)
	}
}
