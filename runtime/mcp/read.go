package mcp

import (
	"context"
	"errors"
	"io/fs"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const maxURIBytes = 16 << 10

var errLongURI = invalidParams("the URI is longer than the limit of " + wire.Size(maxURIBytes))

// findResource returns the resource that serves a URI, and its variables. A
// hidden one is returned too, so that a broader template cannot stand in.
func (in *instance) findResource(uri string) (*resource, mcpjson.Raw) {
	uri = uritmpl.Normalize(uri)
	if f := in.resources.get(uri); f != nil {
		return f, mcpjson.Raw("{}")
	}
	for _, f := range in.templates.all() {
		if variables := f.template.Match(uri); variables != nil {
			return f, variables
		}
	}
	return nil, nil
}

func (r *run) readResource(ctx context.Context, req *Request) (Result, error) {
	if len(req.Name) > maxURIBytes {
		return nil, errLongURI
	}
	f, variables := r.server.findResource(req.Name)
	if f == nil || r.server.hides(&f.access) {
		return nil, r.notFound(req.Name)
	}
	req.Arguments, req.mode, r.more().resource = variables, mcpjson.Text, f
	if err := r.admit(&f.access, req); err != nil {
		return nil, err
	}
	result, err := r.converse(ctx, req, func() (Result, error) { return f.handler(ctx, req) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, r.notFound(req.Name)
	}
	return result, invalidArguments(wire.Cut(req.Name, 200), err)
}

func (r *run) notFound(uri string) *Error {
	code := CodeInvalidParams
	if r.rev.Has(wire.NotFoundCode) {
		code = CodeResourceNotFound
	}
	var b wire.Builder
	b.Object("")
	b.String("uri", uri)
	b.End()
	return &Error{Code: code, Message: "resource not found: " + wire.Quote(uri), Data: b.B}
}

// invalidArguments gives a decoder's error its code, and passes others on.
func invalidArguments(name string, err error) error {
	if text, ok := argumentFaults(name, err); ok {
		return invalidParams(text)
	}
	return err
}
