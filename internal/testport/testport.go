// Package testport finds loopback ports for tests that cannot listen on port 0: for a
// program that must be told its port, or for an address at which nothing answers.
package testport

import (
	"math/rand/v2"
	"net"
	"strconv"
	"testing"
)

// These lie below the ports that systems hand out for port 0 and for outgoing
// connections, so nobody gets one by chance.
const first, count = 12000, 20000

// Reserve returns a free TCP port, which no other call in any process returns until the
// test ends.
func Reserve(t testing.TB) string {
	t.Helper()
	start := rand.IntN(count)
	for i := range count {
		if port := strconv.Itoa(first + (start+i)%count); claim(t, port) {
			return port
		}
	}
	t.Fatal("there is no free port")
	return ""
}

// claim holds the UDP port of the same number as a lock, which leaves TCP's to the test.
func claim(t testing.TB, port string) bool {
	lock, err := net.ListenPacket("udp", "127.0.0.1:"+port)
	if err != nil {
		return false
	}
	t.Cleanup(func() { lock.Close() })
	l, err := net.Listen("tcp", "127.0.0.1:"+port)
	return err == nil && l.Close() == nil
}
