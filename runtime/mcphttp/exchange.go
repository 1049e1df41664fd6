package mcphttp

import (
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/sse"
	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// smallBody is what net/http buffers whole: it gets a length by itself, and is
// written after the handler returns.
const smallBody = 2048

var jsonType = []string{"application/json"}

// An exchange is one HTTP request and its response. It is its call's Peer: the
// response becomes a stream only when something is sent ahead of the answer.
type exchange struct {
	core.Call
	h      *Handler
	w      http.ResponseWriter
	r      *http.Request
	share  share
	resume func() // ends a Wait
	// gathered is a gatheringConn's buffer, kept here so that idle connections have none.
	gathered []byte

	// silentSince is when the call began, until it is given a stream. The
	// handler's flight guards it while the call is in flight.
	silentSince time.Time
	opening     sync.WaitGroup // for breakSilence

	mu     sync.Mutex
	stream *sse.Writer
}

var exchanges = sync.Pool{New: func() any { return new(exchange) }}

func newExchange(h *Handler, w http.ResponseWriter, r *http.Request) *exchange {
	x := exchanges.Get().(*exchange)
	x.Reuse()
	x.h, x.w, x.r, x.share.of = h, w, r, h.capacity
	x.Peer, x.Meter, x.Header, x.Address, x.Remote = x, &x.share, r.Header, r.RemoteAddr, true
	return x
}

func (x *exchange) release() {
	if x.stream != nil {
		x.stream.Close()
	}
	// net/http writes the end of every response after the handler has returned.
	x.limitWriteTime()
	x.share.release()
	x.h, x.w, x.r, x.resume, x.stream = nil, nil, nil, nil, nil
	x.share.of, x.silentSince = nil, time.Time{}
	x.Reset()
	exchanges.Put(x)
}

func (x *exchange) openStream() *sse.Writer {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.stream == nil {
		x.stream = sse.NewWriter(x.w, x.h.opts.KeepAlive, x.h.opts.WriteTimeout)
	}
	return x.stream
}

var errNoStream = errors.New("this needs a stream, and the request's Accept header does not list " + sse.ContentType)

// Send implements core.Peer.
func (x *exchange) Send(message []byte) error {
	if !x.acceptsStream() {
		return errNoStream
	}
	return x.openStream().Message(message)
}

// Wait implements core.Peer.
func (x *exchange) Wait() (<-chan struct{}, error) {
	// A subscription ends when its access token expires. An ask keeps waiting:
	// the client's answer is a new request, with a new token.
	var expiry time.Time
	if x.Msg.Method == wire.Listen {
		expiry = x.expiry()
	}
	ctx, release, err := x.h.countStream(x.r, expiry)
	if err != nil {
		return nil, err
	}
	x.resume = release
	x.share.addCalls(-1)
	return ctx.Done(), nil
}

// Resume implements core.Peer.
func (x *exchange) Resume() {
	x.share.addCalls(+1)
	x.resume()
}

func (x *exchange) expiry() time.Time {
	if x.Caller == nil {
		return time.Time{}
	}
	return x.Caller.Expires
}

func (x *exchange) fail(status, code int, message string) {
	x.Refuse(code, message, nil)
	x.writeJSON(status)
}

// busy refuses a message that has not been acted on. The refusal has no id,
// which tells a client that sending it again is safe.
func (x *exchange) busy(status int, err error) {
	x.Msg.ID = nil
	x.fail(status, wire.CodeInternalError, err.Error())
}

func (x *exchange) unavailable(err error) {
	// A client that disconnects cuts the backend's operation short.
	if _, ok := errors.AsType[*store.UnavailableError](err); ok && x.r.Context().Err() == nil {
		x.h.server.LogUnavailable(err)
	}
	x.fail(http.StatusServiceUnavailable, wire.CodeInternalError, err.Error())
}

func (x *exchange) writeJSON(status int) {
	h := x.w.Header()
	h["Content-Type"] = jsonType
	if (status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests) && h.Get("Retry-After") == "" {
		h.Set("Retry-After", "1")
	}
	x.logIfRefused(status)
	if len(x.Out.B) > smallBody {
		h["Content-Length"] = []string{strconv.Itoa(len(x.Out.B))}
		x.limitWriteTime()
	}
	x.w.WriteHeader(status)
	if n := len(x.Out.B); smallBody < n && n <= gatherBytes {
		if conn, ok := x.r.Context().Value(connKey{}).(*gatheringConn); ok {
			conn.writeAtOnce(x.w, x.Out.B, &x.gathered)
			return
		}
	}
	_, _ = x.w.Write(x.Out.B) // fails only if the client has gone
}

func (x *exchange) limitWriteTime() { x.h.limitWriteTime(x.w) }

// limitWriteTime drops the client if it does not take the response in time.
func (h *Handler) limitWriteTime(w http.ResponseWriter) {
	// Deadlines are a safeguard that not every ResponseWriter offers.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(h.opts.WriteTimeout))
}
