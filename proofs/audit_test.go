package proofs_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	halves = []string{"TimeWarp", "Federation"}

	// loophole matches the ways to assert without proof, and to make a twin run
	// other code than the definitions that the theorems speak of.
	loophole = regexp.MustCompile(`\b(sorry|admit|axiom|native_decide|native|bv_decide|implemented_by|extern|csimp|unsafe|set_option)\b`)

	theoremName = regexp.MustCompile(`(?m)^theorem (\S+)`)
	citedName   = regexp.MustCompile("`((?:TimeWarp|Federation)\\.[\\w.']+)`")
	axiomReport = regexp.MustCompile(`'(\S+)' (?:depends on axioms: \[([^\]]*)\]|does not depend on any axioms)`)
)

func TestTheProofsHaveNoLoopholes(t *testing.T) {
	for path, text := range leanFiles(t) {
		if word := loophole.FindString(text); word != "" {
			t.Errorf("%s has the word %s", path, word)
		}
	}
}

// TestAxioms has Lean check every file. It then prints the axioms of each
// theorem and of each name in the README, which must exist for that.
func TestAxioms(t *testing.T) {
	names := slices.Concat(headlines(t), cited(t))
	lake(t, "build")
	axioms := axiomsOf(t, "", names)
	for _, name := range slices.Sorted(maps.Keys(axioms)) {
		t.Log(name, axioms[name])
		if extra := nonStandard(axioms[name]); len(extra) > 0 {
			t.Errorf("%s rests on %v", name, extra)
		}
	}
}

func TestAxiomsSeesAPlantedOne(t *testing.T) {
	lake(t, "build")
	const planted = "axiom wish : False\ntheorem lemma : 0 = 1 := wish.elim\ntheorem planted : 1 = 0 := lemma.symm\n"
	if got := nonStandard(axiomsOf(t, planted, []string{"planted"})["planted"]); !slices.Equal(got, []string{"wish"}) {
		t.Errorf("the audit found %v", got)
	}
}

func TestTheREADMENamesEveryTheorem(t *testing.T) {
	named := cited(t)
	for _, name := range headlines(t) {
		if !slices.Contains(named, name) {
			t.Errorf("README.md does not name %s", name)
		}
	}
}

// headlines are the theorems of the two Theorems.lean.
func headlines(t *testing.T) (names []string) {
	t.Helper()
	files := leanFiles(t)
	for _, half := range halves {
		found := theoremName.FindAllStringSubmatch(files[half+"/Theorems.lean"], -1)
		if len(found) == 0 {
			t.Fatalf("%s/Theorems.lean has no theorems", half)
		}
		for _, m := range found {
			names = append(names, half+"."+m[1])
		}
	}
	return names
}

func cited(t *testing.T) (names []string) {
	t.Helper()
	text, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range citedName.FindAllStringSubmatch(string(text), -1) {
		names = append(names, m[1])
	}
	return names
}

// axiomsOf asks Lean what the names rest on, after some more declarations.
func axiomsOf(t *testing.T, declarations string, names []string) map[string][]string {
	t.Helper()
	var source strings.Builder
	for _, half := range halves {
		fmt.Fprintf(&source, "import %s.Theorems\nimport %[1]s.Examples\n", half)
	}
	source.WriteString(declarations)
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, name := range names {
		fmt.Fprintln(&source, "#print axioms", name)
	}
	out := lake(t, "env", "lean", tempFile(t, "Audit.lean", source.String()))
	axioms := map[string][]string{}
	for _, m := range axiomReport.FindAllStringSubmatch(string(out), -1) {
		axioms[m[1]] = strings.Fields(strings.ReplaceAll(m[2], ",", " "))
	}
	if !slices.Equal(slices.Sorted(maps.Keys(axioms)), names) {
		t.Fatalf("Lean did not answer for each of %v:\n%s", names, out)
	}
	return axioms
}

func nonStandard(axioms []string) []string {
	return slices.DeleteFunc(slices.Clone(axioms), func(a string) bool {
		return a == "propext" || a == "Classical.choice" || a == "Quot.sound"
	})
}
