package mcp

import (
	"context"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Completer suggests values for an argument, given what the user has typed
// so far. [Argument] gives the arguments already filled in. The client gets
// the first 100 values, and their total.
type Completer func(ctx context.Context, prefix string) ([]string, error)

// CompleteFrom returns a completer that offers the values that start with the
// prefix, in any letter case.
func CompleteFrom(values ...string) Completer {
	return func(_ context.Context, prefix string) ([]string, error) {
		prefix = strings.ToLower(prefix)
		var matches []string
		for _, v := range values {
			if strings.HasPrefix(strings.ToLower(v), prefix) {
				matches = append(matches, v)
			}
		}
		return matches, nil
	}
}

// Argument returns, to a [Completer], another argument that the user has
// already filled in, or "".
func Argument(ctx context.Context, name string) string {
	return wire.Text(runFrom(ctx).copyOf(func(c *core.Call) mcpjson.Raw {
		return c.Msg.Param("context").Get("arguments").Get(name)
	}))
}

const maxCompletions = 100

func (r *run) complete(ctx context.Context, req *Request) (Result, error) {
	e, completers, err := r.findCompleters(ctx, req, r.call.Msg.Param("ref"))
	if err != nil {
		return nil, err
	}
	ctx, req, middleware := descend(ctx, e, req)
	if middleware != nil {
		return middleware(ctx, req)
	}
	argument := r.call.Msg.Param("argument")
	name, ok := argument.Get("name").Text()
	if !ok {
		return nil, invalidParams(`completion/complete needs "argument", with a "name" and a "value"`)
	}
	var values []string
	if complete := completers[name]; complete != nil {
		_, err := r.invoke(ctx, job{e, req, func(ctx context.Context) (err error) {
			values, err = complete(ctx, wire.Text(argument.Get("value")))
			return err
		}})
		if err != nil {
			return nil, err
		}
	}
	return r.finished(e, reply{members: func(e encoder) {
		e.Object("completion")
		e.Strings("values", values[:min(len(values), maxCompletions)])
		e.Int("total", int64(len(values)))
		e.Bool("hasMore", len(values) > maxCompletions)
		e.End()
	}}), nil
}

func (r *run) findCompleters(ctx context.Context, req *Request, ref mcpjson.Raw) (*entry, map[string]Completer, error) {
	switch wire.Text(ref.Get("type")) {
	case "ref/prompt":
		e, err := r.findPrompt(ctx, req, wire.Text(ref.Get("name")))
		if err != nil {
			return nil, nil, err
		}
		return e, e.Prompt.Complete, nil
	case "ref/resource":
		uri := wire.Text(ref.Get("uri"))
		e := r.server.catalog.Find(locate(FeatureResource, uri))
		exists, err := r.access(ctx, e)
		if !exists {
			return nil, nil, invalidParams("unknown resource template " + wire.Quote(uri))
		}
		return e, e.Resource.Complete, err
	}
	return nil, nil, invalidParams(`completion/complete needs "ref", of type "ref/prompt" or "ref/resource"`)
}
