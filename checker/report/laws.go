package report

import (
	"fmt"
	"strings"

	"github.com/warpcheck/warpcheck/spec"
)

// Describe gives laws with their sources and kinds, as Markdown that reads
// well in a terminal too.
func Describe(laws ...spec.Law) string {
	var b strings.Builder
	for _, l := range laws {
		fmt.Fprintf(&b, "## %s\n\n%s\n\nSource: %s.\n\n", l, l.Statement(), l.Source())
		for _, k := range kindsOf(l) {
			fmt.Fprintf(&b, "- `%s`: %s.\n", k.Name, k.Meaning)
		}
		b.WriteString("\n")
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// Manual is the text of docs/laws.md.
func Manual() string {
	return "# The laws, version " + spec.Version + "\n\n" +
		"Under each law stand its kinds: the ways in which it breaks. `--ignore LAW` silences a law and\n" +
		"`--ignore LAW/KIND` one kind. `warpcheck laws` prints this page from the text in `spec/`.\n\n" +
		Describe(spec.Laws("")...)
}
