package mcphttp

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// inSession finds a handshake-era request's session, then serves the request.
func (x *exchange) inSession(serve func()) {
	id, version := x.singleHeader(wire.HeaderSession), x.singleHeader(wire.HeaderVersion)
	switch {
	case id == "" && (wire.ParseRevision(version).Modern() || version == "" && x.r.Method == http.MethodGet):
		x.wrongMethod("POST", "this is an MCP endpoint: POST JSON-RPC messages to it")
		return
	case id == "":
		x.fail(http.StatusBadRequest, wire.CodeInvalidRequest, "the "+wire.HeaderSession+" header is missing")
		return
	case version != "" && wire.ParseRevision(version) == 0:
		// Any known revision passes, and the session's own applies: some hosts go on
		// sending their newest after they have agreed on another.
		x.fail(http.StatusBadRequest, wire.CodeInvalidRequest, "unsupported protocol version "+wire.Quote(version)+" for a session")
		return
	}
	s, err := x.h.sessions.Load(x.r.Context(), id, x.Caller.Owner())
	if err != nil {
		x.sessionFailed(err)
		return
	}
	x.Session = s
	serve()
}

func (x *exchange) sessionFailed(err error) {
	if errors.Is(err, session.ErrNotFound) {
		x.fail(http.StatusNotFound, wire.CodeInvalidRequest, err.Error())
	} else {
		x.unavailable(err)
	}
}

func (x *exchange) endSession() {
	// A session that is deleted must also have its calls and streams ended.
	ctx := context.WithoutCancel(x.r.Context())
	err := x.h.sessions.Delete(ctx, x.Session)
	if err == nil {
		err = x.h.server.Hub.Announce(ctx, hub.Event{Kind: hub.SessionEnded, Session: x.Session.ID})
	}
	if err != nil {
		x.unavailable(err)
		return
	}
	x.w.WriteHeader(http.StatusNoContent)
}

// holdStream runs serve for a GET that stays open.
func (x *exchange) holdStream(serve func(ctx context.Context)) {
	if !x.acceptsStream() {
		x.fail(http.StatusNotAcceptable, wire.CodeInvalidRequest, errNoStream.Error())
		return
	}
	if !x.share.grow(int64(x.headerBytes())) {
		x.busy(http.StatusServiceUnavailable, x.h.capacity.errTooManyBytes)
		return
	}
	ctx, release, err := x.h.countStream(x.r, x.expiry())
	if err != nil {
		x.unavailable(err)
		return
	}
	defer release()
	serve(ctx)
}

// watch streams a session's change notifications. It takes over from the
// session's last such stream, so that none is sent twice.
func (x *exchange) watch() {
	x.holdStream(func(ctx context.Context) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		id := time.Now().UTC().Format("20060102150405.000000000") + rand.Text() // later ids sort later
		relay, err := x.h.server.Watch(ctx, x.Origin, id)
		if err != nil {
			x.sessionFailed(err)
			return
		}
		if err := x.h.server.Hub.Announce(ctx, hub.Event{Kind: hub.StreamOpened, Session: x.Session.ID, Subject: id}); err != nil {
			x.unavailable(err)
			cancel()
		} else if x.openStream().Comment() != nil {
			cancel()
		}
		go x.h.keepSession(ctx, x.Session, cancel)
		relay(x.Send)
	})
}

// keepSession counts an open stream as use of its session, and keeps its client's
// lists in step with this replica's.
func (h *Handler) keepSession(ctx context.Context, s *session.Session, lost func()) {
	for fresh := ctx.Err() == nil; ; {
		if fresh {
			h.announceOtherLists(ctx, s)
		}
		select {
		case <-time.After(min(h.opts.SessionTimeout/4, time.Minute)):
		case <-ctx.Done():
			return
		}
		err := s.Refresh(ctx)
		if errors.Is(err, session.ErrNotFound) {
			lost()
		}
		fresh = err == nil
	}
}
