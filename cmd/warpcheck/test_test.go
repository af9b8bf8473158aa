package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTestPassesTheWindowAndCatchesTheOthers(t *testing.T) {
	t.Setenv(asCommand, "1")
	for algorithm, want := range map[string]struct {
		status int
		junit  string
	}{
		"window":       {0, `failures="0" errors="0" skipped="0"`},
		"conventional": {exitViolated, `name="hla.progress/grant-owed"`},
		"null-message": {exitViolated, `name="hla.progress/grant-owed"`},
	} {
		out := t.TempDir()
		junit := filepath.Join(out, "junit.xml")
		status, stdout, stderr := invoke(t, "", "test", "--runs", "20", "--out", out, "--junit", junit, "--", os.Args[0], "serve", "--algorithm", algorithm)
		if text, err := os.ReadFile(junit); status != want.status || err != nil || !strings.Contains(string(text), want.junit) {
			t.Errorf("%s: exit %d, %v\n%s%s%s", algorithm, status, err, stdout, stderr, text)
		}
	}
}

func TestTestRefusesBadUsage(t *testing.T) {
	for _, args := range []string{"", "--duration 0 -- x", "--runs -1 -- x", "--wait 0 -- x", "--shard 3/2 -- x", "-- ./no-such-adapter"} {
		if status, _, stderr := invoke(t, "", append([]string{"test"}, strings.Fields(args)...)...); status != exitBadInput || stderr == "" {
			t.Errorf("test %s: exit %d, %q", args, status, stderr)
		}
	}
}
