package mcpclient

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/internal/pausable"
	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// drainTimeout is how long an HTTP response may stay open once its request has
// an answer. Reading it to its end lets the connection be used again.
const drainTimeout = 100 * time.Millisecond

// An object is a JSON object on its way out. An mcpjson.Raw in it is valid JSON.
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
	parts    *resultParts // if not nil, set by each exchange

	relayed       relay.Request // nil unless package mcpproxy makes it for a caller
	subscription  *Subscription // that a subscriptions/listen feeds
	oneRound      bool          // its result can be neither an ask nor a task
	anyResultType bool          // an unknown resultType is the caller's to read
	isPoll        bool          // retry after any transient failure
	timeout       time.Duration // for each exchange, if not zero
}

// An exchange is one JSON-RPC request that awaits its answer.
type exchange struct {
	id           int64
	progress     progressQueue
	subscription *Subscription
	relayed      relay.Request

	done   chan struct{} // closed once result or err is set
	result mcpjson.Raw
	parts  resultParts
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

// roundTrip gets the answer to one round of a request, retrying where that is safe.
func (c *Client) roundTrip(ctx context.Context, r request) (result mcpjson.Raw, err error) {
	retryable := func(err error) bool { return mayResend(r.method, err) || r.isPoll && isTransient(err) }
	err = c.retry(ctx, retryable, func() (err error) {
		result, err = c.exchangeOnce(ctx, r)
		return err
	})
	return result, err
}

// errSilent is the cause of giving up after a request's own timeout.
var errSilent = fmt.Errorf("%w (ProbeTimeout)", context.DeadlineExceeded)

// exchangeOnce sends one JSON-RPC request and waits for its answer.
func (c *Client) exchangeOnce(ctx context.Context, r request) (mcpjson.Raw, error) {
	if r.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = pausable.WithTimeout(ctx, r.timeout, errSilent)
		defer cancel()
	}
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

	sent, abort := alreadySent, func() {}
	if c.lines == nil {
		sent, abort = c.sendAside(ctx, m)
	} else if err := c.lines.send(ctx, m); err != nil {
		if ctx.Err() != nil {
			err = c.abandonedError(ctx, r.method)
		}
		c.finish(x.id, nil, err)
	}

	for {
		select {
		case <-x.progress.waiting:
			x.progress.deliver(r.opts.Progress)
		case <-x.done:
			drain(sent, abort)
			if r.parts != nil {
				*r.parts = x.parts
			}
			if r.relayed != nil {
				r.relayed.Answered(x.result, x.parts.outline)
			}
			for x.progress.deliver(r.opts.Progress) {
				continue
			}
			return x.result, x.err
		case <-c.lifetime.Done():
			c.finish(x.id, nil, context.Cause(c.lifetime))
		case <-ctx.Done():
			c.depart(&r)
			if c.finish(x.id, nil, c.abandonedError(ctx, r.method)) {
				abort()
				c.cancel(ctx, m, sent)
			}
		}
	}
}

// sendAside sends a request on another goroutine, as an HTTP transport reads the
// response too. sent is closed when that has ended, which abort brings about.
func (c *Client) sendAside(ctx context.Context, m *outgoing) (sent <-chan struct{}, abort func()) {
	ctx, abort = context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer abort()
		// On HTTP+SSE the answer can overtake the POST's empty response, so drain ends that
		// POST. Cancelled just as its response comes, it would make net/http close a
		// connection that another request has already taken from the pool.
		if _, acknowledgesOnly := c.transport.(*httpSSE); !acknowledgesOnly {
			defer context.AfterFunc(c.lifetime, abort)()
		}
		if err := c.transport.send(ctx, m); err != nil && ctx.Err() == nil {
			c.finish(m.exchange.id, nil, err)
		}
	}()
	return ended, abort
}

// drain lets a send outlive its answered request, by at most drainTimeout.
func drain(sent <-chan struct{}, abort func()) {
	select {
	case <-sent:
	default:
		time.AfterFunc(drainTimeout, abort)
	}
}

// alreadySent stands for the end of a send that needed no goroutine.
var alreadySent = func() <-chan struct{} {
	sent := make(chan struct{})
	close(sent)
	return sent
}()

// An envelope is the JSON form of a notification or a response.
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
	m := &outgoing{method: e.Method, revision: c.revision(), body: body}
	retryable := func(err error) bool { return mayResend(e.Method, err) }
	return c.retry(ctx, retryable, func() error { return c.transport.send(ctx, m) })
}

// finish ends an exchange, and reports whether it was still open.
func (c *Client) finish(id int64, answer *incoming, err error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	x := c.pending[id]
	if x == nil {
		return false
	}
	delete(c.pending, id)
	if x.err = err; answer != nil {
		x.result, x.parts = answer.Result, answer.parts
	}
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
