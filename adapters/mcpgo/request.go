package mcpgo

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func (a *adapter) callTool(ctx context.Context, req sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	raw, err := a.forward(ctx, req.Header, sdk.MethodToolsCall, req.Params)
	if err != nil {
		return nil, err
	}
	result, err := decode[sdk.CallToolResult](raw)
	keepForms(result.InputRequests, raw)
	return &result, err
}

func (a *adapter) getPrompt(ctx context.Context, req sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
	raw, err := a.forward(ctx, req.Header, sdk.MethodPromptsGet, req.Params)
	if err != nil {
		return nil, err
	}
	result, messages, err := decodeAround[sdk.GetPromptResult](raw, "messages")
	if err != nil {
		return nil, err
	}
	keepForms(result.InputRequests, raw)
	for message := range messages.Elements() {
		content, err := sdk.UnmarshalContent(message.Get("content"))
		if err != nil {
			return nil, err
		}
		role, _ := message.Get("role").Text()
		result.Messages = append(result.Messages, sdk.PromptMessage{Role: sdk.Role(role), Content: content})
	}
	return &result, nil
}

// restOfRead is a key in a request's _meta. A resource's handler can return only
// contents, so it leaves its asks and cache hints there for [finishRead].
const restOfRead = "mcpgen/result"

func (a *adapter) readResource(ctx context.Context, req sdk.ReadResourceRequest) ([]sdk.ResourceContents, error) {
	req.Params.Arguments = nil // mcp-go's reading of the URI, which the server reads itself
	raw, err := a.forward(ctx, req.Header, sdk.MethodResourcesRead, req.Params)
	if err != nil {
		return nil, err
	}
	rest, list, err := decodeAround[sdk.ReadResourceResult](raw, "contents")
	if err != nil {
		return nil, err
	}
	var contents []sdk.ResourceContents
	for item := range list.Elements() {
		var content sdk.ResourceContents
		if item.Get("blob") != nil {
			content, err = decode[sdk.BlobResourceContents](item)
		} else {
			content, err = decode[sdk.TextResourceContents](item)
		}
		if err != nil {
			return nil, err
		}
		contents = append(contents, content)
	}
	if meta := req.Params.Meta; meta != nil && meta.AdditionalFields != nil {
		keepForms(rest.InputRequests, raw)
		meta.AdditionalFields[restOfRead] = &rest
	}
	return contents, nil
}

func finishRead(_ context.Context, _ any, req *sdk.ReadResourceRequest, result *sdk.ReadResourceResult) {
	if meta := req.Params.Meta; meta != nil {
		if rest, ok := meta.AdditionalFields[restOfRead].(*sdk.ReadResourceResult); ok {
			delete(meta.AdditionalFields, restOfRead)
			rest.Contents = result.Contents
			*result = *rest
		}
	}
}

// forward serves a request from the attached server.
func (a *adapter) forward(ctx context.Context, header http.Header, method sdk.MCPMethod, params any) (mcpjson.Raw, error) {
	result, err := a.bridge.Call(ctx, a.peer(ctx, header), string(method), params)
	if e, ok := errors.AsType[*mcp.Error](err); ok {
		return nil, server.NewHandlerError(wireError{e})
	}
	return result, err
}

// decodeAround decodes all but one member, whose interfaces mcp-go cannot decode.
func decodeAround[T any](data mcpjson.Raw, name string) (T, mcpjson.Raw, error) {
	members := rawschema.Open(data)
	member := members.Take(name).Get(name)
	value, err := decode[T](members.Raw())
	return value, member, err
}

// keepForms gives forms their schemas as text, in which the fields have an order.
func keepForms(requests sdk.InputRequests, result mcpjson.Raw) {
	for key, request := range result.Get("inputRequests").Members() {
		if form := requests[key].Elicitation; form != nil {
			keepForm(form, request.Get("params"))
		}
	}
}

func keepForm(form *sdk.ElicitationParams, params mcpjson.Raw) {
	if schema := params.Get("requestedSchema"); schema != nil {
		form.RequestedSchema = json.RawMessage(schema)
	}
}

// A wireError keeps its code and data on the way to the client.
type wireError struct{ err *mcp.Error }

func (e wireError) Error() string { return e.err.Message }

func (e wireError) JSONRPCError() sdk.JSONRPCError {
	details := sdk.JSONRPCErrorDetails{Code: e.err.Code, Message: e.err.Message}
	if e.err.Data != nil {
		details.Data = json.RawMessage(e.err.Data)
	}
	return sdk.JSONRPCError{JSONRPC: sdk.JSONRPC_VERSION, Error: details}
}
