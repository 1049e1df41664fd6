package mcp

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// A method serves one kind of request, in the revisions that have it.
type method struct {
	revisions wire.Feature
	serve     func(r *run, ctx context.Context, req *Request) (Result, error)
}

// A methodTable holds the protocol's own methods, and those of extensions. Once
// a server has it, it is replaced, never changed in place.
type methodTable struct {
	methods    map[string]method
	extensions []*extension
}

// methodTable returns the server's table, or else the one that it starts with.
func (s *Server) methodTable() *methodTable {
	if t := s.methods.Load(); t != nil {
		return t
	}
	return &methodTable{methods: map[string]method{
		wire.CallTool:      {wire.Always, (*run).callTool},
		wire.ReadResource:  {wire.Always, (*run).readResource},
		wire.GetPrompt:     {wire.Always, (*run).getPrompt},
		wire.Complete:      {wire.Always, (*run).complete},
		wire.ListTools:     {wire.Always, (*run).listTools},
		wire.ListResources: {wire.Always, (*run).listResources},
		wire.ListTemplates: {wire.Always, (*run).listTemplates},
		wire.ListPrompts:   {wire.Always, (*run).listPrompts},

		wire.Initialize:  {wire.Handshake, (*run).initialize},
		wire.Ping:        {wire.Handshake, (*run).ping},
		wire.SetLevel:    {wire.Handshake, (*run).setLevel},
		wire.Subscribe:   {wire.Handshake, (*run).subscribe},
		wire.Unsubscribe: {wire.Handshake, (*run).subscribe},

		wire.Discover: {wire.Stateless, (*run).discover},
		wire.Listen:   {wire.Stateless, (*run).listen},
	}}
}

// dispatch is the innermost Handler.
func dispatch(ctx context.Context, req *Request) (Result, error) {
	r := req.run
	if req.Method == wire.CallTool && req.Name != "" {
		return r.callTool(ctx, req) // the commonest request is spared the look-up
	}
	m, ok := r.server.methods.Load().methods[req.Method]
	if !ok {
		if g := r.server.anyGateway(); g != nil {
			return g.serveMethod(r, ctx, req)
		}
	}
	if !ok || !r.rev.Has(m.revisions) {
		return nil, methodNotFound(req.Method)
	}
	if req.Name == "" && wire.NameParam(req.Method) != "" {
		return nil, invalidParams(req.Method + ` needs "` + wire.NameParam(req.Method) + `", a string`)
	}
	return m.serve(r, ctx, req)
}

func methodNotFound(name string) *Error {
	return &Error{Code: CodeMethodNotFound, Message: "method not found: " + wire.Quote(name)}
}
