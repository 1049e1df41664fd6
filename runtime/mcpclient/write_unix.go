//go:build unix

package mcpclient

import (
	"os"
	"syscall"
)

// writerWithoutWaiting returns a function that writes what a pipe from os.Pipe has
// room for. Handing a line to another goroutine costs more than writing it.
func writerWithoutWaiting(pipe *os.File) func([]byte) int {
	conn, err := pipe.SyscallConn()
	if err != nil {
		return nil
	}
	return func(text []byte) (n int) {
		// An error recurs, and is reported, when the rest is written.
		_ = conn.Write(func(fd uintptr) bool {
			n, _ = syscall.Write(int(fd), text)
			return true
		})
		return max(n, 0)
	}
}
