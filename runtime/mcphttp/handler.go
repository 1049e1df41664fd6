// Package mcphttp serves an MCP server over HTTP: Streamable HTTP for clients
// of every revision on one endpoint, and the older HTTP+SSE transport.
//
// [Main] is a whole main function, [Serve] takes a listener, and [New] returns
// plain handlers that mount on any mux, under any prefix.
//
// Streams cannot be resumed with Last-Event-ID, which revision 2026-07-28
// removed: a client that loses one sends its request again.
package mcphttp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/ratelimit"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Handler is the Streamable HTTP endpoint of a server.
type Handler struct {
	opts     Options
	server   *core.Server
	sessions *session.Table
	flight   core.Flight
	capacity *capacity
	limiter  *ratelimit.Limiter // nil without Options.Rate
	streams  atomic.Int64

	watchingSilence atomic.Bool // the timer of checkSilence runs

	inboxes sync.Map // of this handler's HTTP+SSE connections, by address

	mu       sync.RWMutex // orders admitting a request against closing
	requests sync.WaitGroup
	open     context.Context // ends when shutdown begins
	close    context.CancelFunc
	grace    context.Context // ends when shutdown stops waiting for calls
	endGrace context.CancelFunc
	unwatch  func()
}

// New starts a server, if it has not started, and returns its endpoint. opts
// may be nil. It fails if either's options are wrong, or if a feature has
// scopes and there is no Auth.
func New(s *mcp.Server, opts *Options) (*Handler, error) {
	if opts == nil {
		opts = new(Options)
	}
	o, err := opts.withDefaults()
	if err != nil {
		return nil, err
	}
	endpoint, err := s.Start()
	if err != nil {
		return nil, err
	}
	server := (*core.Endpoint)(endpoint).Server()
	if name := server.Scoped(); name != "" && o.Auth == nil {
		return nil, fmt.Errorf("%q needs scopes, which nothing would check: set mcphttp.Options.Auth (see package mcpauth)", name)
	}
	h := &Handler{opts: o, server: server}
	h.sessions = &session.Table{Store: server.Store, Idle: o.SessionTimeout, Limit: o.MaxSessions, MaxBytes: o.MaxSessionBytes}
	h.capacity = newCapacity(&o, server.MaxMessageBytes)
	if o.Rate.Count > 0 {
		h.limiter = ratelimit.New(o.Rate.Count, o.Rate.Per)
	}
	h.open, h.close = context.WithCancel(context.Background())
	h.grace, h.endGrace = context.WithCancel(context.Background())
	h.unwatch = server.Hub.Observe(hub.Everyone, func(e hub.Event) {
		switch e.Kind {
		case hub.Cancelled:
			h.flight.Cancel(e.Session, mcpjson.Raw(e.Subject))
		case hub.SessionEnded:
			h.flight.CancelSession(e.Session)
		case hub.Gap:
			go h.sessions.CatchUp(server.Hub)
		}
	})
	return h, nil
}

// ServeHTTP serves Streamable HTTP, whatever the request's path.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.admit(w, r, func(x *exchange) {
		switch {
		case r.Method == http.MethodPost:
			x.post()
		case h.opts.Stateless:
			x.refuseStateless()
		case r.Method == http.MethodGet:
			x.inSession(x.watch)
		case r.Method == http.MethodDelete:
			x.inSession(x.endSession)
		default:
			x.wrongMethod("GET, POST, DELETE", "MCP does not use this HTTP method")
		}
	})
}

// admit makes the checks that every request must pass before it is served.
func (h *Handler) admit(w http.ResponseWriter, r *http.Request, serve func(*exchange)) {
	x := newExchange(h, w, r)
	defer x.release()
	if !x.guard() {
		return
	}
	if !h.enter() {
		w.Header().Set("Connection", "close")
		x.unavailable(core.ErrStopped)
		return
	}
	defer h.requests.Done()
	if x.authenticate() && x.withinRate() && x.readView() {
		serve(x)
	}
}

// enter counts a request that Shutdown must wait for, unless that has begun.
func (h *Handler) enter() bool {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if h.open.Err() != nil {
		return false
	}
	h.requests.Add(1)
	return true
}

// countStream counts a response that stays open. Its context ends with the request,
// at shutdown or, if not zero, at expiry.
func (h *Handler) countStream(r *http.Request, expiry time.Time) (ctx context.Context, release func(), err error) {
	if h.streams.Add(1) > int64(h.opts.MaxStreams) {
		h.streams.Add(-1)
		return nil, nil, errors.New("the server has reached its limit of " + strconv.Itoa(h.opts.MaxStreams) + " open streams (mcphttp.Options.MaxStreams)")
	}
	var cancel context.CancelFunc
	if expiry.IsZero() {
		ctx, cancel = context.WithCancel(r.Context())
	} else {
		ctx, cancel = context.WithDeadline(r.Context(), expiry)
	}
	stop := context.AfterFunc(h.open, cancel)
	return ctx, func() {
		stop()
		cancel()
		h.streams.Add(-1)
	}, nil
}

// Shutdown refuses new requests, ends open subscriptions, and waits for the
// calls and tasks under way. If ctx ends first, it cancels them and returns
// the context's error. Call it beside [http.Server.Shutdown], which would
// otherwise wait for the streams.
func (h *Handler) Shutdown(ctx context.Context) error {
	h.mu.Lock()
	h.close()
	h.mu.Unlock()
	defer h.unwatch()
	defer h.endGrace()

	drained := make(chan struct{})
	go func() {
		h.requests.Wait()
		close(drained)
	}()
	select {
	case <-drained:
	case <-ctx.Done():
		h.endGrace()
		h.flight.Stop()
	}
	h.server.DrainTasks(ctx)
	if !core.Settle(drained) {
		h.server.Log("some handlers did not return when they were cancelled")
	}
	return ctx.Err()
}

func (x *exchange) wrongMethod(allowed, message string) {
	x.w.Header().Set("Allow", allowed)
	x.fail(http.StatusMethodNotAllowed, wire.CodeInvalidRequest, message)
}
