package planted

import (
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/spec"
)

// A mutant is a fault too deep in the Time Warp kernel for any interface: code
// that is put before a line of its source.
type mutant struct {
	name     string
	law      spec.Law
	shipped  string
	scenario simulation.Scenario

	file, before, code string
}

func mutants() []mutant {
	// A's message undoes B's event at 5, which has sent one to A.
	straggler := table(2, "A@1 B@5", "A@1 B@3", "B@5 A@7")
	// Here that event sends nothing the second time, but has had an answer.
	mistaken := with(table(2, "A@1 B@5", "A@1 B@3", "B@5 A@7", "A@7 B@8"), simulation.Scenario{Cancellation: "lazy"})
	mistaken.Events[1].Nth = 1
	return []mutant{
		{"fossils collected past the kept checkpoint", spec.TWRestore, "wilseypa/warped2 31c1a18",
			with(table(2, "A@5 B@1 B@2 B@3 B@7", "A@5 B@6"), simulation.Scenario{Checkpoint: 2}),
			"fossil.go", "fossils := ", `p.States[0].After = p.Collected + p.Committed`},
		{"no anti-messages when the rollback precedes every send", spec.TWAnnihilation, "ROOT-Sim/core 14c836a3", straggler,
			"process.go", "if undone := ", `if first == 0 || p.Output[first-1].Cause == model.Startup { p.Output = p.Output[:first] }`},
		{"tie order depends on a message's sign", spec.TWAnnihilation, "ROOT-Sim/core 261c5977",
			table(3, "A@1 B@3 C@5", "A@1 B@2", "B@3 C@5"),
			"process.go", "p.rollBack(i)\n\tp.Input = slices.Delete", `for i+1 < len(p.Input) && p.Input[i+1].Time == m.Time { i++ }`},
		{"random state not restored", spec.TWRestore, "ROSS-org/ROSS 165d42d", straggler,
			"coasting.go", "p.State = p.lastSaved().State",
			`if t, ok := any(&p.lastSaved().State.Model).(*model.Trail); ok { t.Hash = any(p.State.Model).(model.Trail).Hash }`},
		{"the anti-message arrives first", spec.TWAnnihilation, "ROSS dc3a6a05", with(straggler, simulation.Scenario{Links: "reorder"}),
			"process.go", "p.Early = slices.Insert", `return`},
		{"lazy cancellation waits for an event that never comes", spec.TWAnnihilation, "", mistaken,
			"lazy.go", "passed := 0", `if p.Executed == len(p.Input) { return }`},
		{"a straggler is executed without a rollback", spec.TWOrder, "", straggler,
			"process.go", "p.rollBack(i)\n\tp.Input = slices.Insert", `i = max(i, p.Executed)`},
		{"events commit beyond GVT", spec.TWCommit, "", straggler,
			"global.go", "for ; p.Committed < p.Executed", `gvt += 10`},
		{"ties are executed in the order of arrival", spec.TWSequential, "", table(2, "A@1 B@2", "A@1 B@2"),
			"process.go", "p.rollBack(i)\n\tp.Input = slices.Insert", `for i < len(p.Input) && p.Input[i].Time == m.Time { i++ }`},
	}
}
