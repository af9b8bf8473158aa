package conform

import "testing"

func TestShardsCoverEachItemOnce(t *testing.T) {
	for _, names := range [][]string{{"0/3", "1/3", "2/3"}, {"1/3", "2/3", "3/3"}} {
		var taken [30]int
		for _, name := range names {
			var s Shard
			if err := s.Set(name); err != nil {
				t.Fatal(err)
			}
			for n := range 10 {
				taken[s.nth(n)]++
			}
		}
		for item, times := range taken {
			if times != 1 {
				t.Errorf("%v take item %d %d times", names, item, times)
			}
		}
	}
}
