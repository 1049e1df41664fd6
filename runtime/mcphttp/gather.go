package mcphttp

import (
	"context"
	"net"
	"net/http"
	"sync"
)

// gatherBytes is the size up to which copying an answer costs less than a second write.
const gatherBytes = 32 << 10

// A gatheringConn can join writes. net/http's buffer has a fixed 4 KiB, so it
// sends a longer response in two system calls, the dearest part of a request.
type gatheringConn struct {
	*net.TCPConn
	mu       sync.Mutex // middleware may run the handler on another goroutine
	gathered *[]byte    // where writes go, if not nil
}

// Write implements net.Conn.
func (c *gatheringConn) Write(b []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.gathered == nil {
		return c.TCPConn.Write(b)
	}
	*c.gathered = append(*c.gathered, b...)
	return len(b), nil
}

// writeAtOnce writes and flushes a response's body, using buffer.
func (c *gatheringConn) writeAtOnce(w http.ResponseWriter, body []byte, buffer *[]byte) {
	c.mu.Lock()
	*buffer, c.gathered = (*buffer)[:0], buffer
	c.mu.Unlock()
	defer c.writeGathered(buffer)
	_, _ = w.Write(body)                      // gathering cannot fail
	_ = http.NewResponseController(w).Flush() // what is left unflushed follows as usual
}

func (c *gatheringConn) writeGathered(buffer *[]byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.gathered = nil
	if _, err := c.TCPConn.Write(*buffer); err != nil {
		c.Close() // net/http has not seen the failure
	}
}

// A gatheringListener is for plain HTTP/1, where a connection has one response at a time.
type gatheringListener struct{ net.Listener }

// Accept implements net.Listener.
func (l gatheringListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		return &gatheringConn{TCPConn: tcp}, err
	}
	return conn, err
}

type connKey struct{}

// withConn is an [http.Server.ConnContext].
func withConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}
