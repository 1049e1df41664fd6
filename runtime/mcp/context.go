package mcp

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// ServerFrom returns the server that is serving the request, or nil outside
// one. A mounted server's code gets that server. A nil server's Changed methods do nothing.
func ServerFrom(ctx context.Context) *Server {
	s, _ := ctx.Value(serverKey{}).(*Server)
	return s
}

func withServer(ctx context.Context, s *Server) context.Context {
	return context.WithValue(ctx, serverKey{}, s)
}

// A Caller is who made a request, as established by its credentials. Sessions,
// sealed state and tasks belong to one Issuer and Subject.
type Caller struct {
	Subject string
	Issuer  string
	Scopes  []string
	Expires time.Time   // zero if the credentials do not expire
	Claims  mcpjson.Raw // the token's claims, if it has any
}

// CallerFrom returns who made the request, or nil where there is no
// authorization, as on stdio. The caller must not be changed.
func CallerFrom(ctx context.Context) *Caller {
	if r := runFrom(ctx); r != nil {
		return (*Caller)(r.from.Caller)
	}
	return nil
}

// A Client is what the program at the other end says of itself. Nothing
// verifies it.
type Client struct {
	Name     string
	Version  string
	Protocol string // the revision, such as "2025-11-25"

	Forms    bool // it can answer Ask, AskSchema and Confirm
	URLs     bool // it can answer AskURL
	Sampling bool // it can answer Sample
	Roots    bool // it can answer Roots
	Tasks    bool // it can follow a task

	Capabilities mcpjson.Raw // all that it declared
}

// ClientFrom returns the request's client, or the zero Client outside a request.
func ClientFrom(ctx context.Context) (client Client) {
	r := runFrom(ctx)
	r.withCall(func(*core.Call) {
		capabilities, info := r.client()
		client = Client{
			Name: wire.Text(info.Get("name")), Version: wire.Text(info.Get("version")), Protocol: r.rev.String(),
			Forms: r.can(wire.CanForm), URLs: r.can(wire.CanURL), Sampling: r.can(wire.CanSample),
			Roots: r.can(wire.CanListRoots), Tasks: r.can(wire.CanRunTasks),
			Capabilities: slices.Clone(capabilities),
		}
	})
	return client
}

// Meta returns a copy of the request's _meta object, or nil.
func Meta(ctx context.Context) mcpjson.Raw {
	return runFrom(ctx).copyOf(func(c *core.Call) mcpjson.Raw { return c.Msg.Param("_meta") })
}

// Header returns the first value of one of the request's HTTP headers, or "".
// The name may be in any letter case.
func Header(ctx context.Context, name string) string {
	if r := runFrom(ctx); r != nil {
		for key, values := range r.from.Header {
			if strings.EqualFold(key, name) && len(values) > 0 {
				return values[0]
			}
		}
	}
	return ""
}
