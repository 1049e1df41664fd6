package mcp

import (
	"cmp"
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// What a session keeps of its client is bounded, as sessions are cheap to make.
const (
	maxCapabilityBytes = 8 << 10
	maxClientNameBytes = 128
)

func (r *run) initialize(ctx context.Context, _ *Request) (Result, error) {
	params := r.call.Msg.Data.Get("params")
	requested := wire.Unquote(params.Get("protocolVersion"))
	if requested == nil {
		return nil, invalidParams(`initialize needs "protocolVersion", a string`)
	}
	rev := handshakeRevision(requested)

	capabilities, _ := mcpjson.AppendCompact(nil, params.Get("capabilities")) // fails only when absent
	if mcpjson.Raw(capabilities).Kind() != mcpjson.Object {
		capabilities = []byte("{}")
	}
	if len(capabilities) > maxCapabilityBytes {
		return nil, invalidParams(`"capabilities" is larger than the limit of ` + wire.Size(maxCapabilityBytes))
	}
	var info wire.Builder
	info.Object("")
	for _, key := range []string{"name", "version"} {
		info.String(key, wire.Cut(wire.Text(params.Get("clientInfo").Get(key)), maxClientNameBytes))
	}
	info.End()

	err := r.from.Session.Update(ctx, func(s *session.State) error {
		s.Revision, s.Capabilities, s.ClientInfo = rev, capabilities, info.B
		return nil
	})
	return reply{members: func(e encoder) {
		e.rev = rev
		e.String("protocolVersion", rev.String())
		r.server.describe(e, "serverInfo")
		r.server.offer(e, !r.from.SessionPerRequest)
	}}, err
}

// needsSession refuses what cannot work in a session that lasts one request.
func needsSession(code int, what string) *Error {
	return &Error{Code: code, Message: what + " needs a session or a client of revision " + wire.Rev20260728.String() + ", and " + core.Stateless}
}

// handshakeRevision returns the revision that a client gets which asks for one.
func handshakeRevision(requested []byte) wire.Revision {
	return min(cmp.Or(wire.ParseRevision(requested), wire.LatestHandshake), wire.LatestHandshake)
}

func (r *run) discover(context.Context, *Request) (Result, error) {
	return reply{
		members: func(e encoder) {
			e.Strings("supportedVersions", wire.Revisions(wire.Rev20241105))
			r.server.offer(e, true)
			e.cacheHints(r.server.opts.ListTTL, true)
		},
		meta: func(e encoder) { r.server.describe(e, wire.MetaServerInfo) },
	}, nil
}

func (r *run) ping(context.Context, *Request) (Result, error) { return reply{}, nil }

// An identity is what a server says about itself.
type identity struct {
	*Options        // the name, version, title, description, icons and instructions
	meta     string // the serverInfo member of a result's _meta
}

func newIdentity(opts *Options) *identity {
	var b wire.Builder
	b.Object(wire.MetaServerInfo)
	b.String("name", opts.Name)
	b.String("version", opts.Version)
	b.End()
	return &identity{opts, string(b.B)}
}

func (in *instance) describe(e encoder, key string) {
	self := in.identity.Load()
	e.Object(key)
	e.String("name", self.Name)
	e.String("version", self.Version)
	e.display(self.Title, self.Icons)
	if e.rev.Has(wire.ServerDescription) {
		e.Optional("description", self.Description)
	}
	e.End()
}

// offer declares every kind of feature, as any may be added while serving.
// changes says whether the client can be told when that happens.
func (in *instance) offer(e encoder, changes bool) {
	e.Object("capabilities")
	if changes {
		e.Literal(`"tools":{"listChanged":true},"resources":{"subscribe":true,"listChanged":true},"prompts":{"listChanged":true},"logging":{}`)
	} else {
		e.Literal(`"tools":{},"resources":{},"prompts":{},"logging":{}`)
	}
	if e.rev.Has(wire.CompletionsCapability) {
		e.Literal(`"completions":{}`)
	}
	in.declareExtensions(e)
	e.End()
	e.Optional("instructions", in.identity.Load().Instructions)
}
