package mcpproxy_test

import (
	"context"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpproxy"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

const (
	modern    = "2026-07-28"
	handshake = "2025-11-25"
)

// eachPairing runs a test on a fake clock for each era of caller and of upstream.
func eachPairing(t *testing.T, test func(t *testing.T, caller, upstream string)) {
	for _, caller := range []string{modern, handshake} {
		for _, upstream := range []string{modern, handshake} {
			t.Run(caller+" to "+upstream, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) { test(t, caller, upstream) })
			})
		}
	}
}

// A remote is an upstream in memory, whose connections can be counted and cut.
type remote struct {
	*mcp.Server
	protocol string
	refusing atomic.Bool
	open     atomic.Int32

	ignoreCancellation bool

	mu   sync.Mutex
	cuts []func()
}

func newRemote(protocol string) *remote {
	return &remote{Server: mcp.NewServer(mcp.Options{Name: "remote", ErrorLog: io.Discard}), protocol: protocol}
}

func (r *remote) connect(ctx context.Context, opts *mcpclient.Options) (*mcpclient.Client, error) {
	if r.refusing.Load() {
		return nil, io.ErrNoProgress
	}
	fromClient, toServer := io.Pipe()
	fromServer, toClient := io.Pipe()
	serving, stop := context.WithCancel(context.Background())
	r.open.Add(1)
	go func() {
		defer r.open.Add(-1)
		_ = r.Serve(serving, endWith{fromClient, stop}, toClient)
		_, _ = toClient.Close(), fromClient.Close()
	}()
	r.mu.Lock()
	r.cuts = append(r.cuts, func() { _ = toClient.Close() })
	r.mu.Unlock()
	opts.Protocol = r.protocol
	if r.ignoreCancellation {
		return mcpclient.Connect(ctx, fromServer, withoutCancellations{toServer}, opts)
	}
	return mcpclient.Connect(ctx, fromServer, toServer, opts)
}

type withoutCancellations struct{ io.WriteCloser }

func (w withoutCancellations) Write(b []byte) (int, error) {
	if strings.Contains(string(b), "notifications/cancelled") {
		return len(b), nil
	}
	return w.WriteCloser.Write(b)
}

// endWith stops a server at the end of its input, as the end of its process would.
type endWith struct {
	io.Reader
	stop func()
}

func (e endWith) Read(b []byte) (int, error) {
	n, err := e.Reader.Read(b)
	if err != nil {
		e.stop()
	}
	return n, err
}

func (r *remote) cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, cut := range r.cuts {
		cut()
	}
}

// tool adds a tool that returns text.
func (r *remote) tool(name string, run func(ctx context.Context) (string, error)) {
	r.add(mcp.Tool{Name: name}, run)
}

func (r *remote) add(tool mcp.Tool, run func(ctx context.Context) (string, error)) {
	mcp.Must(r.AddTool(tool, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
		text, err := run(ctx)
		return mcp.TextResult(text), err
	}))
}

func (r *remote) resource(uri, text string) {
	mcp.Must(r.AddResource(mcp.Resource{URI: uri}, func(context.Context, *mcp.Request) (*mcp.ResourceResult, error) {
		return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Text: text}}}, nil
	}))
}

func says(text string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return text, nil }
}

// A record collects what happens on other goroutines.
type record struct {
	mu    sync.Mutex
	lines []string
}

func (r *record) add(line string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lines = append(r.lines, line)
}

func (r *record) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.lines, "; ")
}

// A gateway is a server with proxies, and their warnings.
type gateway struct {
	*mcp.Server
	warnings record
}

func newGateway() *gateway {
	return &gateway{Server: mcp.NewServer(mcp.Options{Name: "gateway", ErrorLog: io.Discard})}
}

func (g *gateway) proxy(t *testing.T, prefix string, opts mcpproxy.Options) *mcpproxy.Proxy {
	t.Helper()
	opts.Warn = func(err error) { g.warnings.add(err.Error()) }
	p, err := mcpproxy.New(g.Server, prefix, &opts)
	check(t, err)
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func (g *gateway) mount(t *testing.T, prefix string, r *remote) *mcpproxy.Proxy {
	t.Helper()
	p := g.proxy(t, prefix, mcpproxy.Options{})
	check(t, p.Connect(t.Context(), r.connect))
	return p
}

func (g *gateway) client(t *testing.T, protocol string, opts mcpclient.Options) *mcpclient.Client {
	t.Helper()
	opts.Protocol = protocol
	return mcptest.Connect(t, g.Server, &opts)
}

// through returns a client of a gateway that has one upstream.
func through(t *testing.T, r *remote, protocol string, opts mcpclient.Options) *mcpclient.Client {
	t.Helper()
	g := newGateway()
	g.mount(t, "", r)
	return g.client(t, protocol, opts)
}

// call returns a tool's text, which starts with "failed: " or "refused: " if it did not work.
func call(ctx context.Context, c *mcpclient.Client, name string) string {
	result, err := c.CallTool(ctx, name, nil, nil)
	switch {
	case err != nil:
		return "refused: " + err.Error()
	case result.IsError:
		return "failed: " + result.Text()
	}
	return result.Text()
}

func toolNames(t *testing.T, c *mcpclient.Client) string {
	t.Helper()
	var names []string
	for tool, err := range c.Tools(t.Context()) {
		check(t, err)
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want it to contain %q", got, want)
	}
}
