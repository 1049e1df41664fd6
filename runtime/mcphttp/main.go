package mcphttp

import (
	"context"
	"fmt"
	"net"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpmain"
	"github.com/mcpgen/mcpgen/runtime/mcprate"
)

// Main is [mcp.Main] with more flags, and with log/slog behind its log: see
// [mcpmain.UseSlog]. --http ADDR makes it [Serve] at that address, where one with
// no host means loopback. Without that flag it serves stdio.
//
// --allowed-hosts, --allowed-origins, --stateless, --rate, --drain-delay,
// --tls-cert and --tls-key set those options, and URLFilters is set. opts may be
// nil, and is read after the setup functions have run. Main does not return.
func Main(s *mcp.Server, opts *Options, setup ...func() error) {
	if opts == nil {
		opts = new(Options)
	}
	opts.URLFilters = true
	opts.defineFlags()
	process.HTTP.Serve = func(ctx context.Context) error { return listenAndServe(ctx, process.HTTP.Address, s, opts) }
	mcpmain.UseSlog()
	mcp.Main(s, setup...)
}

func (o *Options) defineFlags() {
	flags := &process.Flags
	flags.StringVar(&process.HTTP.Address, "http", "", "serve HTTP at this `addr`, such as :8080 (loopback) or 0.0.0.0:8080, instead")
	process.ListFlag(&o.AllowedHosts, "allowed-hosts", "accept requests for the host names in this comma-separated `list`, as behind a proxy")
	process.ListFlag(&o.AllowedOrigins, "allowed-origins", "accept web pages from the origins in this comma-separated `list`, with CORS")
	flags.BoolVar(&o.Stateless, "stateless", o.Stateless, "keep no sessions for HTTP clients of the revisions before 2026-07-28")
	flags.Func("rate", "limit the HTTP requests of each caller or address to this `rate`, such as 100/s", func(text string) (err error) {
		o.Rate, err = mcprate.Parse(text)
		return err
	})
	if o.Rate.Count > 0 {
		flags.Lookup("rate").DefValue = o.Rate.String()
	}
	flags.DurationVar(&o.DrainDelay, "drain-delay", o.DrainDelay, "after a signal, fail /readyz but go on serving for this `duration`, such as 5s")
	flags.StringVar(&o.TLSCertFile, "tls-cert", o.TLSCertFile, "serve HTTPS with the certificate in this PEM `file`")
	flags.StringVar(&o.TLSKeyFile, "tls-key", o.TLSKeyFile, "the PEM `file` that holds the key of --tls-cert")
}

func listenAndServe(ctx context.Context, address string, s *mcp.Server, opts *Options) error {
	h, server, err := newHTTPServer(ctx, s, opts)
	if err != nil {
		return err
	}
	listener, err := listen(ctx, listenAddress(address))
	if err != nil {
		return fmt.Errorf("--http %s: %w", address, err)
	}
	h.announce(listener.Addr())
	return h.serve(ctx, server, listener)
}

func listenAddress(address string) string {
	if port := strings.TrimPrefix(address, ":"); strings.Trim(port, "0123456789") == "" {
		return "127.0.0.1:" + port
	}
	return address
}

func (h *Handler) announce(addr net.Addr) {
	if !isLoopback(hostname(addr.String())) && h.opts.Auth == nil {
		h.server.Warn("there is no authorization, so anyone who can reach " + addr.String() + " can use this server; see package mcpauth")
	}
	scheme := "http"
	if h.opts.TLSCertFile != "" {
		scheme = "https"
	}
	h.server.Inform("listening on " + scheme + "://" + addr.String() + "/mcp")
}
