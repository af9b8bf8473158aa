package conform

import (
	"fmt"
	"strconv"
	"strings"
)

// A Shard is every Count'th corner case and seed, from Index. The zero Shard is all.
type Shard struct{ Index, Count int }

// Set reads "I/N". Schedulers count from 0 or from 1, so N/N is the same as 0/N.
func (s *Shard) Set(text string) error {
	i, n, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(i)
	count, errCount := strconv.Atoi(n)
	if errIndex != nil || errCount != nil || count < 1 || index < 0 || index > count {
		return fmt.Errorf("%q is not I/N, with I from 1 to N or from 0 to N-1", text)
	}
	*s = Shard{index % count, count}
	return nil
}

func (s *Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Type names the flag's value in help.
func (*Shard) Type() string { return "I/N" }

// nth is the number, in the whole campaign, of the shard's nth item.
func (s *Shard) nth(n int) int { return s.Index + n*max(s.Count, 1) }
