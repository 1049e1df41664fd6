package mcp

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
)

// A Result is the answer to a request. Middleware may read, change, keep and
// replace a [*ToolResult], [*ResourceResult], [*PromptResult], [*ToolList],
// [*ResourceList], [*PromptList] or [RawResult]. Any other is opaque, and good
// only for its own request.
type Result interface {
	write(r *run, e encoder)
}

// A Handler serves any request.
type Handler func(ctx context.Context, req *Request) (Result, error)

// Middleware wraps the serving of every request, whatever its transport. It
// may change the request before it calls next, replace the result, or fail
// the request with an error; it must not return while next is running. Scopes
// and filters are checked inside next. A tool's failure reaches it as a
// [*ToolResult] with IsError set. A call that starts a task passes through once,
// and yields the task's handle. To see how each run of a handler really ended,
// use a [Hook].
type Middleware func(next Handler) Handler

// Use adds middleware, calling each once. What is added first is outermost.
func (s *Server) Use(middleware ...Middleware) {
	for _, wrap := range middleware {
		inner := new(atomic.Pointer[Handler])
		inner.Store(new(Handler(dispatchToKeep)))
		handler := wrap(func(ctx context.Context, req *Request) (Result, error) { return (*inner.Load())(ctx, req) })

		s.mu.Lock()
		cmp.Or(s.innermost, &s.handler).Store(&handler)
		s.innermost = inner
		s.mu.Unlock()
	}
}

// dispatchToKeep is dispatch for middleware: a panic is an error, and the result
// has a public type and shares no reused buffer.
func dispatchToKeep(ctx context.Context, req *Request) (result Result, err error) {
	if req.run == nil {
		return nil, internalError("middleware must pass on the request that it was given, or a copy")
	}
	req.run.protect(&err, func() { result, err = dispatch(ctx, req) })
	if _, crashed := err.(*panicError); crashed { //nolint:errorlint // looking inside a handler's error can panic
		return nil, errPanic
	}
	switch result := result.(type) {
	case *ToolResult:
		return result.keep(), err
	case *listing:
		return result.public(), err
	}
	return result, err
}

// keep returns a copy whose JSON is not in the request's encoder.
func (t *ToolResult) keep() *ToolResult {
	kept := *cmp.Or(t, &ToolResult{})
	kept.Structured, kept.Value = slices.Clone(kept.Structured), slices.Clone(kept.Value)
	return &kept
}
