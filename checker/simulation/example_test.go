package simulation_test

import (
	"context"
	"fmt"
	"log"

	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/gvt"
	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/timewarp"
)

// Every run of the paper's example, under Mattern's algorithm.
func ExampleSystem_Verify() {
	system := simulation.System[model.Trail]{Model: model.Paper(), Options: timewarp.Options{GVT: gvt.NewMattern}}
	r, err := system.Verify(context.Background(), "paper", verify.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Verdict, r.Figures[0].Text)
	// Output: holds states: 9,687
}
