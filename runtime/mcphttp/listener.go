package mcphttp

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// acceptQuiet is how long no connection must come before a listener closes.
	acceptQuiet = 50 * time.Millisecond
	// arrivalTime is how long a new connection has to send its first request.
	arrivalTime = time.Second
)

// A drainingListener closes without failing a request. A proxy sends a POST
// elsewhere if its connection is refused, but not once the connection is made.
// So every connection that the system has accepted must still be served.
type drainingListener struct {
	net.Listener
	closeOnce func() error
	closing   atomic.Bool
	empty     chan struct{} // closed when Accept has failed while closing

	mu      sync.Mutex
	arrived map[net.Conn]time.Time // the connections on their first request
}

type deadliner interface{ SetDeadline(time.Time) error }

func newDrainingListener(l net.Listener) *drainingListener {
	return &drainingListener{Listener: l, closeOnce: sync.OnceValue(l.Close), empty: make(chan struct{}), arrived: map[net.Conn]time.Time{}}
}

// Close implements net.Listener. Both drain and net/http call it, and a listener
// that the program supplies need not survive a second call.
func (l *drainingListener) Close() error { return l.closeOnce() }

// Accept implements net.Listener, for one caller that stops at net.ErrClosed.
func (l *drainingListener) Accept() (net.Conn, error) {
	for {
		closing := l.closing.Load()
		if closing {
			l.setQuietDeadline()
		}
		conn, err := l.Listener.Accept()
		switch {
		case closing && err != nil:
			close(l.empty)
			return nil, net.ErrClosed
		case !l.closing.Load() || !errors.Is(err, os.ErrDeadlineExceeded):
			return conn, err
		}
	}
}

func (l *drainingListener) setQuietDeadline() bool {
	d, ok := l.Listener.(deadliner)
	return ok && d.SetDeadline(time.Now().Add(acceptQuiet)) == nil
}

// connState is the [http.Server.ConnState] of the listener's server.
func (l *drainingListener) connState(conn net.Conn, state http.ConnState) {
	if state == http.StateActive { // its request has yet to be admitted
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if state == http.StateNew {
		l.arrived[conn] = time.Now()
	} else {
		delete(l.arrived, conn)
	}
}

// drain closes the listener, and returns when each connection has been served
// once or has had arrivalTime, or when ctx ends.
func (l *drainingListener) drain(ctx context.Context) {
	ignoreNewConnections(l.Listener)
	l.closing.Store(true)
	if l.setQuietDeadline() {
		select {
		case <-l.empty:
		case <-time.After(arrivalTime):
		case <-ctx.Done():
		}
	}
	l.Close()
	for l.hasNewcomer() && ctx.Err() == nil {
		time.Sleep(acceptQuiet)
	}
}

func (l *drainingListener) hasNewcomer() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, arrived := range l.arrived {
		if time.Since(arrived) < arrivalTime {
			return true
		}
	}
	return false
}

// An ownListener is one whose socket no other process has. A listener that the
// program supplies may be inherited, and must be left fit for its next user.
type ownListener struct{ *net.TCPListener }

// listen opens a listener on which ignoreNewConnections works: Multipath TCP,
// which is Go's default, takes no socket filter.
func listen(ctx context.Context, address string) (net.Listener, error) {
	var config net.ListenConfig
	config.SetMultipathTCP(false)
	l, err := config.Listen(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return ownListener{l.(*net.TCPListener)}, nil
}
