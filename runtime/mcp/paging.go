package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// pagesWorthKeeping is the length from which a list of resources is kept between
// its pages. A shorter one is made again for each.
const pagesWorthKeeping = 4

var errCursor = invalidParams("invalid cursor; list again from the start")

func (r *run) listTools(ctx context.Context, _ *Request) (Result, error) {
	return r.listEntries(ctx, catalog.Tools)
}

func (r *run) listPrompts(ctx context.Context, _ *Request) (Result, error) {
	return r.listEntries(ctx, catalog.Prompts)
}

func (r *run) listTemplates(ctx context.Context, _ *Request) (Result, error) {
	return r.listEntries(ctx, catalog.Templates)
}

func (r *run) listEntries(ctx context.Context, section catalog.Section) (Result, error) {
	entries := r.offered(ctx, section)
	cursor, ok := r.cursor(section)
	if !ok || cursor.Position > len(entries) {
		return nil, errCursor
	}
	l, end := r.newListing(section, cursor, len(entries))
	for _, e := range entries[cursor.Position:end] {
		switch e.Kind {
		case FeatureTool:
			l.tools = append(l.tools, r.listedTool(e))
		case FeatureResource:
			l.resources = append(l.resources, e.Resource)
		default:
			l.prompts = append(l.prompts, e.Prompt)
		}
	}
	return l, nil
}

func (r *run) cursor(section catalog.Section) (catalog.Cursor, bool) {
	cursor := r.call.Msg.Param("cursor")
	if wire.Absent(cursor) || string(cursor) == `""` {
		return catalog.Cursor{}, true
	}
	return catalog.ParseCursor(listKeys[section], wire.Text(cursor))
}

// newListing returns an empty page that starts at the cursor, and where it ends.
func (r *run) newListing(section catalog.Section, cursor catalog.Cursor, total int) (l *listing, end int) {
	l = &listing{section: section}
	l.TTL, l.Public = r.server.opts.ListTTL, !r.personal && !r.server.policy.Load().personal
	cursor.Position += min(total-cursor.Position, r.server.opts.PageSize)
	if cursor.Position < total {
		l.NextCursor = cursor.Encode(listKeys[section])
	}
	return l, cursor.Position
}

// A listedResource is a resource, or an instance of a template.
type listedResource struct {
	*Resource
	entry *entry
}

func (r *run) listResources(ctx context.Context, req *Request) (Result, error) {
	cursor, ok := r.cursor(catalog.Resources)
	if !ok {
		return nil, errCursor
	}
	snapshots, owner := &r.server.snapshots, r.from.Caller.Owner()
	all := snapshots.Find(cursor.Snapshot, owner)
	kept := all != nil
	if !kept {
		var err error
		if all, err = r.allResources(ctx, req); err != nil {
			return nil, err
		}
		if (len(all)-cursor.Position)/pagesWorthKeeping > r.server.opts.PageSize {
			cursor.Snapshot = cmp.Or(cursor.Snapshot, rand.Text())
			snapshots.Keep(cursor.Snapshot, owner, all)
		}
	}
	if cursor.Position > len(all) {
		return nil, errCursor
	}

	// A snapshot is one caller's, who may have lost access to part of it since.
	r.personal = r.personal || cursor.Snapshot != ""
	l, end := r.newListing(catalog.Resources, cursor, len(all))
	for _, listed := range all[cursor.Position:end] {
		if !kept || r.offers(ctx, listed.entry) {
			l.resources = append(l.resources, listed.Resource)
		}
	}
	if end == len(all) {
		snapshots.Drop(cursor.Snapshot, owner)
	}
	return l, nil
}

// allResources returns the resources that the request is offered, and then the
// instances of its templates.
func (r *run) allResources(ctx context.Context, req *Request) (all []listedResource, err error) {
	for _, e := range r.offered(ctx, catalog.Resources) {
		all = append(all, listedResource{e.Resource, e})
	}
	for _, e := range r.offered(ctx, catalog.Templates) {
		template := e.Resource
		if template.List == nil {
			continue
		}
		var instances []Resource
		_, err := r.invoke(withServer(ctx, e.home()), job{e, req, func(ctx context.Context) (err error) {
			instances, err = template.List(ctx)
			return err
		}})
		if err != nil {
			return nil, err
		}
		r.personal = r.personal || !template.Public
		for _, instance := range instances {
			if len(instance.Scopes) > 0 || instance.Toolset != "" {
				return nil, errors.New("the List of " + wire.Quote(template.URI) + " gave an instance Scopes or a Toolset, which only the template can have")
			}
			if r.server.catalog.Find(catalog.Resources, uritmpl.Normalize(instance.URI)) != nil {
				continue // that resource decides who sees it
			}
			instance.Description = cmp.Or(instance.Description, template.Description)
			instance.MIMEType = cmp.Or(instance.MIMEType, template.MIMEType)
			all = append(all, listedResource{&instance, e})
		}
	}
	return all, nil
}
