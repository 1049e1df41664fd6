package e2e

import (
	"context"
	"io"
	"log"
	"net/http"
	"strings"
	"testing"
	"time"

	mark "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/adapters/gosdk"
	"github.com/mcpgen/mcpgen/adapters/mcpgo"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// A host is a server of an SDK. Each has pages of two entries, a tool and a prompt
// named "native", the resource native://one and the template native://many/{id}.
// Its middleware puts "host" in a tool's context under valueKey.
type host interface {
	attach(s *mcp.Server, trusted bool) error
	serve(ctx context.Context, r io.ReadCloser, w io.WriteCloser)
	handler(stateless bool) http.Handler
}

type valueKey struct{}

// authenticate takes a token to be a subject and scopes, joined by commas.
func authenticate(h http.Handler) http.Handler {
	verify := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		words := strings.Split(token, ",")
		return &auth.TokenInfo{UserID: words[0], Scopes: words[1:], Expiration: time.Now().Add(time.Hour)}, nil
	}
	return auth.RequireBearerToken(verify, nil)(h)
}

type goSDK struct{ *sdk.Server }

func newGoSDK() host {
	s := sdk.NewServer(&sdk.Implementation{Name: "host"}, &sdk.ServerOptions{
		PageSize:           2,
		SubscribeHandler:   func(context.Context, *sdk.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *sdk.UnsubscribeRequest) error { return nil },
	})
	sdk.AddTool(s, &sdk.Tool{Name: "native"}, func(context.Context, *sdk.CallToolRequest, any) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "native"}}}, nil, nil
	})
	s.AddPrompt(&sdk.Prompt{Name: "native"}, func(context.Context, *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		return &sdk.GetPromptResult{}, nil
	})
	read := func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: "native"}}}, nil
	}
	s.AddResource(&sdk.Resource{URI: "native://one", Name: "one"}, read)
	s.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: "native://many/{id}", Name: "many"}, read)
	return goSDK{s}
}

func (h goSDK) attach(s *mcp.Server, trusted bool) error {
	err := gosdk.Attach(h.Server, s, &gosdk.Options{Trusted: trusted})
	h.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			return next(context.WithValue(ctx, valueKey{}, "host"), method, req)
		}
	})
	return err
}

func (h goSDK) serve(ctx context.Context, r io.ReadCloser, w io.WriteCloser) {
	_ = h.Run(ctx, &sdk.IOTransport{Reader: r, Writer: w}) // it ends with the test
}

func (h goSDK) handler(stateless bool) http.Handler {
	options := &sdk.StreamableHTTPOptions{Stateless: stateless, PropagateRequestCancellation: true}
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return h.Server }, options)
}

type mcpGo struct{ *server.MCPServer }

func newMCPGo() host {
	s := server.NewMCPServer("host", "1", server.WithPaginationLimit(2), server.WithCacheHints(0, mark.CacheScopePublic))
	s.Use(func(next server.ToolHandlerFunc) server.ToolHandlerFunc {
		return func(ctx context.Context, req mark.CallToolRequest) (*mark.CallToolResult, error) {
			return next(context.WithValue(ctx, valueKey{}, "host"), req)
		}
	})
	s.AddTool(mark.NewTool("native"), func(context.Context, mark.CallToolRequest) (*mark.CallToolResult, error) {
		return mark.NewToolResultText("native"), nil
	})
	s.AddPrompt(mark.NewPrompt("native"), func(context.Context, mark.GetPromptRequest) (*mark.GetPromptResult, error) {
		return &mark.GetPromptResult{}, nil
	})
	read := func(_ context.Context, req mark.ReadResourceRequest) ([]mark.ResourceContents, error) {
		return []mark.ResourceContents{mark.TextResourceContents{URI: req.Params.URI, Text: "native"}}, nil
	}
	s.AddResource(mark.NewResource("native://one", "one"), read)
	s.AddResourceTemplate(mark.NewResourceTemplate("native://many/{id}", "many"), read)
	return mcpGo{s}
}

func (h mcpGo) attach(s *mcp.Server, trusted bool) error {
	return mcpgo.Attach(h.MCPServer, s, &mcpgo.Options{Trusted: trusted, Caller: func(ctx context.Context, _ http.Header) *mcp.Caller {
		if token := auth.TokenInfoFromContext(ctx); token != nil {
			return &mcp.Caller{Subject: token.UserID, Scopes: token.Scopes}
		}
		return nil
	}})
}

func (h mcpGo) serve(ctx context.Context, r io.ReadCloser, w io.WriteCloser) {
	stdio := server.NewStdioServer(h.MCPServer)
	stdio.SetErrorLogger(log.New(io.Discard, "", 0))
	_ = stdio.Listen(ctx, r, w) // it ends with the test
}

func (h mcpGo) handler(bool) http.Handler { return server.NewStreamableHTTPServer(h.MCPServer) }

// eachHost runs a test with a new server of each SDK.
func eachHost(t *testing.T, test func(t *testing.T, h host)) {
	t.Run("go-sdk", func(t *testing.T) { test(t, newGoSDK()) })
	t.Run("mcp-go", func(t *testing.T) { test(t, newMCPGo()) })
}
