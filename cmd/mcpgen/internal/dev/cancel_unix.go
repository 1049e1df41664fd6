//go:build unix

package dev

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren makes the end of a go command's context end its compilers too.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
