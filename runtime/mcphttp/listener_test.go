package mcphttp_test

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

// A lateListener accepts nothing until shutdown has touched it, as in a process
// that is not scheduled until its signal has come.
type lateListener struct {
	*net.TCPListener
	touched chan struct{}
	touch   func()
}

func (l *lateListener) Accept() (net.Conn, error) {
	<-l.touched
	return l.TCPListener.Accept()
}

func (l *lateListener) SetDeadline(t time.Time) error {
	defer l.touch()
	return l.TCPListener.SetDeadline(t)
}

func (l *lateListener) Close() error {
	defer l.touch()
	return l.TCPListener.Close()
}

func TestShutdownServesConnectionsThatTheSystemHadAccepted(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	tcp, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(err)
	l := &lateListener{TCPListener: tcp, touched: make(chan struct{})}
	l.touch = sync.OnceFunc(func() { close(l.touched) })
	var waiting []net.Conn
	for range 3 {
		conn, err := net.Dial("tcp", l.Addr().String())
		must(err)
		defer conn.Close()
		must(newRequest(t.Context(), http.MethodPost, "http://localhost/mcp", helloBody).Write(conn))
		waiting = append(waiting, conn)
	}

	ctx, stop := context.WithCancel(t.Context())
	stop()
	must(mcphttp.Serve(ctx, l, mcp.NewServer(mcp.Options{}), nil))
	for _, conn := range waiting {
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		must(err)
		if response.Body.Close(); response.StatusCode != http.StatusOK {
			t.Errorf("got status %d", response.StatusCode)
		}
	}
}

func TestProgramsListenerIsClosedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var closes atomic.Int32
		closed, end := context.WithCancel(t.Context())
		l := &pipeListener{closed: closed, close: func() { closes.Add(1); end() }}
		ctx, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		err := mcphttp.Serve(ctx, l, mcp.NewServer(mcp.Options{}), nil)
		if synctest.Wait(); err != nil || closes.Load() != 1 {
			t.Errorf("closed %d times (%v)", closes.Load(), err)
		}
	})
}
