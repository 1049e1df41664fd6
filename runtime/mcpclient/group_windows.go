package mcpclient

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// A processGroup is a child with its descendants: a launcher such as npx or
// "go run" is not itself the server. Here it is a job object.
type processGroup struct{ job windows.Handle }

func startGroup(cmd *exec.Cmd) (processGroup, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return processGroup{}, err
	}
	// Otherwise Ctrl-C at the console would reach the child too.
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		_ = windows.CloseHandle(job)
		return processGroup{}, err
	}
	// This fails if the child has already exited, which Wait will report.
	_ = cmd.Process.WithHandle(func(child uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(child))
	})
	return processGroup{job}, nil
}

// terminate is as abrupt as kill: Windows has no signal that asks politely.
func (g processGroup) terminate() { _ = windows.TerminateJobObject(g.job, 1) }

func (g processGroup) kill() {
	g.terminate()
	_ = windows.CloseHandle(g.job)
}
