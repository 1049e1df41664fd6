// Package mcpapp serves MCP Apps: HTML views that a host shows for a tool's
// result, and that can call the server's tools through the host.
//
// //mcp:app generates a call of [Add], and the option app= of //mcp:tool one of
// [ToolMeta]. A view is an ordinary resource, so toolsets, scopes, filters and
// mounts apply to it. A host without Apps ignores it and uses the tool's result.
package mcpapp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/appui"
	"github.com/mcpgen/mcpgen/internal/names"
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An App describes a view. By default the host lets it reach no origin.
//
// An origin is a scheme, a host and an optional port, as in https://example.com.
// The host may start with "*." to mean any subdomain, and the port may be "*".
type App struct {
	// Name ends its URI. It is 1 to 128 ASCII letters, digits, underscores, hyphens
	// and dots, and not dots alone.
	Name        string
	Title       string
	Description string
	Icons       []mcp.Icon
	// Toolset and Scopes are as in [mcp.Resource].
	Toolset string
	Scopes  []string

	// Connect lists the origins for fetch, XMLHttpRequest and WebSocket.
	Connect []string
	// Resources lists the origins of scripts, styles, images, fonts and media.
	Resources []string
	// Frames lists the origins of nested frames.
	Frames []string
	// Base lists the origins that a base element may name.
	Base []string
	// Permissions asks for any of "camera", "microphone", "geolocation" and
	// "clipboardWrite". The host may refuse.
	Permissions []string
	// Domain asks the host to give the view an origin of its own. Each host has its
	// own rule for what it accepts here.
	Domain string
	// Border asks the host to draw a border and a background, or not to. Nil
	// leaves it to the host.
	Border *bool

	// Meta is an object with more members for _meta. The fields above are added
	// to its "ui", and replace what is there.
	Meta mcpjson.Raw
}

// Add serves an HTML document as the view ui://SERVER/NAME, and declares the
// extension, also in any server that s is mounted in. SERVER is s.Options.Name
// as it is now, or "server" if that is empty.
//
// Clients learn of the extension when they connect, so add the first view before
// serving. Add fails if the name is illegal or taken, html is empty or not UTF-8,
// or another field is malformed.
func Add(s *mcp.Server, app App, html string) error {
	if err := add(s, &app, html); err != nil {
		return fmt.Errorf("cannot add app %q: %w", app.Name, err)
	}
	return nil
}

func add(s *mcp.Server, app *App, html string) error {
	// A host passes the view on as text, in which the mark would hide the doctype.
	html = strings.TrimPrefix(html, "\uFEFF")
	switch {
	case !names.Legal(app.Name) || strings.Trim(app.Name, ".") == "":
		return errors.New("its name is not " + names.Rule + ", other than dots alone")
	case strings.TrimSpace(html) == "":
		return errors.New("its HTML is empty")
	case !utf8.ValidString(html):
		return errors.New("its HTML is not UTF-8")
	}
	ui, err := app.ui()
	if err != nil {
		return err
	}
	meta, err := withUI(app.Meta, ui)
	if err != nil {
		return err
	}
	// Hosts review the policy in the list, and enforce the one that comes with a read.
	err = s.AddResource(mcp.Resource{
		URI: appui.URI(s.Options.Name, app.Name), Name: app.Name, Title: app.Title, Description: app.Description,
		MIMEType: appui.MIMEType, Icons: app.Icons, Meta: meta, Toolset: app.Toolset, Scopes: app.Scopes,
	}, func(context.Context, *mcp.Request) (*mcp.ResourceResult, error) {
		return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Text: html, Meta: meta}}}, nil
	})
	if err != nil {
		return err
	}
	return s.AddExtension(mcp.Extension{Name: appui.Extension, Settings: mcpjson.Raw(appui.Settings), Shared: true})
}

// ToolMeta returns the [mcp.Tool].Meta of a tool whose result hosts show in the
// view of that name on s. It keeps the members of meta, which may be nil. If meta
// is not an object it is returned as it is, for [mcp.Server.AddTool] to refuse.
func ToolMeta(s *mcp.Server, app string, meta mcpjson.Raw) mcpjson.Raw {
	linked, err := withUI(meta, rawschema.Object{{Name: "resourceUri", Value: rawschema.String(appui.URI(s.Options.Name, app))}})
	if err != nil {
		return meta
	}
	return linked
}

// Supported reports whether the request's client has declared that it shows views.
// Some hosts show them without saying so, so return a useful result either way.
func Supported(ctx context.Context) bool {
	declared := mcp.ClientFrom(ctx).Capabilities.Get("extensions").Get(appui.Extension)
	for mimeType := range declared.Get("mimeTypes").Elements() {
		if text, _ := mimeType.Text(); text == appui.MIMEType {
			return true
		}
	}
	return false
}
