package mcp

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/ask"
	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/relay"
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
	entry  *entry // the feature that the request names, once it is found
	rev    wire.Revision
	// personal says that another sender might get another answer.
	personal bool
	// inProcess says that the request came from a method such as Server.CallTool.
	inProcess bool

	// mu guards what a handler's own goroutines can reach, even after it has
	// returned. The serving goroutine reads call without it.
	mu    sync.Mutex
	call  *core.Call // nil once the request is answered
	state *runState
}

// A runState is the part of a run that a plain call never needs.
type runState struct {
	progress   float64
	progressed bool

	decodedBytes int64 // its part of the server's

	dialogue ask.Dialogue
	repeat   bool   // the handler has run before
	callID   string // the same in all of a call's sealed states, where it has hooks
	round    string // for core.Run, until the next run has passed the hooks

	task           taskRunner
	taskID         string
	mayStart       bool // StartTask would make the call a task
	startRequested bool // and the handler has called it

	verbatim Result // an upstream's result, to send in place of the handler's
}

// A taskRunner is a *task.Runner.
type taskRunner interface {
	SetStatus(message string)
	Ask(ctx context.Context, questions map[string]mcpjson.Raw) (answers map[string]mcpjson.Raw, err error)
}

type (
	runKey    struct{}
	serverKey struct{}
)

func (r *run) Value(key any) any {
	switch key {
	case runKey{}:
		return r
	case relay.RunKey{}:
		return (*relayedRun)(r)
	case serverKey{}:
		return r.server.Server
	case core.RunKey{}:
		run := core.Run{Server: r.server.core, From: &r.from}
		r.withState(func(s *runState) { run.Round = s.round })
		return run
	}
	return r.Context.Value(key)
}

// runFrom returns nil for a context that no server made.
func runFrom(ctx context.Context) *run {
	r, _ := ctx.Value(runKey{}).(*run)
	return r
}

// withCall calls f with the lock held, unless the request is over or there is none.
func (r *run) withCall(f func(*core.Call)) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.call != nil {
		f(r.call)
	}
}

// withState is withCall for the run's state.
func (r *run) withState(f func(*runState)) {
	r.withCall(func(*core.Call) { f(r.stateLocked()) })
}

func (r *run) stateLocked() *runState {
	if r.state == nil {
		r.state = new(runState)
	}
	return r.state
}

// copyOf returns a copy of a part of the message.
func (r *run) copyOf(part func(*core.Call) mcpjson.Raw) (value mcpjson.Raw) {
	r.withCall(func(c *core.Call) { value = slices.Clone(part(c)) })
	return value
}

// end cuts the context off from the call, whose buffers will be reused.
func (r *run) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.call = nil
	r.releaseDecoded()
}

func (in *instance) newRun(ctx context.Context, c *core.Call) *run {
	// Field by field: literals would be built on the stack and then copied.
	r := new(run)
	r.Context, r.server, r.from, r.call = ctx, in, c.Origin, c
	r.req.Method, r.req.Arguments, r.req.run, r.req.codec = c.Msg.Method, c.Msg.Arguments, r, c
	return r
}

// Answer implements core.Protocol. It is where every request enters.
func (in *instance) Answer(c *core.Call) {
	var (
		r      = in.newRun(c.Ctx, c)
		result Result
		err    error
	)
	defer func() { r.respond(result, err) }()
	r.protect(&err, func() { result, err = r.serve() })
}

func (r *run) serve() (Result, error) {
	if err := r.identify(); err != nil {
		return nil, err
	}
	if wire.Absent(r.req.Arguments) {
		r.req.Arguments = mcpjson.Raw("{}")
	}
	if r.req.Method == wire.CallTool {
		r.entry = r.server.catalog.FindBytes(catalog.Tools, wire.Unquote(r.call.Msg.Name))
	}
	if r.entry != nil {
		r.req.Name = r.entry.Name
	} else {
		r.req.Name = wire.Text(r.call.Msg.Subject())
	}
	// A hidden tool must take the same path as one that does not exist.
	if r.call.Mismatch != "" && !r.mayBeHidden() {
		return nil, r.mismatch()
	}
	if handler := r.server.handler.Load(); handler != nil {
		return (*handler)(r, &r.req)
	}
	return dispatch(r, &r.req)
}

func (r *run) respond(result Result, err error) {
	c := r.call
	if err == nil {
		c.Out.Envelope(c.Msg.ID)
		err = r.writeResult(&c.Out, "result", result)
		c.Out.Append("}")
	}
	if err != nil {
		failure := r.protocolError(err)
		c.Refuse(failure.Code, failure.Message, failure.Data)
	}
	r.end()
	if c.Overloaded != nil && err == nil {
		if t, _ := result.(*ToolResult); t == nil || !t.IsError {
			c.Overloaded = nil // the work is done, and a refusal would have it sent again
		}
	}
}

func (r *run) writeResult(b *wire.Builder, key string, result Result) (err error) {
	if result == nil {
		result = reply{}
	}
	b.Object(key)
	r.protect(&err, func() { result.write(r, encoder{b, r.rev}) })
	b.Append("}")
	if err == nil && b.Err != nil {
		return errors.New("the result cannot be sent: " + b.Err.Error())
	}
	return err
}

// protocolError returns an error as the client gets it. Even looking at one can
// panic, when a handler has returned a nil pointer by mistake.
func (r *run) protocolError(err error) *Error {
	failure := errPanic
	r.protect(new(error), func() {
		switch own := ownError(err); {
		case own == nil:
			if _, ok := errors.AsType[*store.UnavailableError](err); ok {
				r.call.Unavailable = err
			}
			failure = internalError(process.Redact(err.Error()))
		case own.Code == CodeResourceNotFound && !r.rev.Has(wire.NotFoundCode):
			failure = own.redacted(CodeInvalidParams)
		default:
			failure = own.redacted(own.Code)
		}
	})
	return failure
}
