package model_test

import (
	"fmt"

	"github.com/warpcheck/warpcheck/ref/model"
	"github.com/warpcheck/warpcheck/ref/sequential"
	"github.com/warpcheck/warpcheck/spec/tw"
)

// Rally is two players who count their strokes.
type Rally struct{}

func (Rally) Processes() int { return 2 }

func (Rally) Start(lp tw.LP, out *model.Effects) (strokes int) {
	if lp == 0 {
		out.Send(lp, 1, 0)
	}
	return 0
}

func (Rally) Execute(strokes int, m model.Message, out *model.Effects) (int, error) {
	out.Print(fmt.Sprint("stroke ", strokes+1))
	out.Send(1-m.To, m.Time+1.5, 0)
	return strokes + 1, nil
}

func Example() {
	for e := range sequential.Run(Rally{}, 5) {
		fmt.Println(e.Time, e.To, e.Output)
	}
	// Output:
	// 1 A stroke 1
	// 2.5 B stroke 1
	// 4 A stroke 2
}
