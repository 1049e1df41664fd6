package mcphttp

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcprate"
)

// Options configure a [Handler]. The zero value of each field is its default.
// The size of a body is limited by [mcp.Options].MaxMessageBytes.
type Options struct {
	// AllowedOrigins are the web origins, such as "https://app.example.com",
	// whose pages may use the server. They get CORS headers. "*" allows all.
	// Default: the pages on a loopback host, when the server is addressed so.
	AllowedOrigins []string
	// AllowedHosts are the names, with or without a port, by which the server
	// may be addressed besides loopback ones. "*" allows all. Default: none on
	// a loopback listener, which stops DNS rebinding, and all on any other.
	AllowedHosts []string

	// Auth authenticates every request. Default: none, and then a feature with
	// scopes stops the server from starting.
	Auth Authorizer
	// Rate limits the requests of each caller or, without Auth, of each address.
	// More get status 429 with Retry-After. Replicas count together as package
	// mcprate describes. Default: no limit.
	Rate mcprate.Rate
	// URLFilters lets a client narrow what it is offered, and never widen it, by
	// the query of its URL: ?toolsets=a,b&tools=x,get_*&readonly=true. A feature
	// must pass them all. The query can also choose schemas=PROFILE. [Main] sets it.
	URLFilters bool

	// Stateless serves Streamable HTTP clients of the revisions before 2026-07-28
	// without sessions: they get no session id and need none, so replicas need no
	// shared backend. Asks, resource subscriptions and change notifications are
	// then refused to those clients, with an error that says why, and a call is
	// cancelled only by dropping its connection.
	Stateless bool

	// MaxCallsInFlight limits the requests that are being served, over all
	// connections; more get status 503 with Retry-After. Cancellations and answers
	// to asks always pass. Default: 10,000.
	MaxCallsInFlight int
	// MaxBytesInFlight likewise limits the memory that those requests hold: their
	// messages, decoded arguments and unsent answers. Large requests may fill only
	// three quarters of it, and wait up to 5 s for room; one alone always fits.
	// Default: 256 MiB, or 16 times MaxMessageBytes if that is more.
	MaxBytesInFlight int
	// MaxSessions limits the handshake-era sessions. At the limit, a new session
	// takes the place of an unused one. Failing that, callers who hold few
	// share a reserve of a quarter as many, and others get status 503.
	// Default: 100,000.
	MaxSessions int
	// MaxSessionBytes limits the sessions that are kept in memory, with no
	// backend. Beyond it, no session can grow past 2 KiB. Default: 256 MiB.
	MaxSessionBytes int
	// MaxStreams limits the responses that are held open for notifications or
	// for a client's answers, together with the handshake-era calls that go on
	// after their connection has dropped. Default: 10,000.
	MaxStreams int
	// SessionTimeout is how long an unused session lasts. Default: 30 min.
	SessionTimeout time.Duration
	// KeepAlive is how often a quiet stream gets a comment. A call that is silent
	// for as long becomes a stream, if its client accepts one. Default: 15 s.
	KeepAlive time.Duration
	// WriteTimeout is how long a client may take over one message before it is
	// dropped. Default: 1 min.
	WriteTimeout time.Duration

	// The fields below, like the methods, are for [Serve] and [Main] alone.

	// DrainDelay is how long requests are still served after the server is told to
	// stop, while /readyz fails, so that a load balancer can take it out.
	// Default: none.
	DrainDelay time.Duration
	// TLSCertFile and TLSKeyFile name PEM files with which to serve HTTPS. They are
	// read once, at the start. Default: plain HTTP.
	TLSCertFile, TLSKeyFile string

	routes     []route
	middleware []func(http.Handler) http.Handler
	checks     []readyCheck
}

// An Authorizer establishes who makes each request. Package mcpauth has them.
type Authorizer interface {
	// Authenticate returns the caller, or writes a refusal and returns nil.
	Authenticate(w http.ResponseWriter, r *http.Request) *mcp.Caller
	// Challenge sets the headers of a 403 response that tell the client which
	// scopes the request needs.
	Challenge(h http.Header, r *http.Request, scopes []string)
	// Metadata returns the handler of the protected-resource metadata, or nil.
	Metadata() http.Handler
}

func (o Options) withDefaults() (Options, error) {
	if min(o.MaxCallsInFlight, o.MaxBytesInFlight, o.MaxSessions, o.MaxSessionBytes, o.MaxStreams) < 0 || min(o.SessionTimeout, o.KeepAlive, o.WriteTimeout, o.DrainDelay) < 0 {
		return o, errors.New("a limit or duration in mcphttp.Options is negative")
	}
	if o.Rate != (mcprate.Rate{}) && (o.Rate.Count <= 0 || o.Rate.Per <= 0) {
		return o, errors.New("mcphttp.Options.Rate needs a positive Count and Per")
	}
	o.MaxCallsInFlight = cmp.Or(o.MaxCallsInFlight, 10_000)
	o.MaxSessions = cmp.Or(o.MaxSessions, 100_000)
	o.MaxStreams = cmp.Or(o.MaxStreams, 10_000)
	o.SessionTimeout = cmp.Or(o.SessionTimeout, 30*time.Minute)
	o.KeepAlive = cmp.Or(o.KeepAlive, 15*time.Second)
	o.WriteTimeout = cmp.Or(o.WriteTimeout, time.Minute)

	origins, hosts := o.AllowedOrigins, o.AllowedHosts
	o.AllowedOrigins, o.AllowedHosts = nil, nil
	for _, origin := range origins {
		origin = strings.ToLower(strings.TrimSuffix(origin, "/"))
		if u, err := url.Parse(origin); origin != "*" && (err != nil || origin != u.Scheme+"://"+u.Host || strings.Contains(origin, "*")) {
			return o, fmt.Errorf(`the allowed origin %q is not "*" or of the form https://host[:port]`, origin)
		}
		o.AllowedOrigins = append(o.AllowedOrigins, origin)
	}
	for _, host := range hosts {
		if host != "*" && (host == "" || strings.ContainsAny(host, "/* ")) {
			return o, fmt.Errorf(`the allowed host %q is not "*" or of the form host[:port]`, host)
		}
		o.AllowedHosts = append(o.AllowedHosts, strings.ToLower(host))
	}
	return o, nil
}
