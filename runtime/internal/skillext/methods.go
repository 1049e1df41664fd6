package skillext

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// maxPage is below the default of other lists, as one entry may name 512 files.
const maxPage = 100

func list(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
	offered := req.OfferedResources(ctx)
	all := filesIn(offered)
	mains := slices.DeleteFunc(slices.Clone(all), func(r mcp.Resource) bool { return frontMatter(&r) == nil })
	var b wire.Builder
	b.Object("")
	if err := writePage(ctx, req, &b, "skills", mains, func(main *mcp.Resource) { all.writeEntry(&b, "", main) }); err != nil {
		return nil, err
	}
	return finish(ctx, &b, offered.Page)
}

func get(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
	uri, err := uriParam(req)
	if err != nil {
		return nil, err
	}
	offered := req.OfferedResources(ctx)
	all := filesIn(offered)
	i := slices.IndexFunc(all, func(r mcp.Resource) bool { return r.URI == uri && frontMatter(&r) != nil })
	if i < 0 {
		return nil, cmp.Or(req.CheckScopes(ctx, uri), invalidParams("no skill is served at "+wire.Quote(uri)))
	}
	var b wire.Builder
	b.Object("")
	all.writeEntry(&b, "skill", &all[i])
	return finish(ctx, &b, offered.Page)
}

func readDirectory(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
	uri, err := uriParam(req)
	if err != nil {
		return nil, err
	}
	offered := req.OfferedResources(ctx)
	children := filesIn(offered).children(uri)
	if children == nil {
		return nil, cmp.Or(req.CheckScopes(ctx, uri+mainFile), invalidParams(wire.Quote(uri)+" is not a directory of a skill"))
	}
	var b wire.Builder
	b.Object("")
	err = writePage(ctx, req, &b, "resources", children, func(child *mcp.Resource) {
		b.Object("")
		b.String("uri", child.URI)
		b.String("name", child.Name)
		b.Optional("description", child.Description)
		b.Optional("mimeType", child.MIMEType)
		if child.Size > 0 {
			b.Int("size", child.Size)
		}
		b.End()
	})
	if err != nil {
		return nil, err
	}
	return finish(ctx, &b, offered.Page)
}

// children returns the files and directories that are directly in a directory.
func (all files) children(directory string) (children []mcp.Resource) {
	if !strings.Contains(directory, "://") {
		return nil
	}
	for _, file := range all.below(directory) {
		segment, _, deeper := strings.Cut(file.URI[len(directory)+1:], "/")
		switch uri := directory + "/" + segment; {
		case !deeper:
			children = append(children, file)
		case children == nil || children[len(children)-1].URI != uri:
			name, _ := url.PathUnescape(segment)
			children = append(children, mcp.Resource{URI: uri, Name: cmp.Or(name, segment), MIMEType: "inode/directory"})
		}
	}
	return children
}

func uriParam(req *mcp.Request) (string, error) {
	uri, ok := req.Params().Get("uri").Text()
	if !ok {
		return "", invalidParams(req.Method + ` needs "uri", a string`)
	}
	return uri, nil
}

// writePage writes the page of a list that the request's cursor names, and the next cursor.
func writePage(ctx context.Context, req *mcp.Request, b *wire.Builder, key string, all []mcp.Resource, write func(*mcp.Resource)) error {
	var cursor catalog.Cursor
	if given := req.Params().Get("cursor"); !wire.Absent(given) && string(given) != `""` {
		var ok bool
		if cursor, ok = catalog.ParseCursor(req.Method, wire.Text(given)); !ok || cursor.Position > len(all) {
			return invalidParams("invalid cursor; list again from the start")
		}
	}
	end := min(len(all), cursor.Position+min(cmp.Or(mcp.ServerFrom(ctx).Options.PageSize, maxPage), maxPage))
	b.Array(key)
	for i := cursor.Position; i < end; i++ {
		write(&all[i])
	}
	b.EndArray()
	if end < len(all) {
		b.String("nextCursor", catalog.Cursor{Position: end}.Encode(req.Method))
	}
	return nil
}

// finish ends a result with the caching hints, in the revisions that have them.
func finish(ctx context.Context, b *wire.Builder, page mcp.Page) (mcp.Result, error) {
	if wire.ParseRevision(mcp.ClientFrom(ctx).Protocol).Has(wire.Stateless) {
		scope := "private"
		if page.Public {
			scope = "public"
		}
		b.Int("ttlMs", page.TTL.Milliseconds())
		b.String("cacheScope", scope)
	}
	b.End()
	return mcp.RawResult(b.B), b.Err
}

func invalidParams(message string) error {
	return &mcp.Error{Code: mcp.CodeInvalidParams, Message: message}
}
