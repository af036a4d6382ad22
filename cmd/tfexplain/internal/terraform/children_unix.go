//go:build unix

package terraform

import (
	"os/exec"
	"syscall"
)

// detach gives a command a session of its own, so that all that it starts can be ended with it, and nothing waits at the terminal.
func detach(command *exec.Cmd) (killAll func() error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
