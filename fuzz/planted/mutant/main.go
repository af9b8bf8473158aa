// Mutant is what package planted builds from mutated source. It hunts the fault
// that its first argument names, writes the counterexample under its second,
// and prints the hunt as JSON.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/warpcheck/warpcheck/fuzz/planted"
)

func main() {
	log.SetFlags(0)
	for _, f := range planted.All() {
		if len(os.Args) != 3 || f.Name != os.Args[1] {
			continue
		}
		h, err := f.Hunt(context.Background(), os.Args[2])
		if err == nil {
			err = json.NewEncoder(os.Stdout).Encode(h)
		}
		if err != nil {
			log.Fatal(err)
		}
		return
	}
	log.Fatal("usage: mutant FAULT FOLDER; go run ./fuzz/faults calls it")
}
