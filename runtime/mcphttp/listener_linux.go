package mcphttp

import (
	"net"
	"syscall"
)

// ignoreNewConnections makes the kernel drop a listener's SYN packets, so that no
// connection is made between the last Accept and Close, which would reset it.
// The sender tries again a second later, and is refused.
func ignoreNewConnections(l net.Listener) {
	tcp, ok := l.(ownListener)
	if !ok {
		return
	}
	socket, err := tcp.SyscallConn()
	if err != nil {
		return
	}
	const flagsOffset, syn = 13, 0x02 // in the TCP header
	dropSYN := []syscall.SockFilter{
		{Code: syscall.BPF_LD | syscall.BPF_B | syscall.BPF_ABS, K: flagsOffset},
		{Code: syscall.BPF_JMP | syscall.BPF_JSET | syscall.BPF_K, K: syn, Jf: 1},
		{Code: syscall.BPF_RET | syscall.BPF_K, K: 0},
		{Code: syscall.BPF_RET | syscall.BPF_K, K: 1<<32 - 1},
	}
	// Without the filter, only that short moment is left unguarded.
	_ = socket.Control(func(fd uintptr) {
		_ = syscall.AttachLsf(int(fd), dropSYN) //nolint:staticcheck // its successor is not in the standard library
	})
}
