//go:build unix

package mcpclient

import (
	"os/exec"
	"syscall"
)

// A processGroup is a child with its descendants: a launcher such as npx or
// "go run" is not itself the server.
type processGroup struct{ id int }

func startGroup(cmd *exec.Cmd) (processGroup, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return processGroup{}, err
	}
	return processGroup{cmd.Process.Pid}, nil
}

func (g processGroup) terminate() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }

func (g processGroup) kill() { _ = syscall.Kill(-g.id, syscall.SIGKILL) }
