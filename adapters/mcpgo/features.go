package mcpgo

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	sdk "github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpgen/mcpgen/adapters/internal/bridge"
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Keys implements bridge.Host.
func (a *adapter) Keys(kind *bridge.Kind) []string {
	switch kind {
	case bridge.Tools:
		return slices.Sorted(maps.Keys(a.host.ListTools()))
	case bridge.Prompts:
		return slices.Sorted(maps.Keys(a.host.ListPrompts()))
	case bridge.Resources:
		return slices.Sorted(maps.Keys(a.host.ListResources()))
	}
	// Only a request lists the templates. A hook that refuses it, or panics for
	// want of a session, hides them.
	return kind.Keys(func(cursor string) any {
		defer func() { _ = recover() }()
		request, _ := json.Marshal(sdk.JSONRPCRequest{ // strings and a number
			JSONRPC: sdk.JSONRPC_VERSION, ID: sdk.NewRequestId(1),
			Request: sdk.Request{Method: kind.Method}, Params: sdk.PaginatedParams{Cursor: sdk.Cursor(cursor)},
		})
		response, _ := a.host.HandleMessage(context.WithValue(context.Background(), inspecting{}, true), request).(sdk.JSONRPCResponse)
		return response.Result
	})
}

// Add implements bridge.Host.
func (a *adapter) Add(kind *bridge.Kind, listing mcpjson.Raw) error {
	switch kind {
	case bridge.Tools:
		return bridge.Register(listing, decodeTool, a.host.AddTool, a.callTool)
	case bridge.Prompts:
		return bridge.Register(listing, decode[sdk.Prompt], a.host.AddPrompt, a.getPrompt)
	case bridge.Resources:
		return bridge.Register(listing, decode[sdk.Resource], a.host.AddResource, a.readResource)
	default:
		return bridge.Register(listing, decode[sdk.ResourceTemplate], a.host.AddResourceTemplate, a.readResource)
	}
}

// Remove implements bridge.Host. mcp-go has no way to remove one template.
func (a *adapter) Remove(kind *bridge.Kind, key string) bool {
	switch kind {
	case bridge.Tools:
		a.host.DeleteTools(key)
	case bridge.Prompts:
		a.host.DeletePrompts(key)
	case bridge.Resources:
		a.host.DeleteResources(key)
	case bridge.Templates:
		a.host.SendNotificationToAllClients(kind.Changed, nil)
	}
	return kind != bridge.Templates
}

func decode[T any](data mcpjson.Raw) (T, error) {
	value, err := bridge.Decode[T](data)
	return *value, err
}

// decodeTool keeps the schemas as text: a map would lose the order of their
// properties, and round their numbers.
func decodeTool(listing mcpjson.Raw) (sdk.Tool, error) {
	members := rawschema.Open(listing)
	schemas := members.Take("inputSchema", "outputSchema")
	tool, err := decode[sdk.Tool](members.Raw())
	tool.RawInputSchema = json.RawMessage(schemas.Get("inputSchema"))
	tool.RawOutputSchema = json.RawMessage(schemas.Get("outputSchema"))
	return tool, err
}
