package mcp

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A run is the serving of one request, and its handlers' context.
type run struct {
	context.Context
	server *instance
	from   core.Origin
	req    Request
	tool   *tool // looked up with the request's name
	rev    wire.Revision

	// mu guards what a handler's own goroutines can reach, even after it has
	// returned. The serving goroutine reads call without it.
	mu    sync.Mutex
	call  *core.Call // nil once the request is answered
	extra *extra
}

type runKey struct{}

func (r *run) Value(key any) any {
	if key == (runKey{}) {
		return r
	}
	return r.Context.Value(key)
}

// runFrom returns nil for a context that no server made.
func runFrom(ctx context.Context) *run {
	r, _ := ctx.Value(runKey{}).(*run)
	return r
}

// while calls f with the lock held, unless the request is over or there is none.
func (r *run) while(f func(*core.Call)) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.call != nil {
		f(r.call)
	}
}

// read returns a copy of a part of the message.
func (r *run) read(part func(*core.Call) mcpjson.Raw) (value mcpjson.Raw) {
	r.while(func(c *core.Call) { value = slices.Clone(part(c)) })
	return value
}

// end cuts the context off from the call, whose buffers will be reused.
func (r *run) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.call = nil
}

// answer is where every request enters.
func (in *instance) Answer(c *core.Call) {
	r := &run{Context: c.Ctx, server: in, from: c.Origin, call: c}
	r.req = Request{Method: c.Msg.Method, Arguments: c.Msg.Arguments, run: r, codec: c}
	returned := false
	defer func() {
		if !returned {
			c.Refuse(errPanic.Code, errPanic.Message, nil)
			r.end()
		}
	}()
	result, err := r.serve()
	returned = true
	if err == nil {
		c.Out.Envelope(c.Msg.ID)
		err = r.writeResult(&c.Out, "result", result)
		c.Out.End()
	}
	if err != nil {
		failure := r.protocolError(err)
		c.Refuse(failure.Code, failure.Message, failure.Data)
	}
	r.end()
}

func (r *run) serve() (result Result, err error) {
	defer r.rescue(&err)
	if err := r.identify(); err != nil {
		return nil, err
	}
	if wire.Absent(r.req.Arguments) {
		r.req.Arguments = mcpjson.Raw("{}")
	}
	if r.req.Method == wire.CallTool {
		r.tool = r.server.tools.getBytes(wire.Unquote(r.call.Msg.Name))
	}
	if r.tool != nil {
		r.req.Name = r.tool.Name
	} else {
		r.req.Name = wire.Text(r.call.Msg.Subject())
	}
	if r.call.Mismatch != "" {
		return nil, &Error{Code: CodeHeaderMismatch, Message: r.call.Mismatch}
	}
	if handler := r.server.handler.Load(); handler != nil {
		return (*handler)(r, &r.req)
	}
	return dispatch(r, &r.req)
}

var errPanic = internalError("internal error")

// rescue turns a panic into an error that tells the client nothing.
func (r *run) rescue(err *error) {
	if value := recover(); value != nil {
		r.server.Log(fmt.Sprintf("panic in %s %s: %v\n%s", wire.Quote(r.req.Method), wire.Quote(r.req.Name), value, debug.Stack()))
		*err = errPanic
	}
}

func (r *run) writeResult(b *wire.Builder, key string, result Result) (err error) {
	defer r.rescue(&err)
	if result == nil {
		result = reply{}
	}
	b.Object(key)
	result.write(r, encoder{b, r.rev})
	b.End()
	if b.Err != nil {
		return errors.New("the result cannot be sent: " + b.Err.Error())
	}
	return nil
}

// protocolError returns an error as the client gets it. Even looking at one can
// panic, when a handler has returned a nil pointer by mistake.
func (r *run) protocolError(err error) (failure *Error) {
	var panicked error
	defer func() {
		if panicked != nil {
			failure = errPanic
		}
	}()
	defer r.rescue(&panicked)
	if failure, ok := errors.AsType[*Error](err); ok && failure != nil {
		return failure
	}
	if _, ok := errors.AsType[*store.UnavailableError](err); ok {
		r.call.Unavailable = err
	}
	return internalError(err.Error())
}
