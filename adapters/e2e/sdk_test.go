package e2e

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"testing"

	mark "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func TestGoSDKMiddlewareThatNeedsARealClientIsSurvived(t *testing.T) {
	f := newFixture(t, newGoSDK(), true, legacy)
	f.host.(goSDK).AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			return next(context.WithValue(ctx, valueKey{}, req.GetExtra().TokenInfo.UserID), method, req)
		}
	})
	equal(f, f.tools(f.connect("ann")), "book native quote")
}

func TestAStatelessServerServesOldClientsWithoutAsks(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h, true, "2025-06-18")
		f.tool("revision", func(ctx context.Context) (string, error) { return mcp.ClientFrom(ctx).Protocol, nil })
		handler := h.handler(true)
		if h, ok := h.(mcpGo); ok {
			handler = server.NewStreamableHTTPServer(h.MCPServer, server.WithStateLess(true), server.WithDisableStreaming(true))
		}
		site := httptest.NewServer(authenticate(handler))
		t.Cleanup(site.Close)
		f.url, f.client.ElicitationHandler = site.URL, fillIn
		c := f.connect("ann")
		equal(f, f.call(c, "revision", `{}`), "2025-06-18")
		f.contains(f.call(c, "book", `{"flight":"SK1"}`), "this needs a client that supports")
	})
}

func TestMCPGoServersMayShareHooks(t *testing.T) {
	hooks := new(server.Hooks)
	f := newFixture(t, mcpGo{server.NewMCPServer("with", "1", server.WithHooks(hooks))}, false, modern)
	other := newFixture(t, mcpGo{server.NewMCPServer("without", "1", server.WithHooks(hooks))}, false, modern)
	other.attached = true
	other.host.(mcpGo).AddTool(mark.NewTool("refund"), nil)
	equal(f, f.tools(f.connect("ann")), "book quote")
	equal(f, other.tools(other.connect("ann")), "refund")
}

func TestALoggerTakesThePlaceOfTheErrorLog(t *testing.T) {
	f := newFixture(t, newGoSDK(), false, modern)
	records := make(lines, 10)
	f.server.Options.Logger = slog.New(slog.NewTextHandler(records, nil))
	f.connect("ann")
	f.resource(mcp.Resource{URI: "native://one"})
	f.contains(f.await(records, "cannot be attached"), "level=ERROR")
	equal(f, len(f.errorLog), 0)
}

func TestAFeatureThatTheSDKRefusesIsAnError(t *testing.T) {
	f := newFixture(t, newMCPGo(), false, modern)
	f.host.(mcpGo).AddTaskTool(mark.NewTool("book"), nil)
	f.contains(fmt.Sprint(f.host.attach(f.server, false)), `the tool "book" cannot be attached: tool name 'book' already registered`)
	f.attached = true
	equal(f, f.tools(f.connect("ann")), "book native quote")
}
