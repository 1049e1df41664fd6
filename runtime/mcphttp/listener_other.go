//go:build !linux

package mcphttp

import "net"

// ignoreNewConnections needs Linux's socket filters.
func ignoreNewConnections(net.Listener) {}
