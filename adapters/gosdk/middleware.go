package gosdk

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/adapters/internal/bridge"
)

// intercept serves what the SDK has no handler of a feature's own for.
func (a *adapter) intercept(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		native := func() (sdk.Result, error) { return next(ctx, method, req) }
		switch req := req.(type) {
		case *sdk.CompleteRequest:
			return a.complete(ctx, req, native)
		case *sdk.SubscribeRequest:
			return a.subscribe(ctx, req, native)
		case *sdk.SubscriptionsListenRequest:
			return a.listen(ctx, req, native)
		case *sdk.UnsubscribeRequest:
			a.subscriptions.Remove(req.Session, req.Params.URI)
		}
		result, err := native()
		if err != nil {
			return result, err
		}
		return result, a.amend(ctx, req, result)
	}
}

// amend corrects the host's lists and capabilities.
func (a *adapter) amend(ctx context.Context, req sdk.Request, result sdk.Result) (err error) {
	switch r := result.(type) {
	case *sdk.ListToolsResult:
		r.Tools, err = correct(ctx, a, req, &r.Cacheable, bridge.Page[*sdk.Tool]{
			Kind: bridge.Tools, Entries: r.Tools, Decode: decodeTool,
			Key: func(t *sdk.Tool) string { return t.Name },
		})
	case *sdk.ListPromptsResult:
		r.Prompts, err = correct(ctx, a, req, &r.Cacheable, bridge.Page[*sdk.Prompt]{
			Kind: bridge.Prompts, Entries: r.Prompts, Decode: bridge.Decode[sdk.Prompt],
			Key: func(p *sdk.Prompt) string { return p.Name },
		})
	case *sdk.ListResourcesResult:
		r.Resources, err = correct(ctx, a, req, &r.Cacheable, bridge.Page[*sdk.Resource]{
			Kind: bridge.Resources, Entries: r.Resources, Last: r.NextCursor == "", Decode: bridge.Decode[sdk.Resource],
			Key: func(r *sdk.Resource) string { return r.URI },
		})
	case *sdk.ListResourceTemplatesResult:
		r.ResourceTemplates, err = correct(ctx, a, req, &r.Cacheable, bridge.Page[*sdk.ResourceTemplate]{
			Kind: bridge.Templates, Entries: r.ResourceTemplates, Decode: bridge.Decode[sdk.ResourceTemplate],
			Key: func(t *sdk.ResourceTemplate) string { return t.URITemplate },
		})
	case *sdk.InitializeResult:
		a.declare(r.Capabilities)
	case *sdk.DiscoverResult:
		a.declare(r.Capabilities)
	}
	return err
}

func correct[T any](ctx context.Context, a *adapter, req sdk.Request, cache *sdk.Cacheable, page bridge.Page[T]) ([]T, error) {
	entries, private, err := page.Correct(ctx, a.bridge, a.peer(ctx, req), req.GetParams())
	if private {
		cache.CacheScope = "private"
	}
	return entries, wireError(err)
}

func (a *adapter) declare(capabilities *sdk.ServerCapabilities) {
	if capabilities != nil && capabilities.Completions == nil && a.bridge.Completes() {
		capabilities.Completions = &sdk.CompletionCapabilities{}
	}
}

func (a *adapter) complete(ctx context.Context, req *sdk.CompleteRequest, native func() (sdk.Result, error)) (sdk.Result, error) {
	if ref := req.Params.Ref; ref != nil && a.bridge.HoldsReference(ref.Name, ref.URI) {
		result, _, err := forward[sdk.CompleteResult](ctx, a, "completion/complete", req)
		if err != nil {
			return nil, err
		}
		return result, nil
	}
	result, err := native()
	// The host has no CompletionHandler, but the capability was declared for it.
	if e, ok := errors.AsType[*jsonrpc.Error](err); ok && e.Code == jsonrpc.CodeMethodNotFound && a.bridge.Completes() {
		return &sdk.CompleteResult{Completion: sdk.CompletionResultDetails{Values: []string{}}}, nil
	}
	return result, err
}
