package claims_test

import (
	"context"
	"fmt"
	"log"

	"github.com/warpcheck/warpcheck/proofs/claims"
)

func ExampleSettle() {
	list, err := claims.Settle(context.Background(), "", "main-loop")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list[0].Verdict, "in", list[0].Counterexample.Steps, "steps")
	// Output: refuted in 6 steps
}
