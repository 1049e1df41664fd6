//go:build !unix && !windows

package mcpclient

import "os/exec"

// A processGroup is only the child itself on a system with no way to group processes.
type processGroup struct{ cmd *exec.Cmd }

func startGroup(cmd *exec.Cmd) (processGroup, error) { return processGroup{cmd}, cmd.Start() }

func (g processGroup) terminate() { g.kill() }

func (g processGroup) kill() { _ = g.cmd.Process.Kill() }
