package mcphttp

import (
	"net/http"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/ratelimit"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// authenticate finds the caller, and reports whether to go on.
func (x *exchange) authenticate() bool {
	auth := x.h.opts.Auth
	if auth == nil {
		return true
	}
	if x.h.server.Logger == nil {
		x.Caller = (*core.Caller)(auth.Authenticate(x.w, x.r))
		return x.Caller != nil
	}
	w := &statusWriter{ResponseWriter: x.w}
	if x.Caller = (*core.Caller)(auth.Authenticate(w, x.r)); x.Caller == nil {
		x.logRefusal(w.status, "its credentials were not accepted")
	}
	return x.Caller != nil
}

// A statusWriter notes the status of an Authorizer's refusal.
type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// withinRate charges the request to its sender, and reports whether to go on. The
// body is not read, so the refusal has no id: clients know that they can retry.
func (x *exchange) withinRate() bool {
	if x.h.limiter == nil {
		return true
	}
	wait := x.h.limiter.Take(x.r.Context(), x.h.server, "http "+ratelimit.Sender(&x.Origin))
	if wait == 0 {
		return true
	}
	seconds := ratelimit.Seconds(wait)
	x.w.Header().Set("Retry-After", seconds)
	x.fail(http.StatusTooManyRequests, wire.CodeInternalError, "requests are limited to "+x.h.opts.Rate.String()+" (--rate); retry in "+seconds+"s")
	return false
}

// logIfRefused logs the answer in Out if it turns the sender away.
func (x *exchange) logIfRefused(status int) {
	if x.h.server.Logger != nil && (status == http.StatusForbidden || status == http.StatusTooManyRequests) {
		x.logRefusal(status, wire.Text(mcpjson.Raw(x.Out.B).Get("error").Get("message")))
	}
}

// logRefusal leaves out the query, which may hold a session's id or a token.
func (x *exchange) logRefusal(status int, reason string) {
	args := []any{"status", status, "address", x.Address}
	if x.Caller != nil {
		args = append(args, "caller", x.Caller.Subject)
	}
	if x.Msg.Method != "" {
		args = append(args, "method", wire.Cut(x.Msg.Method, 200))
	}
	// Only a name that needs scopes is known to be a feature's, and a URI may hold arguments.
	if x.MissingScopes != nil && (x.Msg.Method == wire.CallTool || x.Msg.Method == wire.GetPrompt) {
		args = append(args, "feature", wire.Text(x.Msg.Name))
	}
	x.h.server.Logger.WarnContext(x.r.Context(), "request refused", append(args, "reason", reason)...)
}
