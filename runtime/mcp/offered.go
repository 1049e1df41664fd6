package mcp

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
)

// OfferedResources is for the handler of an extension's method. It returns copies of
// the resources with a fixed URI that the options, filters and scopes offer to the
// request, those of mounted servers too. They are all on one page, whose TTL and
// Public say how an answer made from them may be cached.
func (r *Request) OfferedResources(ctx context.Context) *ResourceList {
	list := new(ResourceList)
	for _, e := range r.run.offered(ctx, catalog.Resources) {
		list.Resources = append(list.Resources, e.Resource.clone())
	}
	page, _ := r.run.newListing(catalog.Resources, catalog.Cursor{}, 0)
	list.Page = page.Page
	return list
}

// CheckScopes is for the handler of an extension's method. If the request lacks the
// scopes to read a URI, it returns the error that a read would get, by which the
// client can ask for them: return it. For a URI that is hidden or unknown it returns nil.
func (r *Request) CheckScopes(ctx context.Context, uri string) error {
	if len(uri) > maxURIBytes {
		return errLongURI
	}
	e, _ := r.run.server.findResource(uri)
	_, err := r.run.access(ctx, e)
	return err
}
