package mcphttp

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
)

const metadataPath = "/.well-known/oauth-protected-resource"

// Handle adds a route to those that [Serve] and [Main] have, with a pattern of
// [http.ServeMux]. It is outside Auth, Rate and the checks of host and origin. A
// pattern that is malformed or conflicts with another keeps the server from
// starting.
func (o *Options) Handle(pattern string, handler http.Handler) {
	o.routes = append(slices.Clip(o.routes), route{pattern, handler})
}

type route struct {
	pattern string
	handler http.Handler
}

// Use adds middleware around every route of [Serve] and [Main]. What is added
// first is outermost. Values that it puts in a request's context reach handlers.
// A ResponseWriter that it wraps needs an Unwrap method, for streams to be flushed.
func (o *Options) Use(middleware ...func(http.Handler) http.Handler) {
	o.middleware = slices.Concat(o.middleware, middleware)
}

// routes returns all that Serve serves. stopping ends when draining is due.
func (h *Handler) routes(stopping context.Context) (http.Handler, error) {
	mux := http.NewServeMux()
	mux.Handle("/mcp", h) // so that no other route can seem to have it
	mux.Handle("/mcp/{$}", h)
	mux.Handle("/sse", h.SSE())
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if h.open.Err() != nil {
			http.Error(w, "shutting down", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n") // fails only if the client has gone
	})
	mux.Handle("GET /readyz", &readiness{h: h, stopping: stopping})
	if h.opts.Auth != nil {
		if metadata := h.opts.Auth.Metadata(); metadata != nil {
			mux.Handle(metadataPath, metadata)
			mux.Handle(metadataPath+"/", metadata)
		}
	}
	for _, r := range h.opts.routes {
		if err := r.addTo(mux); err != nil {
			return nil, err
		}
	}
	// This fails, as it should, if the program has a route for "/".
	_ = route{"/", http.HandlerFunc(notFound)}.addTo(mux)

	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Nearly every request is for one path, which need not pay for the mux.
		if r.URL.Path == "/mcp" {
			h.ServeHTTP(w, r)
		} else {
			mux.ServeHTTP(w, r)
			h.limitWriteTime(w)
		}
	})
	for _, wrap := range slices.Backward(h.opts.middleware) {
		handler = wrap(handler)
	}
	return handler, nil
}

func notFound(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "not found: the MCP endpoint is /mcp", http.StatusNotFound)
}

// addTo returns as an error what the mux reports by a panic.
func (r route) addTo(mux *http.ServeMux) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("cannot add the route %q: %v", r.pattern, problem)
		}
	}()
	mux.Handle(r.pattern, r.handler)
	return nil
}
