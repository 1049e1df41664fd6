package mcp

import (
	"context"
	"errors"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func (in *instance) HeaderParams(name []byte) []wire.HeaderParam {
	if t := in.tools.getBytes(name); t != nil && !in.hides(&t.access) {
		return t.headers
	}
	return nil
}

func (r *run) callTool(ctx context.Context, req *Request) (Result, error) {
	t := r.tool
	if t == nil || t.Name != req.Name {
		t = r.server.tools.get(req.Name) // middleware chose another
	}
	if t == nil || r.server.hides(&t.access) {
		return nil, invalidParams("unknown tool " + wire.Quote(req.Name))
	}
	if t.Strict || r.server.opts.Strict {
		req.mode = mcpjson.Strict
	}
	if err := r.admit(&t.access, req); err != nil {
		return nil, err
	}
	if t.Task != TaskNever {
		return r.callTaskTool(ctx, t, req)
	}
	return r.runTool(ctx, t, req)
}

func (r *run) runTool(ctx context.Context, t *tool, req *Request) (Result, error) {
	result, err := r.converse(ctx, req, func() (Result, error) {
		if t.Timeout > 0 {
			return r.runTimed(ctx, t, req)
		}
		return t.handler(ctx, req)
	})
	if err == nil {
		return result, nil
	}
	if failure, ok := errors.AsType[*Error](err); ok && failure != nil {
		return nil, failure
	}
	if text, ok := argumentFaults(t.Name, err); ok {
		return toolError(text), nil
	}
	return toolError(err.Error()), nil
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
	return "Invalid arguments for " + name + ":\n" + faults.Error(), true
}

// runTimed answers on time even if the handler ignores its context. Such a
// handler goes on alone, with buffers of its own.
func (r *run) runTimed(parent context.Context, t *tool, req *Request) (*ToolResult, error) {
	if limit := r.server.opts.MaxCalls; t.overdue.Load() >= int64(limit) {
		return toolError(t.Name + " is overloaded: " + strconv.Itoa(limit) + " calls that timed out are still running (Options.MaxCalls)"), nil
	}
	ctx, cancel := context.WithTimeout(parent, t.Timeout)
	defer cancel()
	var (
		result *ToolResult
		err    error
		done   = make(chan struct{})
	)
	req = req.detach()
	go func() {
		defer close(done)
		defer r.rescue(&err)
		result, err = t.handler(ctx, req)
	}()
	select {
	case <-done:
		if err == nil || ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
		t.overdue.Add(1)
		go func() { <-done; t.overdue.Add(-1) }()
	}
	if parent.Err() != nil {
		return toolError(context.Cause(parent).Error()), nil
	}
	return toolError(t.Name + " timed out after " + t.Timeout.String()), nil
}
