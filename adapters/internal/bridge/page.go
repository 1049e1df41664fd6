package bridge

import (
	"context"
	"slices"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Page is one page of a host's list, whose entries are of type T.
type Page[T any] struct {
	Kind    *Kind
	Entries []T
	Last    bool
	Key     func(T) string
	Decode  func(mcpjson.Raw) (T, error)
}

// Correct returns the page with the server's features as the server lists them
// to this request, whose params are for encoding/json. Aliases and hidden features
// are gone, and the last page of resources gains the templates' instances.
// private reports that another caller might get another page. With an error come
// the native entries alone.
func (p Page[T]) Correct(ctx context.Context, b *Bridge, peer Peer, params any) (entries []T, private bool, err error) {
	all := *b.held.Load()
	isHeld := func(entry T) bool { return all[p.Kind][p.Key(entry)].listing != "" }
	instances := p.Last && p.Kind == Resources && len(all[Templates]) > 0
	if !instances && !slices.ContainsFunc(p.Entries, isHeld) {
		return p.Entries, false, nil
	}
	native := slices.DeleteFunc(slices.Clone(p.Entries), isHeld)
	offered, order, private, err := b.list(ctx, peer, p.Kind, params)
	if err != nil {
		return native, true, err
	}

	entries = make([]T, 0, len(p.Entries))
	add := func(listing mcpjson.Raw) {
		if listing != nil && err == nil {
			var entry T
			entry, err = p.Decode(listing)
			entries = append(entries, entry)
		}
	}
	for _, entry := range p.Entries {
		if isHeld(entry) {
			add(offered[p.Key(entry)])
		} else {
			entries = append(entries, entry)
		}
		delete(offered, p.Key(entry))
	}
	if instances {
		for _, r := range b.server.Resources() {
			delete(offered, r.URI)
		}
		for _, uri := range order {
			add(offered[uri])
		}
	}
	if err != nil {
		return native, true, err
	}
	return entries, private, nil
}

// list returns all that the server offers to a request, by key and in order.
func (b *Bridge) list(ctx context.Context, peer Peer, kind *Kind, hostParams any) (offered map[string]mcpjson.Raw, order []string, private bool, err error) {
	params, err := encode(hostParams)
	if err != nil {
		return nil, nil, false, err
	}
	params.Take("cursor")
	offered = map[string]mcpjson.Raw{}
	for {
		page, err := b.call(ctx, peer, kind.Method, params)
		if err != nil {
			return nil, nil, false, err
		}
		private = private || text(page.Get("cacheScope")) == "private"
		for entry := range page.Get(kind.member).Elements() {
			key := text(entry.Get(kind.key))
			offered[key], order = entry, append(order, key)
		}
		cursor := text(page.Get("nextCursor"))
		if cursor == "" {
			return offered, order, private, nil
		}
		params.Set("cursor", rawschema.String(cursor))
	}
}
