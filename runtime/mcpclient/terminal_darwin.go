package mcpclient

import "golang.org/x/sys/unix"

// isStopped reports whether a signal has stopped a child.
func isStopped(pid int) bool {
	const stopped = 4 // SSTOP in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Proc.P_stat == stopped
}
