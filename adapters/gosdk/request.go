package gosdk

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/adapters/internal/bridge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func (a *adapter) callTool(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	result, raw, err := forward[sdk.CallToolResult](ctx, a, "tools/call", req)
	if err == nil {
		keepForms(result.InputRequests, raw)
		if structured := raw.Get("structuredContent"); structured != nil {
			result.StructuredContent = json.RawMessage(structured)
		}
	}
	return result, err
}

func (a *adapter) getPrompt(ctx context.Context, req *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
	result, raw, err := forward[sdk.GetPromptResult](ctx, a, "prompts/get", req)
	if err == nil {
		keepForms(result.InputRequests, raw)
	}
	return result, err
}

func (a *adapter) readResource(ctx context.Context, req *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	result, raw, err := forward[sdk.ReadResourceResult](ctx, a, "resources/read", req)
	if err == nil {
		keepForms(result.InputRequests, raw)
		// The SDK would call a result public that does not say.
		if result.CacheScope == "" {
			result.CacheScope = "private"
		}
	}
	return result, err
}

// forward serves a request from the attached server.
func forward[R any](ctx context.Context, a *adapter, method string, req sdk.Request) (*R, mcpjson.Raw, error) {
	raw, err := a.bridge.Call(ctx, a.peer(ctx, req), method, req.GetParams())
	if err != nil {
		return nil, nil, wireError(err)
	}
	result, err := bridge.Decode[R](raw)
	return result, raw, err
}

// keepForms gives forms their schemas as text, in which the fields have an order.
func keepForms(requests sdk.InputRequestMap, result mcpjson.Raw) {
	for key, request := range result.Get("inputRequests").Members() {
		if form, ok := requests[key].(*sdk.ElicitParams); ok {
			keepForm(form, request.Get("params"))
		}
	}
}

func keepForm(form *sdk.ElicitParams, params mcpjson.Raw) {
	if schema := params.Get("requestedSchema"); schema != nil {
		form.RequestedSchema = json.RawMessage(schema)
	}
}

func wireError(err error) error {
	if e, ok := errors.AsType[*mcp.Error](err); ok {
		return &jsonrpc.Error{Code: int64(e.Code), Message: e.Message, Data: json.RawMessage(e.Data)}
	}
	return err
}
