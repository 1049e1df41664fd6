package mcphttp

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// post serves one message of Streamable HTTP, in the era that it is written in.
func (x *exchange) post() {
	if !x.readMessage() {
		return
	}
	m, version := &x.Msg, x.singleHeader(wire.HeaderVersion)
	switch {
	case m.Stateless() && m.Complete() && m.IsRequest():
		if problem := x.checkMirrors(version); problem != "" {
			x.fail(http.StatusBadRequest, wire.CodeHeaderMismatch, problem)
			return
		}
		x.Mismatch = x.checkMirroredArguments()
		x.serveCall(x.r.Context())
	case m.Method == wire.Initialize && m.IsRequest() && !m.Stateless():
		x.initialize()
	case !m.Stateless() && !x.h.opts.Stateless && x.header(wire.HeaderSession) != "":
		x.inSession(x.postInSession)
	case m.Stateless() || wire.ParseRevision(version).Modern():
		// A notification, or a request that the server refuses for its _meta.
		x.serveCall(x.r.Context())
	case x.h.opts.Stateless:
		x.postStateless(version)
	default:
		x.fail(http.StatusBadRequest, wire.CodeInvalidParams, "send the "+wire.HeaderSession+" header that initialize returned, or "+wire.NeedMeta+
			". For a client that cannot, run the server with --stateless or mcphttp.Options.Stateless")
	}
}

// serveCall processes the message and responds, even if a handler ends the
// goroutine with runtime.Goexit.
func (x *exchange) serveCall(ctx context.Context) {
	if x.Msg.IsRequest() || x.Msg.Batch {
		x.silentSince = time.Now()
	}
	x.h.flight.Begin(ctx, &x.Call)
	x.h.watchSilence()
	returned := false
	defer func() {
		x.h.flight.End(&x.Call)
		x.opening.Wait()
		if returned {
			x.respond()
		} else {
			x.respondAndFlush()
		}
	}()
	if x.r.ProtoMajor > 1 {
		// HTTP/2 would reset the stream, and clients then discard the answer.
		x.processIsolated()
	} else {
		x.h.server.Process(&x.Call)
	}
	returned = true
}

func (x *exchange) processIsolated() { core.Isolate(func() { x.h.server.Process(&x.Call) }) }

// respondAndFlush is for a goroutine that is ending: net/http will close the
// connection without writing what it has buffered.
func (x *exchange) respondAndFlush() {
	if x.stream == nil {
		x.w.Header().Set("Connection", "close")
		x.w.Header().Set("Content-Length", strconv.Itoa(len(x.Out.B)))
	}
	x.respond()
	x.limitWriteTime()
	_ = http.NewResponseController(x.w).Flush() // fails only if the client has gone
}

func (x *exchange) initialize() {
	x.Session, x.SessionPerRequest = session.New(), x.h.opts.Stateless
	// The session's id is a header, so nothing may start the response early.
	x.Peer = nil
	x.h.flight.Begin(x.r.Context(), &x.Call)
	x.processIsolated()
	x.h.flight.End(&x.Call)
	if x.Code == 0 && !x.SessionPerRequest {
		recordLists(x.r.Context(), x.Session, x.h.listDigests())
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
	h.sessions.Track(x.Session)
	defer h.sessions.Untrack(x.Session)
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
	x.recordListing(ctx)
	x.serveCall(ctx)
}

func (x *exchange) respond() {
	switch answered := len(x.Out.B) > 0; {
	case x.stream != nil:
		if answered {
			_ = x.stream.Message(x.Out.B) // fails only if the client has gone
		}
	case answered && x.Overloaded != nil:
		x.busy(http.StatusServiceUnavailable, x.Overloaded)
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
