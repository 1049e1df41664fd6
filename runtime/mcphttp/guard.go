package mcphttp

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// guard keeps out the web pages that were not invited, and answers the CORS
// preflights of those that were. It reports whether to go on.
func (x *exchange) guard() bool {
	opts, host := &x.h.opts, strings.ToLower(x.r.Host)
	local := isLoopback(hostname(host))
	named := slices.Contains(opts.AllowedHosts, host) || slices.Contains(opts.AllowedHosts, hostname(host))
	if !local && !named && !slices.Contains(opts.AllowedHosts, "*") && (len(opts.AllowedHosts) > 0 || onLoopback(x.r)) {
		x.fail(http.StatusForbidden, wire.CodeInvalidRequest, "the Host "+wire.Quote(host)+
			" is not allowed; behind a proxy, add it with --allowed-hosts or mcphttp.Options.AllowedHosts")
		return false
	}

	origin := strings.ToLower(x.header("Origin"))
	if len(opts.AllowedOrigins) > 0 || origin != "" {
		x.w.Header().Add("Vary", "Origin")
	}
	_, originHost, _ := strings.Cut(origin, "://")
	loopbackPage := origin != "" && local && isLoopback(hostname(originHost))
	switch {
	case origin == "":
		return true
	case slices.Contains(opts.AllowedOrigins, origin) || slices.Contains(opts.AllowedOrigins, "*"):
		return x.allowCORS()
	case loopbackPage && len(opts.AllowedOrigins) == 0:
		return x.allowCORS()
	case (loopbackPage || named && originHost == host) && x.r.Method != http.MethodOptions:
		return true // a page of the server's own origin, which needs no CORS
	}
	x.fail(http.StatusForbidden, wire.CodeInvalidRequest, "the Origin "+wire.Quote(origin)+
		" is not allowed; add it with --allowed-origins or mcphttp.Options.AllowedOrigins")
	return false
}

// allowCORS reports false after answering a preflight.
func (x *exchange) allowCORS() bool {
	h := x.w.Header()
	h.Set("Access-Control-Allow-Origin", x.header("Origin"))
	if x.r.Method != http.MethodOptions {
		h.Set("Access-Control-Expose-Headers", wire.HeaderSession+", WWW-Authenticate, Retry-After")
		return true
	}
	// Tools name their own headers, so no fixed list would do.
	h.Set("Access-Control-Allow-Headers", strings.Join(x.Header["Access-Control-Request-Headers"], ", "))
	h.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
	if x.header("Access-Control-Request-Private-Network") == "true" {
		h.Set("Access-Control-Allow-Private-Network", "true")
	}
	h.Set("Access-Control-Max-Age", "600")
	x.w.WriteHeader(http.StatusNoContent)
	return false
}

func hostname(host string) string {
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		return host[:i]
	}
	return host
}

func isLoopback(name string) bool {
	if name == "127.0.0.1" || name == "localhost" || strings.HasSuffix(name, ".localhost") {
		return true
	}
	addr, err := netip.ParseAddr(strings.Trim(name, "[]"))
	return err == nil && addr.IsLoopback()
}

func onLoopback(r *http.Request) bool {
	addr, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && addr.IP.IsLoopback()
}
