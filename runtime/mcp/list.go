package mcp

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

func (r *run) listTools(context.Context, *Request) (Result, error) {
	tools, private := offered(r, r.server.tools.all())
	return r.page("tools", len(tools), private, func(e encoder, i int) { e.tool(&tools[i].Tool) })
}

func (r *run) listPrompts(context.Context, *Request) (Result, error) {
	prompts, private := offered(r, r.server.prompts.all())
	return r.page("prompts", len(prompts), private, func(e encoder, i int) { e.prompt(&prompts[i].Prompt) })
}

func (r *run) listTemplates(context.Context, *Request) (Result, error) {
	templates, private := offered(r, r.server.templates.all())
	return r.page("resourceTemplates", len(templates), private, func(e encoder, i int) {
		e.resource("uriTemplate", &templates[i].Resource)
	})
}

func (r *run) listResources(ctx context.Context, _ *Request) (Result, error) {
	fixed, private := offered(r, r.server.resources.all())
	templates, privateTemplates := offered(r, r.server.templates.all())
	private = private || privateTemplates
	resources := make([]*Resource, 0, len(fixed))
	for _, f := range fixed {
		resources = append(resources, &f.Resource)
	}
	for _, t := range templates {
		if t.List == nil {
			continue
		}
		instances, err := t.List(ctx)
		if err != nil {
			return nil, err
		}
		private = private || !t.Public
		for _, instance := range instances {
			if len(instance.Scopes) > 0 || instance.Toolset != "" {
				return nil, errors.New("the List of " + wire.Quote(t.URI) + " gave an instance Scopes or a Toolset, which only the template can have")
			}
			if r.server.resources.get(uritmpl.Normalize(instance.URI)) != nil {
				continue // that resource decides who sees it
			}
			instance.Description = cmp.Or(instance.Description, t.Description)
			instance.MIMEType = cmp.Or(instance.MIMEType, t.MIMEType)
			resources = append(resources, &instance)
		}
	}
	return r.page("resources", len(resources), private, func(e encoder, i int) { e.resource("uri", resources[i]) })
}

// page returns the part of a list that the cursor asks for. A cursor is only a
// position, so any replica can continue a list.
func (r *run) page(key string, total int, private bool, entry func(e encoder, i int)) (Result, error) {
	start := 0
	if cursor := r.call.Msg.Param("cursor"); !wire.Absent(cursor) && string(cursor) != `""` {
		decoded, _ := base64.RawURLEncoding.DecodeString(wire.Text(cursor))
		start, _ = strconv.Atoi(strings.TrimPrefix(string(decoded), key+":"))
		if start <= 0 || start > total || newCursor(key, start) != wire.Text(cursor) {
			return nil, invalidParams("invalid cursor; list again from the start")
		}
	}
	end := start + min(total-start, r.server.opts.PageSize)
	return reply{members: func(e encoder) {
		e.Array(key)
		for i := start; i < end; i++ {
			entry(e, i)
		}
		if e.EndArray(); end < total {
			e.String("nextCursor", newCursor(key, end))
		}
		e.cacheHints(r.server.opts.ListTTL, !private)
	}}, nil
}

func newCursor(key string, position int) string {
	return base64.RawURLEncoding.EncodeToString([]byte(key + ":" + strconv.Itoa(position)))
}
