package logs_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/logs"
)

func TestAFileNamedLikeTheLogsIsNeverSkipped(t *testing.T) {
	dir := folder(t, map[string]string{"rank9.log": timeWarp, "rank10.log": "", "rank.log": "a banner\n", "stderr9.log": ""})
	log, err := logs.Open([]string{dir}, logs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if want := []string{filepath.Join(dir, "rank10.log")}; len(log.Files) != 2 || !slices.Equal(log.Empty(), want) {
		t.Errorf("of %v, %v are empty; want %v", log.Files, log.Empty(), want)
	}
	for _, spoilt := range []string{"a banner\n" + timeWarp, `{"rank":1}` + "\n"} {
		dir = folder(t, map[string]string{"0.log": timeWarp, "1.log": spoilt})
		if _, err := logs.Open([]string{dir}, logs.Options{}); err == nil || !strings.Contains(err.Error(), "1.log:1:") {
			t.Errorf("%.20q: %v", spoilt, err)
		}
	}
}

func TestANumberIsOneStateHoweverItIsWritten(t *testing.T) {
	state := func(number string) string {
		return mustRewrite(t, `{"op":"execute","lp":1,"id":1,"time":1,"state":`+number+"}\n")
	}
	if state("1.5") != state("1.50") || state("1.5") != state("15e-1") || state("1.5") == state("1.25") {
		t.Error("1.5, 1.50 and 15e-1 must be one state, and 1.25 another")
	}
}

func TestASyntaxErrorHasItsCause(t *testing.T) {
	for line, want := range map[string]string{
		`{"op":"gvt","time":1,5}`:       "invalid character '5'",
		`{"op":"gvt","time":-nan(ind)}`: `must be a number or "inf", not "-nan(ind)"`,
	} {
		if _, _, err := rewrite(strings.NewReader(line+"\n"), "-"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", line, want, err)
		}
	}
}
