package mcpoauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

const (
	requestTimeout = 30 * time.Second
	maxDocument    = 1 << 20
	maxAddress     = 4096
	maxRedirects   = 5
)

func origin(u *url.URL) string {
	defaultPort := ":80"
	if u.Scheme == "https" {
		defaultPort = ":443"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// display quotes a URL, without the parts where people put keys.
func display(u *url.URL) string { return wire.Quote(origin(u) + u.EscapedPath()) }

// isLoopback reports whether a URL names this machine, whatever DNS may say.
func isLoopback(u *url.URL) bool {
	addr, _ := netip.ParseAddr(u.Hostname())
	return addr.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
}

// secureURL parses an address that tokens, or the user, may be sent to.
func secureURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	switch {
	case len(address) > maxAddress:
		return nil, fmt.Errorf("an address is over the limit of %d bytes", maxAddress)
	case err != nil || u.Hostname() == "":
		return nil, fmt.Errorf("%s is not a web address", wire.Quote(address))
	case u.Scheme != "https" && (u.Scheme != "http" || !isLoopback(u)):
		return nil, fmt.Errorf("%s must be https, or http on this machine", display(u))
	case u.User != nil || u.Fragment != "":
		return nil, fmt.Errorf("%s must have no user name and no fragment", display(u))
	case strings.ContainsFunc(address, func(r rune) bool { return r <= ' ' || r > '~' }):
		// A browser might read it as another host, and a terminal as a command.
		return nil, fmt.Errorf("%s must be written in ASCII, with no spaces", display(u))
	}
	return u, nil
}

// A guard is an http.RoundTripper for the addresses that metadata names.
type guard struct {
	t *Transport
	// These may be private: every address, or those at the origins.
	all     bool
	origins []string
}

// guard returns the guard for what an issuer's metadata names or, with no issuer,
// for what the server names. A server on this machine may name any issuer, but that
// does not let a remote issuer point back at this machine.
func (t *Transport) guard(allowPrivate bool, issuer string) guard {
	g := guard{t: t, all: allowPrivate || t.opts.AllowPrivate, origins: []string{origin(t.server)}}
	if u, err := url.Parse(issuer); err == nil && isLoopback(t.server) {
		g.all = g.all || issuer == "" || isLoopback(u)
		g.origins = append(g.origins, origin(u))
	}
	return g
}

func (g guard) trusts(u *url.URL) bool { return g.all || slices.Contains(g.origins, origin(u)) }

// check vets an address that a browser or a proxy will connect to. Those may know
// names that this machine does not, so a failed lookup is no fault.
func (g guard) check(ctx context.Context, address string) error {
	u, err := secureURL(address)
	if err != nil || g.trusts(u) {
		return err
	}
	if _, err := g.t.dialer.resolve(ctx, u.Hostname()); errors.Is(err, ErrPrivateAddress) {
		return err
	}
	return nil
}

func (g guard) RoundTrip(req *http.Request) (*http.Response, error) {
	via, err := g.route(req)
	if err != nil {
		if req.Body != nil {
			_ = req.Body.Close()
		}
		return nil, err
	}
	resp, err := via.RoundTrip(req)
	if err == nil {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxDocument)
	}
	return resp, err
}

func (g guard) route(req *http.Request) (*http.Transport, error) {
	base := g.t.opts.Base
	if _, err := secureURL(req.URL.String()); err != nil || g.trusts(req.URL) {
		return base, err
	}
	if base.Proxy != nil {
		if proxy, err := base.Proxy(req); err != nil || proxy != nil {
			return base, errors.Join(err, g.check(req.Context(), req.URL.String()))
		}
	}
	return g.t.dialer.transport, nil
}

// limited returns a client whose requests end in time, and whose credentials never
// follow a redirect to another origin. A GET has none, and each hop is guarded.
func limited(via http.RoundTripper) *http.Client {
	return &http.Client{Transport: via, Timeout: requestTimeout, CheckRedirect: func(req *http.Request, before []*http.Request) error {
		switch first := before[0]; {
		case len(before) > maxRedirects:
			return fmt.Errorf("stopped after %d redirects", maxRedirects)
		case first.Method != http.MethodGet && origin(req.URL) != origin(first.URL):
			return fmt.Errorf("refused a redirect to another origin, %s", wire.Quote(origin(req.URL)))
		}
		return nil
	}}
}
