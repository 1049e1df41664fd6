package gosdk

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/adapters/internal/bridge"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// findHandlers gets what the SDK shows only to middleware and to sessions.
func (a *adapter) findHandlers() (err error) {
	a.host.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		a.receive = next
		return next
	})
	a.host.AddSendingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		a.send = next
		return next
	})
	_, nowhere := io.Pipe()
	_ = nowhere.Close() // closing a pipe cannot fail
	state := &sdk.ServerSessionState{InitializeParams: &sdk.InitializeParams{
		ClientInfo: &sdk.Implementation{Name: "mcpgen"}, Capabilities: &sdk.ClientCapabilities{},
	}}
	transport := &sdk.IOTransport{Reader: io.NopCloser(strings.NewReader("")), Writer: nowhere}
	if a.inspector, err = a.host.Connect(context.Background(), transport, &sdk.ServerSessionOptions{State: state}); err != nil {
		return err
	}
	return a.inspector.Close()
}

// Keys implements bridge.Host. Middleware that refuses the list, or panics for
// want of a real client, hides the keys.
func (a *adapter) Keys(kind *bridge.Kind) []string {
	return kind.Keys(func(cursor string) any {
		defer func() { _ = recover() }()
		var req sdk.Request
		switch kind {
		case bridge.Tools:
			req = inspect(a, &sdk.ListToolsParams{Cursor: cursor})
		case bridge.Prompts:
			req = inspect(a, &sdk.ListPromptsParams{Cursor: cursor})
		case bridge.Resources:
			req = inspect(a, &sdk.ListResourcesParams{Cursor: cursor})
		case bridge.Templates:
			req = inspect(a, &sdk.ListResourceTemplatesParams{Cursor: cursor})
		}
		page, _ := a.receive(context.Background(), kind.Method, req)
		return page
	})
}

func inspect[P sdk.Params](a *adapter, params P) sdk.Request {
	return &sdk.ServerRequest[P]{Session: a.inspector, Params: params, Extra: &sdk.RequestExtra{Header: http.Header{}}}
}

// Add implements bridge.Host.
func (a *adapter) Add(kind *bridge.Kind, listing mcpjson.Raw) error {
	switch kind {
	case bridge.Tools:
		return bridge.Register(listing, decodeTool, a.host.AddTool, a.callTool)
	case bridge.Prompts:
		return bridge.Register(listing, bridge.Decode[sdk.Prompt], a.host.AddPrompt, a.getPrompt)
	case bridge.Resources:
		return bridge.Register(listing, bridge.Decode[sdk.Resource], a.host.AddResource, a.readResource)
	default:
		return bridge.Register(listing, bridge.Decode[sdk.ResourceTemplate], a.host.AddResourceTemplate, a.readResource)
	}
}

// Remove implements bridge.Host.
func (a *adapter) Remove(kind *bridge.Kind, key string) bool {
	switch kind {
	case bridge.Tools:
		a.host.RemoveTools(key)
	case bridge.Prompts:
		a.host.RemovePrompts(key)
	case bridge.Resources:
		a.host.RemoveResources(key)
	case bridge.Templates:
		a.host.RemoveResourceTemplates(key)
	}
	return true
}

// decodeTool keeps the schemas as text: a map would lose the order of their
// properties, and round their numbers.
func decodeTool(listing mcpjson.Raw) (*sdk.Tool, error) {
	tool, err := bridge.Decode[sdk.Tool](listing)
	tool.InputSchema = json.RawMessage(listing.Get("inputSchema"))
	if schema := listing.Get("outputSchema"); schema != nil {
		tool.OutputSchema = json.RawMessage(schema)
	}
	return tool, err
}
