package mcp

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Package mcpproxy keeps another server's listed features in a server of its own,
// and mounts that. This file passes on what no list has: extensions, unlisted
// resources and subscriptions.

// A gateway is the code that serves upstreams. It is behind an interface so that
// only a program with package mcpproxy links it.
type gateway interface {
	declare(s *Server, extensions map[string]mcpjson.Raw)
	serveMethod(r *run, ctx context.Context, req *Request) (Result, error)
	readUnlisted(r *run, ctx context.Context, req *Request) (Result, error)
	follow(r *run, ctx context.Context, uris []string) error
	mayGain(s *Server, pattern string) bool
	verbatim(r *run, result Result) Result
}

type relaying struct{}

// anyGateway returns nil unless the server offers an upstream's features.
func (s *Server) anyGateway() gateway {
	if all := s.catalog.List(catalog.Upstreams); len(all) > 0 {
		return all[0].home().gateway
	}
	return nil
}

// follow subscribes to resources at the upstreams that have them.
func (r *run) follow(ctx context.Context, uris ...string) error {
	if g := r.server.anyGateway(); g != nil {
		return g.follow(r, ctx, uris)
	}
	return nil
}

// finished returns the result to send for a feature's run.
func (r *run) finished(e *entry, result Result) Result {
	if g := e.home().gateway; g != nil {
		return g.verbatim(r, result)
	}
	return result
}

var _ relay.Host = (*instance)(nil)

// StandFor implements relay.Host.
func (in *instance) StandFor(upstream relay.Upstream) {
	in.upstream, in.gateway = upstream, relaying{}
	e := in.catalog.List(catalog.Resources)[0]
	in.catalog.Remove(locate(e.Kind, e.Name))
	Must(in.catalog.Add(catalog.Upstreams, e))
}

// Identify makes the servers that this one is mounted in describe themselves by opts.
// It is for package mcpproxy, and is not in relay.Host, which cannot name Options.
func (in *instance) Identify(opts *Options) {
	for _, parent := range in.mountedIn() {
		parent.identity.Store(newIdentity(opts))
	}
}

// Followed implements relay.Host.
func (in *instance) Followed() (uris []string) {
	in.eachInstance(func(front *instance) {
		for _, uri := range front.core.Hub.Followed() {
			if e, _ := front.findResource(uri); e == nil || e.home() == in.Server {
				uris = append(uris, uri)
			}
		}
	})
	return uris
}

// Shadowed implements relay.Host.
func (in *instance) Shadowed() (names []string) {
	offered := map[*entry]bool{}
	for _, parent := range in.mountedIn() {
		for e := range parent.entries() {
			offered[e.inner] = true
		}
	}
	for e := range in.entries() {
		if !offered[e] {
			names = append(names, e.Name)
		}
	}
	return names
}

func (relaying) declare(s *Server, extensions map[string]mcpjson.Raw) {
	for _, e := range s.catalog.List(catalog.Upstreams) {
		if e.hiddenFromAll() {
			continue
		}
		for name, settings := range e.home().upstream.Extensions() {
			if extensions[name] == nil {
				extensions[name] = settings
			}
		}
	}
}

func (relaying) serveMethod(r *run, ctx context.Context, req *Request) (Result, error) {
	var all []relay.Upstream
	for _, e := range r.offered(ctx, catalog.Upstreams) {
		all = append(all, e.home().upstream)
	}
	// Tasks of the handshake era belong to a session, and all callers share the upstream's.
	if len(all) == 0 || strings.HasPrefix(req.Method, "tasks/") || strings.HasPrefix(req.Method, "notifications/") {
		return nil, methodNotFound(req.Method)
	}
	return masked(func(ctx context.Context, req *Request) (Result, error) {
		result, err := all[0].Serve(ctx, all, req.Method, req.Params())
		switch {
		case err != nil:
			return nil, err
		case result == nil:
			return nil, methodNotFound(req.Method)
		}
		return (*verbatimResult)(result), nil
	})(ctx, req)
}

func (relaying) readUnlisted(r *run, ctx context.Context, req *Request) (Result, error) {
	if err := r.resume(req); err != nil {
		return nil, err
	}
	var failure error
	for _, e := range r.offered(ctx, catalog.Upstreams) {
		if req.confine(e) == nil {
			continue
		}
		r.entry = e
		result, err := r.converse(ctx, job{entry: e, req: req})
		if err == nil {
			return result, nil
		}
		// Not every server says "not found" by its code, so any failure leads to the next.
		if own := ownError(err); !errors.Is(err, fs.ErrNotExist) && (own == nil || own.Code != CodeResourceNotFound) {
			failure = cmp.Or(failure, err)
		}
		asked := false
		r.withState(func(s *runState) { asked = s.dialogue.Answered() && !errors.Is(err, fs.ErrNotExist) })
		if asked || ctx.Err() != nil {
			break
		}
	}
	return nil, cmp.Or[error](failure, r.notFound(req.Name))
}

func (relaying) follow(r *run, ctx context.Context, uris []string) error {
	for _, whole := range r.offered(ctx, catalog.Upstreams) {
		own := slices.DeleteFunc(slices.Clone(uris), func(uri string) bool {
			e, _ := r.server.findResource(uri)
			return e != nil && (e.home() != whole.home() || !r.offers(ctx, e))
		})
		if err := whole.home().upstream.Follow(ctx, own); err != nil {
			return err
		}
	}
	return nil
}

// mayGain reports whether an upstream that has yet to be reached may have a tool
// that matches a pattern.
func (relaying) mayGain(s *Server, pattern string) bool {
	if i := strings.IndexAny(pattern, `*?[\`); i >= 0 {
		pattern = pattern[:i]
	}
	return slices.ContainsFunc(s.catalog.List(catalog.Upstreams), func(e *entry) bool {
		prefix := e.mount.(*mount).prefix
		return !e.home().upstream.Listed() && (strings.HasPrefix(pattern, prefix) || strings.HasPrefix(prefix, pattern))
	})
}

func (relaying) verbatim(r *run, result Result) Result {
	r.withState(func(s *runState) {
		if s.verbatim != nil {
			result, s.verbatim = s.verbatim, nil
		}
	})
	return result
}

// A verbatimResult is an upstream's result, with what differs by revision made anew.
type verbatimResult relay.Result

func (v *verbatimResult) write(r *run, e encoder) {
	if v.Type == "" {
		e.complete()
	} else if e.rev.Has(wire.Stateless) {
		e.String("resultType", v.Type)
	}
	for _, m := range v.Members {
		e.Name(m.Name)
		e.Trusted("", m.Value)
	}
	if v.Cacheable && e.rev.Has(wire.Stateless) {
		ttl, public := time.Duration(min(max(v.TTL, 0), math.MaxInt64/int64(time.Millisecond)))*time.Millisecond, v.Public && !r.personal
		r.withState(func(s *runState) {
			if s.dialogue.Answered() {
				ttl, public = 0, false // it depends on more than the request
			}
		})
		e.cacheHints(ttl, public)
	}
	r.writeMeta(e, v.Meta)
}
