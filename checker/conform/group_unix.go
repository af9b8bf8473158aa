//go:build unix

package conform

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the adapter a process group, so that its children end with it.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killAll(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
