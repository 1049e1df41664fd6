package mcphttp

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// post serves one message of Streamable HTTP, in the era that it is written in.
func (x *exchange) post() {
	if !x.readBody() {
		return
	}
	x.h.server.Parse(&x.Call)
	m := &x.Msg
	switch modern := wire.ParseRevision(x.header(wire.HeaderVersion)).Modern(); {
	case x.Fault != nil:
		x.fail(http.StatusBadRequest, x.Fault.Code, x.Fault.Message)
	case m.Stateless() && m.Complete() && m.IsRequest():
		if problem := x.checkMirrors(); problem != "" {
			x.fail(http.StatusBadRequest, wire.CodeHeaderMismatch, problem)
			return
		}
		x.Mismatch = x.checkMirroredArguments()
		x.process(x.r.Context())
		x.respond()
	case m.Method == wire.Initialize && m.IsRequest() && !m.Stateless():
		x.initialize()
	case m.Stateless() || modern:
		// A notification, or a request that the server refuses for its _meta.
		x.process(x.r.Context())
		x.respond()
	case x.header(wire.HeaderSession) == "":
		x.fail(http.StatusBadRequest, wire.CodeInvalidParams, "send the "+wire.HeaderSession+" header that initialize returned, or "+wire.NeedMeta)
	default:
		x.inSession(x.postInSession)
	}
}

// readBody reads the request's body into In, and reports whether to go on.
func (x *exchange) readBody() bool {
	// A page can post any other type without a CORS preflight.
	if mediaType, _, _ := strings.Cut(x.header("Content-Type"), ";"); !strings.EqualFold(strings.TrimSpace(mediaType), jsonType[0]) {
		x.fail(http.StatusUnsupportedMediaType, wire.CodeInvalidRequest, "the Content-Type must be "+jsonType[0])
		return false
	}
	limit := x.h.server.MaxMessageBytes
	for x.r.ContentLength <= int64(limit) && len(x.In) <= limit {
		if len(x.In) == cap(x.In) {
			// The buffer follows the bytes that arrive, not those promised.
			x.In = slices.Grow(x.In, min(max(len(x.In), 4<<10), limit+1-len(x.In)))
		}
		n, err := x.r.Body.Read(x.In[len(x.In):cap(x.In)])
		if x.In = x.In[:len(x.In)+n]; err == nil || len(x.In) > limit {
			continue
		}
		if !errors.Is(err, io.EOF) {
			x.fail(http.StatusBadRequest, wire.CodeParseError, "cannot read the request's body: "+err.Error())
			return false
		}
		return true
	}
	fault := x.h.server.TooLarge()
	x.w.Header().Set("Connection", "close")
	x.fail(http.StatusRequestEntityTooLarge, fault.Code, fault.Message)
	return false
}

func (x *exchange) process(ctx context.Context) {
	x.h.flight.Begin(ctx, &x.Call)
	defer x.h.flight.End(&x.Call)
	x.h.server.Process(&x.Call)
}

func (x *exchange) initialize() {
	x.Session = session.New()
	// The session's id is a header, so nothing may start the response early.
	x.Peer = nil
	if x.process(x.r.Context()); x.Code == 0 {
		if err := x.h.sessions.Save(x.r.Context(), x.Session, x.Caller.Owner()); err != nil {
			x.unavailable(err)
			return
		}
		x.w.Header().Set(wire.HeaderSession, x.Session.ID)
	}
	x.respond()
}

// postInSession serves a message that a dropped connection does not cancel. A
// call that goes on without its client counts as a stream, and is given as long
// as an unused session lasts.
func (x *exchange) postInSession() {
	ctx, cancel := context.WithCancel(context.WithoutCancel(x.r.Context()))
	defer cancel()
	h := x.h
	defer context.AfterFunc(x.r.Context(), func() {
		defer cancel()
		defer h.streams.Add(-1)
		if h.streams.Add(1) <= int64(h.opts.MaxStreams) {
			select {
			case <-time.After(h.opts.SessionTimeout):
			case <-ctx.Done():
			}
		}
	})()
	x.process(ctx)
	x.respond()
}

func (x *exchange) respond() {
	switch answered := len(x.Out.B) > 0; {
	case x.stream != nil:
		if answered {
			_ = x.stream.Message(x.Out.B) // fails only if the client has gone
		}
	case answered:
		if x.MissingScopes != nil && x.h.opts.Auth != nil {
			x.h.opts.Auth.Challenge(x.w.Header(), x.r, x.MissingScopes)
		}
		x.writeJSON(x.status())
	case x.Unavailable != nil:
		x.unavailable(x.Unavailable)
	case x.Msg.IsRequest():
		x.openStream() // a cancelled request gets a stream that ends unanswered
	default:
		x.w.WriteHeader(http.StatusAccepted)
	}
}

func (x *exchange) status() int {
	switch {
	case x.Code == 0:
		return http.StatusOK
	case x.MissingScopes != nil:
		return http.StatusForbidden
	case x.Unavailable != nil:
		return http.StatusServiceUnavailable
	case x.Msg.Batch:
		return http.StatusBadRequest
	case x.Session != nil:
		return http.StatusOK // to this client, 404 would mean that its session has ended
	case !x.Msg.Complete():
		return http.StatusBadRequest
	}
	switch x.Code {
	case wire.CodeMethodNotFound:
		return http.StatusNotFound
	case wire.CodeMissingCapability, wire.CodeUnsupportedVersion, wire.CodeHeaderMismatch:
		return http.StatusBadRequest
	}
	return http.StatusOK
}
