package mcphttp

import (
	"cmp"
	"net/http"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// postStateless serves a handshake-era message in a session of its own, which
// knows nothing of the client but its revision. A session id is ignored, so
// that clients of an earlier deployment carry on.
func (x *exchange) postStateless(version string) {
	// The header dates from 2025-06-18, which says what its absence means.
	revision := wire.ParseRevision(cmp.Or(version, wire.Rev20250326.String()))
	if revision == 0 {
		x.fail(http.StatusBadRequest, wire.CodeInvalidRequest, "unsupported protocol version "+wire.Quote(version))
		return
	}
	x.Session, x.SessionPerRequest = session.New(), true
	_ = x.Session.Update(x.r.Context(), func(s *session.State) error { // only a stored session can fail
		s.Revision, s.Capabilities = revision, mcpjson.Raw("{}")
		return nil
	})
	// No cancellation could find the call, so a dropped connection ends it.
	x.serveCall(x.r.Context())
}

// refuseStateless answers a GET or DELETE. Clients take 405 to mean that the
// server has no such thing, and any other status for a failure.
func (x *exchange) refuseStateless() {
	x.wrongMethod("POST", "this is an MCP endpoint: POST JSON-RPC messages to it. There is no stream to open or session to end, as "+core.Stateless)
}
