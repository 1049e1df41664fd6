package mcpproxy

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxQueuedLogBytes limits the log messages that wait for one slow caller.
const maxQueuedLogBytes = 1 << 20

// A call is a caller's request on its way through the upstream.
type call struct {
	proxy    *Proxy
	run      relay.Run
	caller   relay.Caller
	revision wire.Revision // the upstream's
	held     *held         // nil unless it can outlast the handler's run

	mu sync.Mutex
	// front is the context of the handler's latest run, through which the caller is told.
	front    context.Context
	logs     []mcpjson.Raw
	logBytes int
	logging  chan struct{} // closed when logs have been sent; nil if none are under way
}

func (p *Proxy) newCall(ctx context.Context) *call {
	run := ctx.Value(relay.RunKey{}).(relay.Run)
	c := &call{proxy: p, run: run, caller: run.Caller(), front: ctx}
	if p.opts.Roots != nil {
		c.caller.Capabilities = with(c.caller.Capabilities, "roots", mcpjson.Raw("{}"))
	}
	return c
}

// forward brings a request to its result, or to the point where the handler must return
// the error to ask the caller or to start a task. It then goes on from there.
func (c *call) forward(ctx context.Context, method string, params mcpjson.Raw) (*relay.Result, error) {
	p := c.proxy
	memo, answers := c.run.Resume()
	if id := memo.Get("held"); id != nil {
		return c.resume(ctx, wire.Text(id), answers)
	}
	l, err := p.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer p.release(l)
	switch c.revision = l.revision; {
	case l.revision.Modern():
		return c.rounds(ctx, l, method, params, memo, answers)
	case memo != nil:
		return nil, errNotWaiting
	case c.caller.Asks:
		return c.await(ctx, c.hold(ctx, l, func(ctx context.Context) (*relay.Result, error) { return c.send(ctx, l, method, params) }))
	}
	return c.send(ctx, l, method, params)
}

// A sending is one request of a call. It is the relay.Request, and the context that gives
// that to the client.
type sending struct {
	context.Context
	*call
	result  mcpjson.Raw
	outline relay.Outline
}

var _ relay.Request = (*sending)(nil)

func (s *sending) Value(key any) any {
	if key == (relay.RequestKey{}) {
		return s
	}
	return s.Context.Value(key)
}

// Answered implements relay.Request.
func (s *sending) Answered(result mcpjson.Raw, outline relay.Outline) {
	s.result, s.outline = result, outline
}

// parse cuts up the final result. That is not the one that came if a task gave it, or an
// interceptor replaced it.
func (s *sending) parse(raw mcpjson.Raw) (*relay.Result, error) {
	if len(raw) == 0 || len(raw) != len(s.result) || &raw[0] != &s.result[0] {
		return relay.ParseResult(raw, relay.Outline{})
	}
	return relay.ParseResult(raw, s.outline)
}

// send makes one request. Its error is fit for the caller.
func (c *call) send(ctx context.Context, l *link, method string, params mcpjson.Raw) (*relay.Result, error) {
	opts := mcpclient.CallOptions{Meta: c.caller.Meta}
	if c.caller.Progress {
		opts.Progress = func(p mcpclient.Progress) { mcp.Progress(c.frontContext(), p.Done, p.Total, p.Message) }
	}
	s := &sending{Context: ctx, call: c}
	raw, err := l.client.Do(s, method, params, &opts)
	c.flushLogs(ctx)
	if err != nil {
		return nil, c.explain(ctx, l, err)
	}
	result, err := s.parse(raw)
	if err != nil {
		return nil, c.proxy.malformed(err)
	}
	return result, nil
}

// explain returns the upstream's own refusal of a request as it is. Any other failure is
// about the connection, and so for the operator.
func (c *call) explain(ctx context.Context, l *link, err error) error {
	p := c.proxy
	if ctx.Err() != nil {
		return ctx.Err()
	}
	status := 0
	if e, ok := errors.AsType[*mcpclient.HTTPError](err); ok {
		status = e.StatusCode
	}
	refusal, ok := errors.AsType[*mcp.Error](err)
	if ok && refusal.Code != mcp.CodeHeaderMismatch && refusal.Code != mcp.CodeUnsupportedVersion &&
		status != http.StatusUnauthorized && status != http.StatusForbidden {
		return c.passOn(*refusal)
	}
	l.doubt()
	if _, exited := errors.AsType[*mcpclient.ExitError](err); !exited && !errors.Is(err, mcpclient.ErrClosed) {
		p.warn("a request failed: %w", err) // an exit is reported once, as the lost connection
	}
	if status/100 == 4 {
		return mcp.Public(errors.New(p.subject() + " refused the gateway's request: " + http.StatusText(status)))
	}
	return mcp.Public(errors.New(p.subject() + " did not answer, and may have done part of the work"))
}

// passOn returns an upstream's error as the server's own. Under MaskErrors that is only
// for the codes that tell the caller what to change; the others stay received, and so masked.
func (c *call) passOn(e mcp.Error) error {
	switch e.Code {
	case mcp.CodeInvalidParams, mcp.CodeMethodNotFound, mcp.CodeResourceNotFound, mcp.CodeMissingCapability, wire.CodeURLRequired:
		e.Received = false
	default:
		e.Received = c.caller.Masked
	}
	return &e
}

func (c *call) frontContext() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.front
}

// Declared implements relay.Request.
func (c *call) Declared() (mcpjson.Raw, string) { return c.caller.Capabilities, c.caller.LogLevel }

// Party implements relay.Request.
func (c *call) Party() string { return c.run.Party() }

// Log implements relay.Request. Sending could wait for the caller, and so hold up the
// connection for all others.
func (c *call) Log(params mcpjson.Raw) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.caller.LogLevel == "" || c.logBytes > maxQueuedLogBytes {
		return
	}
	c.logs, c.logBytes = append(c.logs, slices.Clone(params)), c.logBytes+len(params)
	if c.logging == nil {
		c.logging = make(chan struct{})
		go c.sendLogs()
	}
}

func (c *call) sendLogs() {
	for {
		c.mu.Lock()
		logs, front := c.logs, c.front
		if c.logs, c.logBytes = nil, 0; len(logs) == 0 {
			close(c.logging)
			c.logging = nil
			c.mu.Unlock()
			return
		}
		c.mu.Unlock()
		for _, entry := range logs {
			if data := entry.Get("data"); data != nil {
				mcp.LogData(front, mcp.LogLevel(wire.Text(entry.Get("level"))), wire.Text(entry.Get("logger")), data)
			}
		}
	}
}

// flushLogs waits for the logs so far, since none can follow an answer.
func (c *call) flushLogs(ctx context.Context) {
	c.mu.Lock()
	logging := c.logging
	c.mu.Unlock()
	if logging != nil {
		select {
		case <-logging:
		case <-ctx.Done():
		}
	}
}
