package mcpclient

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Sender sends a request and returns its final result as the server wrote it,
// or one of the errors that the package comment lists. A tool that ran and
// failed is a result whose "isError" member is true.
type Sender func(ctx context.Context, req *Request) (mcpjson.Raw, error)

// An Interceptor wraps the sending of every request, those that the client makes
// for itself included, such as server/discover and initialize. Its Sender may
// change req and derive a new context before it calls next, replace the result,
// refuse by returning without calling next, or retry by calling next again. It
// must pass on req or a copy of it, and be safe for concurrent use.
//
// A request passes through once, and next returns its final outcome. Rounds of
// asks, and the client's own retries, happen inside next, and each carries the
// request's Meta and Header. If the server answers with a task, next returns
// the task's result or error.
//
// While next runs, the client may need further requests: a task's tasks/get,
// tasks/update and tasks/cancel, a tools/list to learn a tool's headers, or an
// initialize to replace an expired session. Each passes through the interceptors
// as a request of its own, with empty Meta and Header, and a context that has
// the values of the one given to next. So hold no lock around next.
//
// A subscriptions/listen stays in next until its subscription ends.
// Notifications, answers to the server's requests, and a session's GET and
// DELETE are not intercepted, so credentials belong in [Options.Header] or
// [Options.HTTPClient].
type Interceptor func(next Sender) Sender

// A Request is what an [Interceptor] sees of a request before it is sent.
type Request struct {
	// Method is the JSON-RPC method, such as "tools/call".
	Method string
	// Params is a JSON object. Its _meta goes in Meta.
	Params mcpjson.Raw
	// Meta is added to the request's _meta. It starts as a copy of
	// [CallOptions.Meta], and is not nil. The keys that the client sets itself,
	// such as the revision and the progress token, take precedence.
	Meta map[string]any
	// Header is added to the HTTP request, and replaces the same names in
	// [Options.Header]. It starts empty, and is not nil. The protocol's own
	// headers take precedence. Other transports ignore it.
	Header http.Header

	original request
}

// Name returns what Params names: the tool of tools/call, the prompt of
// prompts/get, the URI of resources/read, resources/subscribe and
// resources/unsubscribe, or the id of a task. Otherwise it returns "".
func (r *Request) Name() string {
	param := wire.NameParam(r.Method)
	if r.Method == wire.Subscribe || r.Method == wire.Unsubscribe {
		param = "uri"
	}
	if param == "" {
		return ""
	}
	name, _ := r.Params.Get(param).Text()
	return name
}

// Protocol returns the revision that the request is sent in, such as
// "2026-07-28". While connecting, that is the one that the client proposes.
func (r *Request) Protocol() string { return r.original.revision.String() }

// chain wraps last in the interceptors, the first outermost.
func chain(interceptors []Interceptor, last Sender) Sender {
	for _, wrap := range slices.Backward(interceptors) {
		last = wrap(last)
	}
	return last
}

// do is the way of every request: through the interceptors to its final outcome.
func (c *Client) do(ctx context.Context, r request) (mcpjson.Raw, error) {
	if r.revision == 0 {
		r.revision = c.revision()
	}
	if len(c.opts.Interceptors) == 0 {
		return c.perform(ctx, r)
	}
	params, err := encodeObject(r.params)
	if err != nil {
		return nil, fmt.Errorf("the parameters for %s: %w", r.method, err)
	}
	req := &Request{Method: r.method, Params: params, Meta: object{}, Header: http.Header{}, original: r}
	maps.Copy(req.Meta, r.opts.Meta)
	return c.intercepted(ctx, req)
}

// afterInterceptors is the Sender that the last interceptor calls.
func (c *Client) afterInterceptors(ctx context.Context, req *Request) (mcpjson.Raw, error) {
	r := req.original
	if r.revision == 0 { // an interceptor made the request itself
		r.revision = c.revision()
	}
	var err error
	if r.params, err = toObject(req.Params); err != nil {
		return nil, fmt.Errorf("the parameters for %s: %w", req.Method, err)
	}
	r.method, r.opts.Meta, r.header = req.Method, req.Meta, canonical(req.Header)
	return c.perform(ctx, r)
}
