//go:build !linux

package drive

import (
	"errors"
	"os"
	"time"
)

var errNotLinux = errors.New("the benchmark needs Linux, to read another process's CPU clock and memory")

// CPU fails: only Linux shows another process's CPU clock.
func (p *Process) CPU() (time.Duration, error) { return 0, errNotLinux }

// OwnCPU fails likewise.
func OwnCPU() (time.Duration, error) { return 0, errNotLinux }

// PeakMemory is not measured here.
func PeakMemory(*os.ProcessState) float64 { return 0 }

func growPipe(*os.File, int) error { return errNotLinux }
