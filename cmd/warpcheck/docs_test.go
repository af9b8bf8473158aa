package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/scenario"
)

const root = "../.."

// sources reads the repository's files that end in suffix, by path.
func sources(t *testing.T, suffix string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && path != "." && (d.Name()[0] == '.' || d.Name() == "node_modules"):
			return fs.SkipDir
		case strings.HasSuffix(path, suffix):
			text, err := os.ReadFile(filepath.Join(root, path))
			files[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
			return err
		}
		return nil
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("no %s files: %v", suffix, err)
	}
	return files
}

func blocks(page, language string) (found []string) {
	for _, m := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		found = append(found, m[1])
	}
	return found
}

// TestConsoleBlocks runs each "$ command" of the docs in a shell, and compares
// what it prints with the lines below it. "..." stands for anything.
func TestConsoleBlocks(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("skipped, because the docs' commands need sh")
	}
	bin := t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(bin, "warpcheck"))
	}
	if err != nil {
		t.Fatal(err)
	}
	for path, page := range sources(t, ".md") {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			dir := checkout(t)
			for _, block := range blocks(page, "console") {
				for _, step := range strings.Split("\n"+strings.TrimSuffix(block, "\n"), "\n$ ")[1:] {
					command, want, _ := strings.Cut(step, "\n")
					cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
					cmd.Dir, cmd.Env = dir, append(os.Environ(), asCommand+"=1", "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
					out, err := cmd.CombinedOutput()
					got := strings.TrimSuffix(string(out), "\n")
					pattern := strings.NewReplacer(`\.\.\.`+"\n", `(?:.*\n)?`, `\.\.\.`, `.*`).Replace(regexp.QuoteMeta(want))
					if !regexp.MustCompile(`(?s)\A`+pattern+`\z`).MatchString(got) || want == "" && err != nil {
						t.Errorf("$ %s: %v (-docs +printed)\n%s", command, err, cmp.Diff(want, got))
					}
				}
			}
		})
	}
}

// checkout is a folder that looks like the repository and may be written in.
func checkout(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"checker", "docs", "proofs"} {
		path, err := filepath.Abs(filepath.Join(root, name))
		if err == nil {
			err = os.Symlink(path, filepath.Join(dir, name))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestScenariosInDocsAreValid(t *testing.T) {
	for path, page := range sources(t, ".md") {
		for _, block := range blocks(page, "yaml") {
			if _, err := scenario.Parse(path, []byte(block)); err != nil {
				t.Errorf("%v, in\n%s", err, block)
			}
		}
	}
}

func TestGoInDocsIsCompiled(t *testing.T) {
	lines := map[string]bool{"": true, "...": true}
	for _, source := range sources(t, ".go") {
		for line := range strings.Lines(source) {
			lines[strings.Join(strings.Fields(line), " ")] = true
		}
	}
	for path, page := range sources(t, ".md") {
		for line := range strings.Lines(strings.Join(blocks(page, "go"), "")) {
			if line = strings.Join(strings.Fields(line), " "); !lines[line] && !strings.HasPrefix(line, "//") {
				t.Errorf("%s shows a line that is in no Go file: %s", path, line)
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for path, page := range sources(t, ".md") {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(page, "")
		for _, m := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(prose, -1) {
			if _, err := os.Stat(filepath.Join(root, filepath.Dir(path), m[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestLawsPageIsCurrent(t *testing.T) {
	if diff := cmp.Diff(sources(t, "laws.md")["docs/laws.md"], report.Manual()); diff != "" {
		t.Errorf("run `go run ./cmd/warpcheck laws > docs/laws.md`:\n%s", diff)
	}
}
