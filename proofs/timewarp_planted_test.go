package proofs_test

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var allChanges = flag.Bool("planted", false, "plant every change in the Time Warp kernels, not only the first on each side")

// A sourceChange is planted in a file. The comparison of the kernels must then fail.
type sourceChange struct{ name, file, before, after string }

func (c sourceChange) apply(t *testing.T, source string) string {
	t.Helper()
	if n := strings.Count(source, c.before); n != 1 {
		t.Fatalf("%s has %q %d times, not once", c.file, c.before, n)
	}
	return strings.Replace(source, c.before, c.after, 1)
}

// plantEach runs a test for each change. Each needs a compiler, which takes seconds.
func plantEach(t *testing.T, changes []sourceChange, test func(*testing.T, sourceChange)) {
	twin(t, "timewarp-twin")
	if !*allChanges {
		changes = changes[:1]
	}
	for _, c := range changes {
		t.Run(c.name, func(t *testing.T) { test(t, c) })
	}
}

func TestTimeWarpTwinSeesChangesInGo(t *testing.T) {
	plantEach(t, []sourceChange{
		{"GVT ignores anti-messages", "timewarp/global.go", "packet.Kind != Control", "packet.Kind == Positive"},
		{"commits at GVT", "timewarp/global.go", ".Time < gvt", ".Time <= gvt"},
		{"a narrower window", "timewarp/global.go", "<= p.GVT+window", "< p.GVT+window"},
		{"a twin is a straggler", "timewarp/process.go", "Compare(m) > 0", "Compare(m) >= 0"},
		{"the oldest undone event is not cancelled", "timewarp/process.go", ".Message) >= 0", ".Message) > 0"},
		{"saves late", "timewarp/coasting.go", ">= p.kernel.Options.Checkpoint", "> p.kernel.Options.Checkpoint"},
		{"cancels before the cause", "timewarp/lazy.go", "(a.Cause) <= 0", "(a.Cause) < 0"},
		{"collects anti-messages at GVT", "timewarp/fossil.go", ".Time < p.GVT", ".Time <= p.GVT"},
		{"links never reorder", "timewarp/network.go", "reorder && in[i-1] != in[i]", "false"},
		{"ties by the last sender", "model/model.go", "(m.From, n.From)", "(n.From, m.From)"},
		{"the sequential run passes its end", "sequential/sequential.go", ".Time < end", ".Time <= end"},
	}, func(t *testing.T, c sourceChange) {
		path := filepath.Join("..", "ref", c.file)
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{path: tempFile(t, "changed.go", c.apply(t, string(source)))}})
		if err != nil {
			t.Fatal(err)
		}
		out, _ := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-run=^TestTimeWarpTwin$",
			"-overlay", tempFile(t, "overlay.json", string(overlay))).CombinedOutput()
		if !strings.Contains(string(out), errKernelsDiffer.Error()) {
			t.Errorf("the change went unnoticed:\n%s", out)
		}
	})
}

func TestTimeWarpTwinSeesChangesInLean(t *testing.T) {
	plantEach(t, []sourceChange{
		{"an anti-message spares its message", "Process", "p.rollBack M (m ≤ ·)", "p.rollBack M (m < ·)"},
		{"no coasting", "Process", "(executed.drop (saved.after - p.fossils.length))", "[]"},
		{"early anti-messages are lost", "Process", "early := enqueue m p.early", "early := p.early"},
		{"never lazy", "Process", "o.lazy &&", "false && o.lazy &&"},
		{"GVT ignores the network", "Kernel", " ++ k.network.map (.at ·.message.time)", ""},
		{"links always reorder", "Kernel", "if o.reorder then", "if true then"},
		{"executes at the end time", "Kernel", "p.lvt < o.endTime", "p.lvt ≤ o.endTime"},
		{"a child is as old as its parent", "Model", "(m.age + 1)", "m.age"},
	}, func(t *testing.T, c sourceChange) {
		files, source := leanFiles(t), ""
		for _, name := range []string{"Clock", "Model", "Process", "Kernel", "Twin"} {
			text := files["TimeWarp/"+name+".lean"]
			if name == c.file {
				text = c.apply(t, text)
			}
			source += regexp.MustCompile(`(?m)^import .*$`).ReplaceAllString(text, "")
		}
		s := newStory()
		s.next(2000)
		// A warning is made an error, or its text would pass for a difference.
		changed := exec.CommandContext(t.Context(), "lean", "-DwarningAsError=true", "--run", tempFile(t, "Changed.lean", source))
		if err := s.compare(changed); !errors.Is(err, errKernelsDiffer) {
			t.Errorf("the change went unnoticed: %v", err)
		}
	})
}
