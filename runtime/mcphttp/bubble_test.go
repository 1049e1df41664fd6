package mcphttp_test

import (
	"context"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/sse"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

// A pipeListener is a listener in memory, whose deadlines follow a fake clock.
type pipeListener struct {
	conns  chan net.Conn
	closed context.Context
	close  context.CancelFunc
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed.Done():
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error   { l.close(); return nil }
func (l *pipeListener) Addr() net.Addr { return new(net.UnixAddr) }

func (l *pipeListener) dial() net.Conn {
	client, server := net.Pipe()
	context.AfterFunc(l.closed, func() { client.Close() })
	l.conns <- server
	return client
}

// A bubble is a site that mcphttp.Serve serves in a synctest bubble.
type bubble struct {
	*site
	*pipeListener
	client *http.Client
}

func inBubble(t *testing.T, options mcp.Options, httpOptions *mcphttp.Options, test func(t *testing.T, b *bubble)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bubble{site: &site{t: t, url: "http://localhost/mcp", sse: "http://localhost/sse"}, pipeListener: &pipeListener{conns: make(chan net.Conn)}}
		b.closed, b.close = context.WithCancel(t.Context())
		b.server, b.started, b.release = newServer(options)
		b.client = &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return b.dial(), nil }}}
		ctx, stop := context.WithCancel(t.Context())
		go func() { _ = mcphttp.Serve(ctx, b.pipeListener, b.server, httpOptions) }()
		defer time.Sleep(time.Hour) // lets the shutdown run its course
		defer stop()
		test(t, b)
	})
}

// send returns once the response's headers have come.
func (b *bubble) send(method, url, body string, headers ...string) *response {
	b.t.Helper()
	res, err := b.client.Do(newRequest(b.t.Context(), method, url, body, headers...))
	if err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() { res.Body.Close() })
	return &response{Response: res, t: b.t, events: sse.NewReader(res.Body, 1<<20)}
}

func (b *bubble) post(body string, headers ...string) *response {
	b.t.Helper()
	return b.send(http.MethodPost, b.url, body, headers...)
}

func (b *bubble) session() string {
	b.t.Helper()
	res := b.post(helloBody)
	res.is(http.StatusOK)
	return "Mcp-Session-Id: " + res.Header.Get("Mcp-Session-Id")
}
