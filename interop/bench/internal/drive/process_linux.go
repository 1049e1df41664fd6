package drive

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// CPU returns the user and system time that the kernel has charged to all of
// the server's threads, to the nanosecond.
func (p *Process) CPU() (time.Duration, error) { return cpuOf(p.cmd.Process.Pid) }

// OwnCPU is the same for this process, without its children.
func OwnCPU() (time.Duration, error) { return cpuOf(os.Getpid()) }

func cpuOf(pid int) (time.Duration, error) {
	// This is the clock that clock_getcpuclockid(3) gives.
	const cpuClockSched = 2
	var t unix.Timespec
	err := unix.ClockGettime(int32(^pid<<3|cpuClockSched), &t)
	return time.Duration(t.Nano()), err
}

// PeakMemory returns the most bytes that a process, or one of its children, had resident.
func PeakMemory(ended *os.ProcessState) float64 {
	return float64(ended.SysUsage().(*syscall.Rusage).Maxrss) * 1024
}

func growPipe(f *os.File, size int) error {
	_, err := unix.FcntlInt(f.Fd(), unix.F_SETPIPE_SZ, size)
	return err
}
