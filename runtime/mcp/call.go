package mcp

import (
	"context"
	"errors"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// HeaderParams implements core.Protocol.
func (in *instance) HeaderParams(name []byte) []wire.HeaderParam {
	if e := in.catalog.FindBytes(catalog.Tools, name); e != nil && len(e.headers) > 0 && !e.hiddenFromAll() {
		return e.headers
	}
	return nil
}

// mayBeHidden reports whether the tool that the request names might not exist for
// it. A user's filter cannot be asked yet, as it may need what middleware adds.
func (r *run) mayBeHidden() bool {
	return r.entry == nil || r.entry.filtered() || r.entry.judge(r, &r.from).Has(catalog.Hidden)
}

// mismatch refuses a call whose headers disagree with its arguments.
func (r *run) mismatch() error { return &Error{Code: CodeHeaderMismatch, Message: r.call.Mismatch} }

// unknownTool repeats the name that the client sent: if that is an alias of a
// hidden tool, the tool's own name would give it away.
func (r *run) unknownTool(req *Request) error {
	name := req.outerName()
	if r.entry != nil && r.entry.Name == name {
		name = wire.Text(r.call.Msg.Name)
	}
	return invalidParams("unknown tool " + wire.Quote(name))
}

func (r *run) callTool(ctx context.Context, req *Request) (Result, error) {
	e := r.entry
	if name := req.outerName(); e == nil || e.Tool == nil || e.Name != name {
		e = r.server.catalog.Find(catalog.Tools, name) // middleware chose another
	}
	switch exists, err := r.access(ctx, req.confine(e)); {
	case !exists:
		return nil, r.unknownTool(req)
	case err != nil:
		return nil, err
	case r.call.Mismatch != "":
		return nil, r.mismatch()
	}
	req.Arguments = r.ownArguments(e, req.Arguments)
	ctx, req, middleware := descend(ctx, e, req)
	if middleware != nil {
		return middleware(ctx, req)
	}
	if e.strict() {
		req.mode = mcpjson.Strict
	}
	if err := r.resume(req); err != nil {
		return nil, err
	}
	if e.Tool.Task != TaskNever && !r.inProcess {
		return e.callAsTask(r, ctx, e, req)
	}
	return r.runTool(ctx, e, req)
}

// runTool runs a tool, and turns an ordinary error into a result for the model.
func (r *run) runTool(ctx context.Context, e *entry, req *Request) (Result, error) {
	result, err := r.converse(ctx, job{entry: e, req: req})
	if err == nil {
		return result, nil
	}
	if failure := ownError(err); failure != nil {
		return nil, failure
	}
	if text, ok := argumentFaults(e.Name, err); ok {
		return toolError(text), nil
	}
	return toolError(process.Redact(err.Error())), nil
}

func toolError(text string) *ToolResult {
	result := TextResult(text)
	result.IsError = true
	return result
}

// argumentFaults returns the text for an error that came from a decoder.
func argumentFaults(name string, err error) (string, bool) {
	faults, ok := errors.AsType[*mcpjson.Faults](err)
	if !ok {
		return "", false
	}
	return "Invalid arguments for " + name + ":\n" + process.Redact(faults.Error()), true
}
