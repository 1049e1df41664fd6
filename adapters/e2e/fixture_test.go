package e2e

import (
	"context"
	"encoding/json"
	"io"
	"iter"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

const (
	legacy = "2025-11-25"
	modern = "2026-07-28"
)

// A fixture is one SDK's server with ours inside, on one transport in one revision.
type fixture struct {
	*testing.T
	host     host
	server   *mcp.Server
	http     bool
	revision string
	trusted  bool
	client   sdk.ClientOptions

	attached bool
	url      string
	errorLog lines
	// received gets the method and params of all that the server sends unasked.
	received lines
}

// lines passes on each write.
type lines chan string

func (l lines) Write(p []byte) (int, error) {
	l <- string(p)
	return len(p), nil
}

func each(t *testing.T, test func(f *fixture)) {
	for _, transport := range []string{"pipe", "http"} {
		for _, revision := range []string{legacy, modern} {
			t.Run(transport+"/"+revision, func(t *testing.T) {
				eachHost(t, func(t *testing.T, h host) { test(newFixture(t, h, transport == "http", revision)) })
			})
		}
	}
}

func newFixture(t *testing.T, h host, overHTTP bool, revision string) *fixture {
	f := &fixture{T: t, host: h, server: mcp.NewServer(mcp.Options{}), http: overHTTP, revision: revision, errorLog: make(lines, 100), received: make(lines, 1000)}
	f.server.Options.ErrorLog, f.server.Options.PageSize = f.errorLog, 3
	RegisterMCP(f.server)
	return f
}

func (f *fixture) isMCPGo() bool {
	_, ok := f.host.(mcpGo)
	return ok
}

// connect attaches the server, and connects a client that sends a token over HTTP.
func (f *fixture) connect(token string) *sdk.ClientSession {
	f.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "tester", Version: "7"}, &f.client)
	client.AddRoots(&sdk.Root{URI: "file:///work"}) //nolint:staticcheck // deprecated, and still served
	client.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			f.received <- method + " " + asJSON(req.GetParams())
			return next(ctx, method, req)
		}
	})
	session, err := client.Connect(f.Context(), f.transport(token), &sdk.ClientSessionOptions{ProtocolVersion: f.revision})
	f.must(err)
	f.Cleanup(func() { session.Close() })
	equal(f, session.InitializeResult().ProtocolVersion, f.revision)
	return session
}

func (f *fixture) transport(token string) sdk.Transport {
	if !f.attached {
		f.attached = true
		f.must(f.host.attach(f.server, f.trusted))
	}
	if !f.http {
		serverReader, clientWriter := io.Pipe()
		clientReader, serverWriter := io.Pipe()
		go f.host.serve(f.Context(), serverReader, serverWriter)
		return &sdk.IOTransport{Reader: clientReader, Writer: clientWriter}
	}
	if f.url == "" {
		site := httptest.NewServer(authenticate(f.host.handler(f.revision == modern)))
		f.Cleanup(site.Close)
		f.Cleanup(site.CloseClientConnections)
		f.url = site.URL
	}
	return &sdk.StreamableClientTransport{Endpoint: f.url, HTTPClient: &http.Client{Transport: bearer(token)}}
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	r.Header.Set("X-Tenant", "acme")
	return http.DefaultTransport.RoundTrip(r)
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// tool adds a tool without arguments.
func (f *fixture) tool(name string, run func(context.Context) (string, error)) {
	f.must(f.server.AddTool(mcp.Tool{Name: name}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
		text, err := run(ctx)
		return mcp.TextResult(text), err
	}))
}

// resource adds a resource that holds its URI.
func (f *fixture) resource(r mcp.Resource) {
	f.must(f.server.AddResource(r, func(_ context.Context, req *mcp.Request) (*mcp.ResourceResult, error) {
		return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Text: req.Name}}}, nil
	}))
}

// call returns a tool's text, or else "error: " and the request's error.
func (f *fixture) call(c *sdk.ClientSession, name, arguments string) string {
	result, err := c.CallTool(f.Context(), &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Content[0].(*sdk.TextContent).Text
}

func (f *fixture) read(c *sdk.ClientSession, uri string) string {
	result, err := c.ReadResource(f.Context(), &sdk.ReadResourceParams{URI: uri})
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Contents[0].Text
}

func (f *fixture) tools(c *sdk.ClientSession) string {
	return keys(f, c.Tools(f.Context(), nil), func(t *sdk.Tool) string { return t.Name })
}

func (f *fixture) prompts(c *sdk.ClientSession) string {
	return keys(f, c.Prompts(f.Context(), nil), func(p *sdk.Prompt) string { return p.Name })
}

func (f *fixture) resources(c *sdk.ClientSession) string {
	return keys(f, c.Resources(f.Context(), nil), func(r *sdk.Resource) string { return r.URI })
}

func (f *fixture) templates(c *sdk.ClientSession) string {
	return keys(f, c.ResourceTemplates(f.Context(), nil), func(t *sdk.ResourceTemplate) string { return t.URITemplate })
}

func keys[T any](f *fixture, list iter.Seq2[T, error], key func(T) string) string {
	var all []string
	for entry, err := range list {
		f.must(err)
		all = append(all, key(entry))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// await returns the next line that has a text in it.
func (f *fixture) await(from lines, text string) string {
	f.Helper()
	for giveUp := time.After(time.Minute); ; {
		select {
		case line := <-from:
			if strings.Contains(line, text) {
				return line
			}
		case <-giveUp:
			f.Fatalf("%q never came", text)
		}
	}
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func equal[T comparable](f *fixture, got, want T) {
	f.Helper()
	if got != want {
		f.Errorf("got %v, want %v", got, want)
	}
}

func (f *fixture) contains(got, want string) {
	f.Helper()
	if !strings.Contains(got, want) {
		f.Errorf("got %s, want it to have %s", got, want)
	}
}
