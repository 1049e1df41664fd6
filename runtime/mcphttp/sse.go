package mcphttp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/sse"
	"github.com/mcpgen/mcpgen/runtime/internal/stream"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

const sessionParameter = "sessionId"

// SSE returns the handler of the HTTP+SSE transport of revision 2024-11-05. It
// takes both the client's GET and its POSTs, on whatever path it is mounted.
func (h *Handler) SSE() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.admit(w, r, func(x *exchange) {
			switch id := r.URL.Query().Get(sessionParameter); {
			case r.Method == http.MethodGet:
				x.holdStream(x.serveSSE)
			case r.Method == http.MethodPost && id != "":
				x.postSSE(id)
			default:
				x.wrongMethod("GET", "this is an HTTP+SSE endpoint: GET it, and post to the address that it sends")
			}
		})
	})
}

// sseBinding makes a session's id useless to any other caller.
func (x *exchange) sseBinding() []byte { return []byte("sse" + x.Caller.Owner()) }

// serveSSE runs a connection here. Its id is the sealed address of its inbox,
// so any replica can check a post and pass it on.
func (x *exchange) serveSSE(held context.Context) {
	server := x.h.server
	in := newInbox(x.h, held.Done())
	in.address, in.view = x.Address, x.View
	defer in.close()
	address := server.Hub.NewAddress()
	defer server.Hub.Open(address, in.acceptLetter)()
	x.h.inboxes.Store(address, in)
	defer x.h.inboxes.Delete(address)

	// A relative address holds under any prefix and behind any proxy.
	query := x.r.URL.Query()
	query.Set(sessionParameter, server.Key.Seal([]byte(address), x.sseBinding(), time.Now().AddDate(10, 0, 0)))
	if _, err := io.WriteString(x.openStream(), "event: endpoint\ndata: ?"+query.Encode()+sse.Suffix); err != nil {
		return
	}

	// Shutdown only ends the input, so that calls drain. With the client gone,
	// or the time for draining over, they are cancelled at once.
	ctx, cancel := context.WithCancel(x.r.Context())
	defer cancel()
	defer context.AfterFunc(x.h.grace, cancel)()
	// The error can only be the client's going away.
	_ = stream.Serve(ctx, stream.Config{
		Server: server, Source: in, SourceLimitsRequests: true, Writer: x.stream, Prefix: sse.Prefix, Suffix: sse.Suffix,
	})
}

// postSSE passes a message to its connection, here or on another replica.
func (x *exchange) postSSE(id string) {
	server := x.h.server
	address, err := server.Key.Open(id, x.sseBinding())
	if err != nil {
		x.streamNotFound(session.ErrNotFound)
		return
	}
	if !x.readMessage() {
		return
	}
	if in, ok := x.h.inboxes.Load(string(address)); ok {
		x.postLocally(in.(*inbox))
		return
	}
	switch accepted, err := server.Hub.Send(x.r.Context(), string(address), packLetter(server, &x.Call)); {
	case err != nil && !errors.Is(err, hub.ErrUnheard):
		x.unavailable(err)
	case !accepted:
		x.streamNotFound(errStreamClosed)
	default:
		x.w.WriteHeader(http.StatusAccepted)
	}
}

func (x *exchange) postLocally(in *inbox) {
	p := &post{share: x.share, message: bytes.Clone(x.In), header: x.Header, caller: x.Caller, request: !isUrgent(&x.Msg)}
	switch err := in.add(p); {
	case err == nil:
		x.share = share{of: x.h.capacity} // it is the post's now
		x.w.WriteHeader(http.StatusAccepted)
	case errors.Is(err, errStreamClosed):
		x.streamNotFound(err)
	default:
		x.busy(http.StatusTooManyRequests, err)
	}
}

func (x *exchange) streamNotFound(err error) {
	message := err.Error()
	if x.h.opts.Stateless {
		message += ". HTTP+SSE works only if every post reaches the replica that holds the stream, as " + core.Stateless
	}
	x.fail(http.StatusNotFound, wire.CodeInvalidRequest, message)
}
