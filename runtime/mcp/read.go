package mcp

import (
	"context"
	"errors"
	"io/fs"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const maxURIBytes = 16 << 10

var errLongURI = invalidParams("the URI is longer than the limit of " + wire.Size(maxURIBytes))

// findResource returns the resource that serves a URI, and its variables. A
// hidden one is returned too, so that a broader template cannot stand in.
func (in *instance) findResource(uri string) (*entry, mcpjson.Raw) {
	uri = uritmpl.Normalize(uri)
	if e := in.catalog.Find(catalog.Resources, uri); e != nil {
		return e, mcpjson.Raw("{}")
	}
	for _, e := range in.catalog.List(catalog.Templates) {
		if variables := e.template.Match(uri); variables != nil {
			return e, variables
		}
	}
	return nil, nil
}

func (r *run) readResource(ctx context.Context, req *Request) (Result, error) {
	if len(req.Name) > maxURIBytes {
		return nil, errLongURI
	}
	e, variables := r.server.findResource(req.Name)
	if e == nil {
		if g := r.server.anyGateway(); g != nil {
			return g.readUnlisted(r, ctx, req)
		}
	}
	if exists, err := r.access(ctx, req.confine(e)); !exists {
		return nil, r.notFound(req.Name)
	} else if err != nil {
		return nil, err
	}
	r.entry = e
	ctx, req, middleware := descend(ctx, e, req)
	if middleware != nil {
		return middleware(ctx, req)
	}
	req.Arguments, req.mode = variables, mcpjson.Text
	if err := r.resume(req); err != nil {
		return nil, err
	}
	result, err := r.converse(ctx, job{entry: e, req: req})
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
