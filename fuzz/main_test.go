package fuzz_test

import (
	"flag"
	"log"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/fuzz"
)

// TestMain makes rapid seeded and quick. It also cuts short go test's minimizing
// of each new input, which would take most of a campaign; a failure is shrunk by its
// choices instead. The command line overrides all of this.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "adapt" {
		if err := adapt(os.Args[2]); err != nil {
			log.Fatal(err)
		}
		return
	}
	for name, value := range map[string]string{
		"rapid.seed": "1", "rapid.checks": "200", "rapid.nofailfile": "true", "test.fuzzminimizetime": "20x",
	} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func checkRapidly(t *testing.T, p fuzz.Property) {
	t.Helper()
	rapid.Check(t, p.Rapid)
}

// fuzzBytes fuzzes a property. Its corpus is the target's folder under testdata,
// and a few long random inputs, from which mutation reaches deep runs at once.
func fuzzBytes(f *testing.F, p fuzz.Property) {
	for seed := range uint64(16) {
		src, data := choice.Seed(seed), make([]byte, 1024)
		for i := range data {
			data[i] = byte(src.IntN(256))
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := p.Try(choice.Bytes(data)); err != nil {
			t.Fatal(err)
		}
	})
}
