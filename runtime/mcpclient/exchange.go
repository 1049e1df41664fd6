package mcpclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const progressQueue = 1024

// An object is a JSON object on its way out.
type object = map[string]any

// An outgoing is a message for the server.
type outgoing struct {
	method   string // empty in a response
	params   object
	revision wire.Revision
	header   http.Header // the request's own
	body     []byte      // ends in a newline
	exchange *exchange   // nil unless it is a request
}

// A request is a method call, which may take several exchanges.
type request struct {
	method   string
	params   object
	revision wire.Revision // default: the connection's
	header   http.Header   // from interceptors and mirrored arguments
	opts     CallOptions

	subscription  *Subscription // that a subscriptions/listen feeds
	oneRound      bool          // its result can be neither an ask nor a task
	anyResultType bool          // an unknown resultType is the caller's to read
}

// An exchange is one JSON-RPC request that awaits its answer.
type exchange struct {
	id           int64
	progress     chan Progress // nil if none was asked for
	subscription *Subscription

	done   chan struct{} // closed once result or err is set
	result mcpjson.Raw
	err    error
}

// encode returns v as one line of JSON.
func encode(v any) ([]byte, error) {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	err := e.Encode(v)
	return b.Bytes(), err
}

// roundTrip sends one JSON-RPC request and waits for its answer.
func (c *Client) roundTrip(ctx context.Context, r request) (mcpjson.Raw, error) {
	if err := context.Cause(c.lifetime); err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, c.abandonedError(ctx, r.method)
	}
	m, err := c.compose(r)
	if err != nil {
		return nil, err
	}
	x := m.exchange
	c.mu.Lock()
	c.pending[x.id] = x
	c.mu.Unlock()

	// The send outlives an answered request, so that an HTTP connection is read
	// to its end and used again.
	sendCtx, abort := context.WithCancel(context.WithoutCancel(ctx))
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		defer abort()
		defer context.AfterFunc(c.lifetime, abort)()
		if err := c.transport.send(sendCtx, m); err != nil && sendCtx.Err() == nil {
			c.finish(x.id, nil, err)
		}
	}()

	for {
		select {
		case p := <-x.progress:
			r.opts.Progress(p)
		case <-x.done:
			for {
				select {
				case p := <-x.progress:
					r.opts.Progress(p)
				default:
					return x.result, x.err
				}
			}
		case <-c.lifetime.Done():
			c.finish(x.id, nil, context.Cause(c.lifetime))
		case <-ctx.Done():
			if c.finish(x.id, nil, c.abandonedError(ctx, r.method)) {
				abort()
				c.cancel(ctx, m, sent)
			}
		}
	}
}

// compose turns a request into a message with a new id.
func (c *Client) compose(r request) (*outgoing, error) {
	x := &exchange{id: c.lastID.Add(1), subscription: r.subscription, done: make(chan struct{})}
	m := &outgoing{method: r.method, params: object{}, revision: r.revision, header: r.header, exchange: x}
	meta := object{}
	maps.Copy(meta, r.opts.Meta)
	if r.opts.Progress != nil {
		x.progress = make(chan Progress, progressQueue)
		meta[wire.MetaProgressToken] = x.id
	}
	if m.revision.Modern() {
		meta[wire.MetaVersion] = m.revision.String()
		meta[wire.MetaClientInfo] = c.identity()
		meta[wire.MetaCapabilities] = c.capabilities(m.revision)
		if c.opts.Log != nil {
			meta[wire.MetaLogLevel] = c.opts.LogLevel
		}
	}
	maps.Copy(m.params, r.params)
	if len(meta) > 0 {
		m.params["_meta"] = meta
	}
	var err error
	m.body, err = encode(envelope{Version: "2.0", ID: x.id, Method: r.method, Params: m.params})
	return m, err
}

// An envelope is the JSON form of an outgoing message. The id comes early, so
// that a server can name it when it refuses a message for its size.
type envelope struct {
	Version string     `json:"jsonrpc"`
	ID      any        `json:"id,omitempty"`
	Method  string     `json:"method,omitempty"`
	Params  object     `json:"params,omitzero"`
	Result  any        `json:"result,omitempty"`
	Error   *mcp.Error `json:"error,omitempty"`
}

// post sends a notification or a response.
func (c *Client) post(ctx context.Context, e envelope) error {
	e.Version = "2.0"
	body, err := encode(e)
	if err != nil {
		return err
	}
	return c.transport.send(ctx, &outgoing{method: e.Method, revision: c.revision(), body: body})
}

// finish ends an exchange, and reports whether it was still open.
func (c *Client) finish(id int64, result mcpjson.Raw, err error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	x := c.pending[id]
	if x == nil {
		return false
	}
	delete(c.pending, id)
	x.result, x.err = result, err
	close(x.done)
	return true
}

func (x *exchange) finished() bool {
	select {
	case <-x.done:
		return true
	default:
		return false
	}
}

// cancel tells the server that nobody waits for a request any more.
func (c *Client) cancel(ctx context.Context, m *outgoing, sent <-chan struct{}) {
	if m.method == wire.Initialize || m.method == wire.Discover {
		return // there is no session yet to cancel them in
	}
	if _, ok := c.transport.(*streamable); ok && m.revision.Modern() {
		return // dropping the response said so
	}
	c.inBackground(ctx, func(ctx context.Context) {
		select {
		case <-sent:
			_ = c.post(ctx, envelope{Method: wire.Cancelled, Params: object{"requestId": m.exchange.id}})
		case <-ctx.Done():
		}
	})
}

// contextError returns an error that wraps both an ended context's error and its cause.
func contextError(ctx context.Context) error {
	err, cause := ctx.Err(), context.Cause(ctx)
	if errors.Is(cause, err) {
		return cause
	}
	return fmt.Errorf("%w (%w)", cause, err)
}

// abandonedError is the error of a request whose context has ended.
func (c *Client) abandonedError(ctx context.Context, method string) error {
	err := contextError(ctx)
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	var detail string
	if p, ok := c.transport.(*process); ok {
		detail = "; its process was still running" + stderrSuffix(p.stderr.String())
	}
	return fmt.Errorf("the server did not answer %s: %w%s", method, err, detail)
}

// pause waits for d, unless ctx or the connection ends first.
func (c *Client) pause(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return contextError(ctx)
	case <-c.lifetime.Done():
		return context.Cause(c.lifetime)
	}
}
