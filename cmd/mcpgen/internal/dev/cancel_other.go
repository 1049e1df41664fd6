//go:build !unix

package dev

import "os/exec"

// cancelWithChildren does nothing here: a compiler ends when its package is done.
func cancelWithChildren(*exec.Cmd) {}
