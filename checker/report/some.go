package report

import (
	"fmt"
	"slices"
	"strings"
)

// Few is how many of a list are worth reading.
const Few = 3

// Some lists names as a sentence does, or the first few of many.
func Some(names []string) string {
	if len(names) > Few+1 {
		names = append(slices.Clip(names[:Few]), fmt.Sprintf("%d more", len(names)-Few))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
