//go:build !unix

package conform

import (
	"os"
	"os/exec"
	"strconv"
)

func isolate(*exec.Cmd) {}

// killAll ends the adapter and its children, unless it has ended already and
// its id may be another's.
func killAll(p *os.Process) {
	_ = p.WithHandle(func(uintptr) { _ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run() })
	_ = p.Kill()
}
