package mcp

import (
	"context"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// CallTool calls a tool from within the program, on behalf of a caller, and
// starts the server if it has not started. The call passes through middleware,
// filters and hooks as a client's would, and needs the tool's scopes, of which a
// nil caller has none. Called with a handler's context, it has the headers of
// that handler's request.
//
// There is no client: asks fail, progress and logs are dropped, and a tool that
// would be a task runs to its end.
//
// arguments is a JSON object, or nil for none. A tool's failure is a result with
// IsError set. The error is an [*Error] marked as received, unless the server's
// options are wrong.
func (s *Server) CallTool(ctx context.Context, caller *Caller, name string, arguments mcpjson.Raw) (*ToolResult, error) {
	return inProcess(ctx, s, caller, wire.CallTool, (*ToolResult).asReceived, func(b *wire.Builder) {
		b.String("name", name)
		if len(arguments) > 0 {
			b.Raw("arguments", arguments)
		}
	})
}

// ReadResource is [Server.CallTool] for a resource. Any failure is an error.
func (s *Server) ReadResource(ctx context.Context, caller *Caller, uri string) (*ResourceResult, error) {
	return inProcess(ctx, s, caller, wire.ReadResource, (*ResourceResult).withDefaults, func(b *wire.Builder) {
		b.String("uri", uri)
	})
}

// GetPrompt is [Server.CallTool] for a prompt. Any failure is an error.
func (s *Server) GetPrompt(ctx context.Context, caller *Caller, name string, arguments map[string]string) (*PromptResult, error) {
	return inProcess(ctx, s, caller, wire.GetPrompt, (*PromptResult).withDefaults, func(b *wire.Builder) {
		b.String("name", name)
		b.Object("arguments")
		for key, value := range arguments {
			b.Name(key)
			b.String("", value)
		}
		b.End()
	})
}

// inProcess serves a request that has no transport. finish makes the result what
// a client would have decoded.
func inProcess[R Result](ctx context.Context, s *Server, caller *Caller, method string, finish func(R, *run) R, params func(*wire.Builder)) (R, error) {
	var none R
	in, err := s.start()
	if err != nil {
		return none, err
	}
	call, failure := in.newCall(ctx, caller, method, params)
	if failure != nil {
		return none, received(failure)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := in.newRun(ctx, call)
	r.inProcess = true
	defer r.end()

	var result Result
	core.Isolate(func() { r.protect(&err, func() { result, err = r.serve() }) })
	if err == nil {
		err = r.checkSendable(result)
	}
	typed, ok := result.(R)
	if err == nil && !ok && result != nil {
		err = internalError("middleware answered " + method + " with the result of another method")
	}
	if err != nil {
		return none, received(r.protocolError(err))
	}
	return finish(typed, r), nil
}

func (in *instance) newCall(ctx context.Context, caller *Caller, method string, params func(*wire.Builder)) (*core.Call, *Error) {
	var b wire.Builder
	b.Envelope(mcpjson.Raw("0"))
	b.String("method", method)
	b.Object("params")
	params(&b)
	b.End()
	b.End()
	if b.Err != nil {
		return nil, invalidParams(b.Err.Error())
	}
	call := &core.Call{Origin: core.Origin{Caller: (*core.Caller)(caller), Remote: true, Bare: true}, In: b.B}
	if outer := runFrom(ctx); outer != nil {
		call.Header, call.Address = outer.from.Header, outer.from.Address
	}
	in.core.Parse(call)
	if call.Fault != nil {
		return nil, &Error{Code: call.Fault.Code, Message: call.Fault.Message}
	}
	return call, nil
}

func received(failure *Error) error {
	return &Error{Code: failure.Code, Message: failure.Message, Data: failure.Data, Received: true}
}

// asReceived returns a copy that has its JSON as text too, and Value in Structured.
func (t *ToolResult) asReceived(*run) *ToolResult {
	t = t.keep()
	data := t.Structured
	if len(data) == 0 && len(t.Value) > 0 {
		data = t.Value
		t.Structured = slices.Concat(mcpjson.Raw(`{"result":`), data, mcpjson.Raw("}"))
	}
	if len(t.Content) == 0 && len(data) > 0 {
		t.Content = []Content{Text(string(data))}
	}
	return t
}
