package mcpclient

import "golang.org/x/sys/unix"

// isStopped reports whether a signal has stopped a child. It leaves the child to be waited for.
func isStopped(pid int) bool {
	var info unix.Siginfo
	err := unix.Waitid(unix.P_PID, pid, &info, unix.WSTOPPED|unix.WNOHANG|unix.WNOWAIT, nil)
	return err == nil && info.Signo != 0
}
