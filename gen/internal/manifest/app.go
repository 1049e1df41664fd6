package manifest

import (
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/listing"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/internal/appui"
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpapp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func (b *builder) app(r *model.Resource) error {
	app := listing.App(r)
	record(b.Unlisted.Resources, appui.URI(b.server.Options.Name, app.Name), Unlisted{Toolset: app.Toolset, Scopes: app.Scopes})
	app.Scopes = nil
	return mcpapp.Add(b.server, app, "<!doctype html>") // no list shows the document
}

// IsApp reports whether the feature is a view of the Apps extension.
func (f *Feature) IsApp() bool { return f.MIMEType == appui.MIMEType }

// UI is what a feature's _meta says to hosts of the Apps extension.
type UI struct {
	// Of a tool: its view's URI, and who may not call it.
	App              string
	NoModel, NoViews bool

	// Of a view. Origins holds its lists, in the order of [OriginPurposes].
	Origins     [len(OriginPurposes)][]string
	Permissions []string
	Domain      string
	Border      string // "true", "false" or ""

	// Rest is the _meta without all that, or nil if nothing is left.
	Rest mcpjson.Raw
}

// OriginPurposes describes the lists of a view's Content Security Policy.
var OriginPurposes = [...]struct{ key, Verb string }{
	{"connectDomains", "connects to"}, {"resourceDomains", "loads resources from"},
	{"frameDomains", "embeds frames from"}, {"baseUriDomains", "takes its base URI from"},
}

// UI reads the feature's _meta. A member of the wrong type counts as absent.
func (f *Feature) UI() (u UI) {
	meta, ui := rawschema.Open(f.Meta), rawschema.Open(f.Meta.Get("ui"))
	var read rawschema.Object
	switch {
	case f.InputSchema != nil:
		read = ui.Take("resourceUri", "visibility")
	case f.IsApp():
		read = ui.Take("csp", "permissions", "domain", "prefersBorder")
	}
	if read == nil {
		return UI{Rest: f.Meta}
	}

	u.App, u.Domain, u.Border = read.Text("resourceUri"), read.Text("domain"), string(read.Get("prefersBorder"))
	if callers := read.Texts("visibility"); read.Get("visibility").Kind() == mcpjson.Array {
		u.NoModel, u.NoViews = !slices.Contains(callers, "model"), !slices.Contains(callers, "app")
	}
	for i, purpose := range OriginPurposes {
		u.Origins[i] = rawschema.Open(read.Get("csp")).Texts(purpose.key)
	}
	for name := range read.Get("permissions").Members() {
		u.Permissions = append(u.Permissions, name)
	}

	if meta.Set("ui", ui.Raw()); ui == nil {
		meta.Take("ui")
	}
	if meta != nil {
		u.Rest = meta.Raw()
	}
	return u
}
