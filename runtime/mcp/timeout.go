package mcp

import (
	"context"
	"strconv"
)

// executeTimed answers on time even if the handler ignores its context. Such a
// handler goes on alone, with buffers of its own.
func (r *run) executeTimed(parent context.Context, e *entry, req *Request) (Result, error) {
	if limit := r.server.opts.MaxCalls; e.overdue.Load() >= int64(limit) {
		text := e.Name + " is overloaded: " + strconv.Itoa(limit) + " calls that timed out are still running (Options.MaxCalls)"
		return nil, &stopError{outcome: OutcomeRefused, text: text}
	}
	ctx, cancel := context.WithTimeout(parent, e.Tool.Timeout)
	defer cancel()
	var (
		result *ToolResult
		err    error
		done   = make(chan struct{})
	)
	req = req.detach()
	go func() {
		defer close(done)
		r.protect(&err, func() { result, err = e.handleTool(ctx, req) })
	}()
	select {
	case <-done:
		if err == nil || ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
		e.overdue.Add(1)
		go func() {
			<-done
			e.overdue.Add(-1)
		}()
	}
	if parent.Err() != nil {
		return nil, stopFor(interrupted(parent), context.Cause(parent))
	}
	return nil, &stopError{OutcomeTimedOut, e.Name + " timed out after " + e.Tool.Timeout.String(), context.DeadlineExceeded}
}
