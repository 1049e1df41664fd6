package mcphttp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

const metadataPath = "/.well-known/oauth-protected-resource"

// Serve serves Streamable HTTP at /mcp, HTTP+SSE at /sse, a health check at
// /healthz and, with Auth, the protected-resource metadata. opts may be nil.
// When ctx ends it drains for [mcp.Options].ShutdownTimeout and returns nil.
// It always closes the listener.
func Serve(ctx context.Context, listener net.Listener, s *mcp.Server, opts *Options) error {
	h, err := New(s, opts)
	if err != nil {
		listener.Close()
		return err
	}
	return h.serve(ctx, listener)
}

func (h *Handler) serve(ctx context.Context, listener net.Listener) error {
	// No WriteTimeout: calls and streams take as long as they need.
	server := &http.Server{
		Handler: h.routes(), ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
		DisableGeneralOptionsHandler: true, // it would answer "OPTIONS *" with no write deadline
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	limit := cmp.Or(h.server.ShutdownTimeout, 20*time.Second)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	// Cancelled calls get a moment more, for their errors to be written.
	lastWrites, stop := context.WithTimeout(context.WithoutCancel(ctx), limit+time.Second)
	defer stop()
	var wg sync.WaitGroup
	wg.Go(func() { _ = server.Shutdown(lastWrites) }) // Close ends what is left
	if h.Shutdown(ctx) != nil {
		h.server.Log("cancelled the calls that were still running after " + limit.String() + " (Options.ShutdownTimeout)")
	}
	wg.Wait()
	server.Close()
	return err
}

func (h *Handler) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/mcp/{$}", h)
	mux.Handle("/sse", h.SSE())
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if h.open.Err() != nil {
			http.Error(w, "shutting down", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n") // fails only if the client has gone
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "not found: the MCP endpoint is /mcp", http.StatusNotFound)
	})
	if h.opts.Auth != nil {
		if metadata := h.opts.Auth.Metadata(); metadata != nil {
			mux.Handle(metadataPath, metadata)
			mux.Handle(metadataPath+"/", metadata)
		}
	}
	// Nearly every request is for one path, which need not pay for the mux.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/mcp" {
			h.ServeHTTP(w, r)
		} else {
			mux.ServeHTTP(w, r)
			h.limitWriteTime(w)
		}
	})
}

// Main is [mcp.Main] with more flags. --http ADDR makes it [Serve] at that
// address, where one with no host means loopback, and --allowed-hosts,
// --allowed-origins and --stateless set those options. Without --http it serves
// stdio. opts may be nil, and is read after the setup functions have run. Main
// does not return.
func Main(s *mcp.Server, opts *Options, setup ...func() error) {
	if opts == nil {
		opts = new(Options)
	}
	address := process.Flags.String("http", "", "serve HTTP at this `addr`, such as :8080 (loopback) or 0.0.0.0:8080, instead")
	process.ListFlag(&opts.AllowedHosts, "allowed-hosts", "accept requests for the host names in this comma-separated `list`, as behind a proxy")
	process.ListFlag(&opts.AllowedOrigins, "allowed-origins", "accept web pages from the origins in this comma-separated `list`, with CORS")
	process.Flags.BoolVar(&opts.Stateless, "stateless", opts.Stateless, "keep no sessions for HTTP clients of the revisions before 2026-07-28")
	process.Program{
		Name: s.Options.Name, Version: s.Options.Version, ReadOnly: &s.Options.ReadOnly, Toolsets: &s.Options.Toolsets,
		Schemas: &s.Options.Schemas,
		UsesStdio: func() bool { return *address == "" }, Setup: setup,
		Serve: func(ctx context.Context) error {
			if *address == "" {
				return s.ServeStdio(ctx)
			}
			return listenAndServe(ctx, *address, s, opts)
		},
	}.Main()
}

func listenAndServe(ctx context.Context, address string, s *mcp.Server, opts *Options) error {
	h, err := New(s, opts)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", listenAddress(address))
	if err != nil {
		return fmt.Errorf("--http %s: %w", address, err)
	}
	h.announce(listener.Addr())
	return h.serve(ctx, listener)
}

func listenAddress(address string) string {
	if port := strings.TrimPrefix(address, ":"); strings.Trim(port, "0123456789") == "" {
		return "127.0.0.1:" + port
	}
	return address
}

func (h *Handler) announce(addr net.Addr) {
	if !isLoopback(hostname(addr.String())) && h.opts.Auth == nil {
		h.server.Log("warning: there is no authorization, so anyone who can reach " + addr.String() + " can use this server; see package mcpauth")
	}
	h.server.Log("listening on http://" + addr.String() + "/mcp")
}
