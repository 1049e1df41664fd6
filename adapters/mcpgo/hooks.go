package mcpgo

import (
	"context"
	"fmt"
	"net/http"

	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/adapters/internal/bridge"
)

// amendResults adds the hooks that serve what a feature's handler cannot. A hook
// cannot fail its request, so their errors go to the server's log.
func (a *adapter) amendResults(hooks *server.Hooks) {
	hooks.AddAfterListTools(func(ctx context.Context, _ any, req *sdk.ListToolsRequest, r *sdk.ListToolsResult) {
		r.Tools = correct(ctx, a, req.Header, req.Params, &r.PaginatedResult, bridge.Page[sdk.Tool]{
			Kind: bridge.Tools, Entries: r.Tools, Decode: decodeTool,
			Key: func(t sdk.Tool) string { return t.Name },
		})
	})
	hooks.AddAfterListPrompts(func(ctx context.Context, _ any, req *sdk.ListPromptsRequest, r *sdk.ListPromptsResult) {
		r.Prompts = correct(ctx, a, req.Header, req.Params, &r.PaginatedResult, bridge.Page[sdk.Prompt]{
			Kind: bridge.Prompts, Entries: r.Prompts, Decode: decode[sdk.Prompt],
			Key: func(p sdk.Prompt) string { return p.Name },
		})
	})
	hooks.AddAfterListResources(func(ctx context.Context, _ any, req *sdk.ListResourcesRequest, r *sdk.ListResourcesResult) {
		r.Resources = correct(ctx, a, req.Header, req.Params, &r.PaginatedResult, bridge.Page[sdk.Resource]{
			Kind: bridge.Resources, Entries: r.Resources, Decode: decode[sdk.Resource],
			Key: func(r sdk.Resource) string { return r.URI },
		})
	})
	hooks.AddAfterListResourceTemplates(func(ctx context.Context, _ any, req *sdk.ListResourceTemplatesRequest, r *sdk.ListResourceTemplatesResult) {
		r.ResourceTemplates = correct(ctx, a, req.Header, req.Params, &r.PaginatedResult, bridge.Page[sdk.ResourceTemplate]{
			Kind: bridge.Templates, Entries: r.ResourceTemplates, Decode: decode[sdk.ResourceTemplate],
			Key: func(t sdk.ResourceTemplate) string { return t.URITemplate.Raw() },
		})
	})
	hooks.AddAfterReadResource(finishRead)
	hooks.AddAfterComplete(a.complete)
}

func correct[T any](ctx context.Context, a *adapter, header http.Header, params sdk.PaginatedParams, result *sdk.PaginatedResult, page bridge.Page[T]) []T {
	if !a.serves(ctx) {
		return page.Entries
	}
	page.Last = result.NextCursor == ""
	entries, private, err := page.Correct(ctx, a.bridge, a.peer(ctx, header), params)
	a.report(ctx, page.Kind.Method, err)
	if private && server.IsModernRequest(ctx) {
		result.SetCacheHints(0, sdk.CacheScopePrivate)
	}
	return entries
}

// complete replaces the answer of the host's provider, which cannot be wrapped.
func (a *adapter) complete(ctx context.Context, _ any, req *sdk.CompleteRequest, result *sdk.CompleteResult) {
	prompt, _ := req.Params.Ref.(sdk.PromptReference)
	resource, _ := req.Params.Ref.(sdk.ResourceReference)
	if !a.serves(ctx) || !a.bridge.HoldsReference(prompt.Name, resource.URI) {
		return
	}
	// mcp-go keeps no _meta of this request, but what it read there is in ctx.
	params := struct {
		Ref      any                  `json:"ref"`
		Argument sdk.CompleteArgument `json:"argument"`
		Context  sdk.CompleteContext  `json:"context"`
		Meta     map[string]any       `json:"_meta,omitempty"`
	}{Ref: req.Params.Ref, Argument: req.Params.Argument, Context: req.Params.Context}
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		params.Meta = map[string]any{
			sdk.MetaKeyProtocolVersion:    info.ProtocolVersion,
			sdk.MetaKeyClientCapabilities: info.ClientCapabilities,
			sdk.MetaKeyClientInfo:         info.ClientInfo,
		}
	}
	result.Completion = sdk.Completion{Values: []string{}}
	raw, err := a.forward(ctx, req.Header, sdk.MethodCompletionComplete, params)
	if err == nil {
		result.Completion, err = decode[sdk.Completion](raw.Get("completion"))
	}
	a.report(ctx, req.Method, err)
}

func (a *adapter) report(ctx context.Context, method string, err error) {
	if err != nil && ctx.Err() == nil {
		a.bridge.Report(fmt.Errorf("%s failed, and mcp-go cannot tell the client: %q", method, err.Error()))
	}
}
