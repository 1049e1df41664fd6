package mcpclient_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

type interceptFunc func(ctx context.Context, req *mcpclient.Request, next mcpclient.Sender) (mcpjson.Raw, error)

func intercepting(all ...interceptFunc) *mcpclient.Options {
	opts := new(mcpclient.Options)
	for _, f := range all {
		opts.Interceptors = append(opts.Interceptors, func(next mcpclient.Sender) mcpclient.Sender {
			return func(ctx context.Context, req *mcpclient.Request) (mcpjson.Raw, error) { return f(ctx, req, next) }
		})
	}
	return opts
}

type pathKey struct{}

// A trace records each finished request after the requests that it is inside.
type trace struct {
	mu    sync.Mutex
	lines []string
}

func (tr *trace) intercept(ctx context.Context, req *mcpclient.Request, next mcpclient.Sender) (mcpjson.Raw, error) {
	parent, _ := ctx.Value(pathKey{}).(string)
	path := strings.TrimSpace(parent + req.Method + " " + req.Name())
	req.Meta["path"] = path
	result, err := next(context.WithValue(ctx, pathKey{}, path+" > "), req)
	if err != nil {
		path += ": " + err.Error()
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.lines = append(tr.lines, path)
	return result, err
}

func (tr *trace) want(t *testing.T, lines ...string) {
	t.Helper()
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if !slices.Equal(tr.lines, lines) {
		t.Errorf("got %q, want %q", tr.lines, lines)
	}
}

func TestAnInterceptorSeesACallOnceWithItsPollsInsideAndItsTrueOutcome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tr trace
		var sent []string
		opts := intercepting(tr.intercept)
		opts.Roots = func(context.Context) ([]mcp.Root, error) { return nil, nil }
		c := modern(func(m message) string {
			sent = append(sent, m.at("params", "_meta", "path"))
			switch {
			case m.method() == "tasks/get":
				return m.result(`{"status":"failed","error":{"code":-32603,"message":"replica died"}}`)
			case m.at("params", "inputResponses") == "":
				return m.result(`{"resultType":"input_required","inputRequests":{"k":{"method":"roots/list"}}}`)
			}
			return m.result(taskStarted)
		}).connect(t, opts)
		_, err := c.CallTool(t.Context(), "t", nil, nil)
		wantError(t, err, "replica died")
		tr.want(t, "server/discover", "tools/call t > tasks/get t1", "tools/call t: replica died")
		equal(t, strings.Join(sent, "|"), "tools/call t|tools/call t|tools/call t > tasks/get t1")
	})
}

func TestRequestsThatOutliveTheirContextKeepItsValues(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent []string
		c := modern(func(m message) string {
			switch m.method() {
			case "subscriptions/listen":
				sent = append(sent, m.at("params", "_meta", "path"))
				return acknowledge(m, "{}")
			case "tasks/cancel":
				sent = append(sent, m.at("params", "_meta", "path"))
			}
			return m.result(taskStarted)
		}).connect(t, intercepting(new(trace).intercept))
		ctx, cancel := context.WithTimeout(context.WithValue(t.Context(), pathKey{}, "main > "), time.Second)
		defer cancel()
		_, err := c.Subscribe(ctx, mcpclient.Filter{})
		check(t, err)
		_, err = c.CallTool(ctx, "t", nil, nil)
		equal(t, errors.Is(err, context.DeadlineExceeded), true)
		check(t, c.Close())
		equal(t, strings.Join(sent, "|"), "main > subscriptions/listen|main > tools/call t > tasks/cancel t1")
	})
}

// acknowledge agrees to a subscriptions/listen.
func acknowledge(m message, filter string) string {
	return `{"method":"notifications/subscriptions/acknowledged","params":{"notifications":` + filter +
		`,"_meta":{"io.modelcontextprotocol/subscriptionId":` + m.at("id") + "}}}\n"
}

func TestAHandshakeSessionsOwnRequestsAreIntercepted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tr trace
		var protocols []string
		c := handshake(func(m message) string { return m.result("{}") }).connect(t, intercepting(tr.intercept,
			func(ctx context.Context, req *mcpclient.Request, next mcpclient.Sender) (mcpjson.Raw, error) {
				equal(t, req.Meta["path"] != nil, true) // the first is outermost
				protocols = append(protocols, req.Protocol())
				return next(ctx, req)
			}))
		sub, err := c.Subscribe(t.Context(), mcpclient.Filter{URIs: []string{"x://a"}})
		check(t, err)
		sub.Close()
		synctest.Wait()
		tr.want(t, "server/discover: refused", "initialize", "resources/subscribe x://a", "resources/unsubscribe x://a")
		equal(t, fmt.Sprint(protocols), "[2026-07-28 2025-11-25 2025-11-25 2025-11-25]")
	})
}

func TestAnInterceptorRewritesRetriesReplacesAndRefuses(t *testing.T) {
	refusal := &mcp.Error{Code: mcp.CodeMethodNotFound, Message: "not for you"}
	opts := intercepting(func(ctx context.Context, req *mcpclient.Request, next mcpclient.Sender) (mcpjson.Raw, error) {
		switch {
		case req.Method == "prompts/list":
			return nil, refusal
		case req.Name() == "cached":
			return mcpjson.Raw(okResult), nil
		case req.Name() == "broken":
			req.Params = mcpjson.Raw("[]")
		case req.Name() == "old":
			req.Meta["tried"] = true
			if _, err := next(ctx, req); err == nil {
				t.Error("the old name still works")
			}
			req.Params = mcpjson.Raw(`{"name":"echo","arguments":` + string(req.Params.Get("arguments")) + "}")
		}
		return next(ctx, req)
	})
	everywhere(t, *opts, func(t *testing.T, s *mcp.Server, connect func() *mcpclient.Client) {
		addTool(t, s, mcp.Tool{Name: "echo"}, func(ctx context.Context, args string) (string, error) {
			mcp.Progress(ctx, 1, 1, "")
			return args, nil
		})
		c, reports := connect(), 0
		call := &mcpclient.CallOptions{Meta: map[string]any{}, Progress: func(mcpclient.Progress) { reports++ }}
		r, err := c.CallTool(t.Context(), "old", map[string]int64{"n": 1<<62 + 1}, call)
		check(t, err)
		equal(t, r.Text(), `{"n":4611686018427387905}`)
		equal(t, reports, 1)
		equal(t, len(call.Meta), 0)
		equal(t, callText(t, c, "cached", nil), "ok")
		_, err = c.CallTool(t.Context(), "broken", nil, nil)
		wantError(t, err, "want a JSON object")
		// From the server, this code would mean an empty list.
		_, err = mcpclient.Collect(c.Prompts(t.Context()))
		equal(t, errors.Is(err, refusal) && !refusal.Received, true)
	})
}

func TestAnInterceptorsHeadersGoOutButNotOverTheProtocols(t *testing.T) {
	opts := intercepting(func(ctx context.Context, req *mcpclient.Request, next mcpclient.Sender) (mcpjson.Raw, error) {
		req.Header["x-tenant"] = []string{"inner"}
		for _, name := range []string{"Mcp-Protocol-Version", "Mcp-Session-Id", "Mcp-Method", "Content-Type"} {
			req.Header.Set(name, "wrong")
		}
		req.Meta["io.modelcontextprotocol/protocolVersion"] = nil
		if req.Protocol() != "2026-07-28" {
			clear(req.Meta)
			req.Header.Del("Mcp-Method")
			req.Header.Del("Mcp-Protocol-Version")
		}
		return next(ctx, req)
	})
	opts.Header = http.Header{"X-Tenant": {"outer"}}
	s := mcp.NewServer(mcp.Options{})
	addTool(t, s, mcp.Tool{Name: "tenant"}, func(ctx context.Context, _ string) (string, error) { return mcp.Header(ctx, "X-Tenant"), nil })
	url := serveHTTP(t, s)
	for _, route := range [][2]string{{"/mcp", "2026-07-28"}, {"/mcp", "2025-11-25"}, {"/sse", "2025-11-25"}} {
		opts.Protocol, opts.SSE = route[1], route[0] == "/sse"
		equal(t, callText(t, dial(t, url+route[0], opts), "tenant", nil), "inner")
	}
}

func TestExtensionsAreDeclaredInBothErasAndTheirResultsAreRaw(t *testing.T) {
	opts := &mcpclient.Options{Extensions: map[string]mcpjson.Raw{"x.y/a": nil, "x.y/b": mcpjson.Raw("{\n\"n\": 1}")}}
	const declared, own = `{"x.y/a":{},"x.y/b":{"n":1}}`, `{"resultType":"x.y/later","inputRequests":7}`
	server := modern(func(m message) string { return m.result(own) })
	c := modern(func(m message) string {
		equal(t, m.at("params", "_meta", "io.modelcontextprotocol/clientCapabilities", "extensions"), `{"io.modelcontextprotocol/tasks":{},`+declared[1:])
		return server(m)
	}).connect(t, opts)
	result, err := c.Do(t.Context(), "x.y/run", nil, nil)
	check(t, err)
	equal(t, string(result), own)
	_, err = c.CallTool(t.Context(), "t", nil, nil)
	wantError(t, err, "unexpected resultType")
	_, err = server.connect(t, nil).Do(t.Context(), "x.y/run", nil, nil)
	wantError(t, err, "unexpected resultType")

	var got string
	script(func(m message) string {
		if m.method() == "initialize" {
			got = m.at("params", "capabilities", "extensions")
		}
		return handshake(nil)(m)
	}).connect(t, opts)
	equal(t, got, declared)
}

func TestBadInterceptorsAndExtensionsAreRefused(t *testing.T) {
	for want, opts := range map[string]*mcpclient.Options{
		"is nil":             {Interceptors: []mcpclient.Interceptor{nil}},
		"needs a prefix":     {Extensions: map[string]mcpjson.Raw{"audit": nil}},
		"want a JSON object": {Extensions: map[string]mcpjson.Raw{"x.y/a": mcpjson.Raw("true")}},
		"NoTasks":            {Extensions: map[string]mcpjson.Raw{"io.modelcontextprotocol/tasks": nil}},
	} {
		_, err := modern(nil).try(t, opts)
		wantError(t, err, want)
	}
}
