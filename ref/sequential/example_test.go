package sequential_test

import (
	"fmt"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/sequential"
)

// The paper's example, up to time 9.
func ExampleRun() {
	for e := range sequential.Run(model.Paper(), 9) {
		fmt.Println(e.To, "executes", e.Time, "and sends", len(e.Sends))
	}
	// Output:
	// C executes 2 and sends 0
	// A executes 4 and sends 3
	// B executes 5 and sends 0
	// B executes 6 and sends 0
	// B executes 7 and sends 1
	// C executes 8 and sends 0
}
