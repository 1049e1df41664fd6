package mcphttp

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// Serve serves Streamable HTTP at /mcp, HTTP+SSE at /sse, the probes /healthz and
// /readyz, the routes of [Options.Handle] and, with Auth, the protected-resource
// metadata. opts may be nil. When ctx ends it goes on for [Options.DrainDelay],
// drains for [mcp.Options].ShutdownTimeout, and returns nil. It always closes the
// listener.
func Serve(ctx context.Context, listener net.Listener, s *mcp.Server, opts *Options) error {
	h, server, err := newHTTPServer(ctx, s, opts)
	if err != nil {
		listener.Close()
		return err
	}
	return h.serve(ctx, server, listener)
}

// newHTTPServer finds every fault in the options, so that none is left for after
// the address is announced.
func newHTTPServer(ctx context.Context, s *mcp.Server, opts *Options) (*Handler, *http.Server, error) {
	h, err := New(s, opts)
	if err != nil {
		return nil, nil, err
	}
	// No WriteTimeout: calls and streams take as long as they need.
	server := &http.Server{
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
		DisableGeneralOptionsHandler: true, // it would answer "OPTIONS *" with no write deadline
		ConnContext:                  withConn,
	}
	if server.Handler, err = h.routes(ctx); err == nil {
		server.TLSConfig, err = h.opts.tlsConfig()
	}
	if err != nil {
		h.unwatch()
	}
	return h, server, err
}

// tlsConfig returns nil for plain HTTP.
func (o *Options) tlsConfig() (*tls.Config, error) {
	switch {
	case o.TLSCertFile == "" && o.TLSKeyFile == "":
		return nil, nil
	case o.TLSCertFile == "" || o.TLSKeyFile == "":
		return nil, process.UsageError("HTTPS needs both --tls-cert and --tls-key (mcphttp.Options.TLSCertFile and TLSKeyFile)")
	}
	certificate, err := tls.LoadX509KeyPair(o.TLSCertFile, o.TLSKeyFile)
	if err != nil {
		return nil, fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, nil
}

func (h *Handler) serve(ctx context.Context, server *http.Server, listener net.Listener) error {
	draining := newDrainingListener(listener)
	listener, server.ConnState = draining, draining.connState
	failed := make(chan error, 1)
	go func() {
		if server.TLSConfig != nil {
			failed <- server.ServeTLS(listener, "", "")
		} else {
			failed <- server.Serve(gatheringListener{listener})
		}
	}()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
		if delay := h.opts.DrainDelay; delay > 0 {
			h.server.Inform("stopping: /readyz fails from now on, and requests are served for " + delay.String() + " more")
			time.Sleep(delay)
		}
	}

	limit := cmp.Or(h.server.ShutdownTimeout, 20*time.Second)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	// Cancelled calls get a moment more, for their errors to be written.
	lastWrites, stop := context.WithTimeout(context.WithoutCancel(ctx), limit+time.Second)
	defer stop()
	if err == nil {
		draining.drain(ctx)
	}
	var wg sync.WaitGroup
	wg.Go(func() { _ = server.Shutdown(lastWrites) }) // Close ends what is left
	if h.Shutdown(ctx) != nil {
		h.server.Log("cancelled the calls that were still running after " + limit.String() + " (Options.ShutdownTimeout)")
	}
	wg.Wait()
	server.Close()
	return err
}
