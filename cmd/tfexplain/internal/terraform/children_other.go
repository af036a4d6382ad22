//go:build !unix

package terraform

import (
	"os/exec"
	"strconv"
)

// detach has nothing to prepare on Windows, which keeps track of what a process starts while it runs.
func detach(command *exec.Cmd) (killAll func() error) {
	return func() error {
		if command.ProcessState != nil {
			return nil
		}
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
}
