package analyze

import (
	"go/token"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
	"github.com/mcpgen/mcpgen/internal/appui"
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// apps reads each //mcp:app. It must precede the package's tools, which name them.
func (a *analyzer) apps(marks []mark) {
	for _, m := range marks {
		if m.Name == "app" {
			a.app(m)
		}
	}
}

func (a *analyzer) app(m mark) {
	opts := m.Options
	isString, isBytes, named := textOrBytes(m.obj.Type())
	r := &model.Resource{
		Feature: a.feature(m),
		Value:   &model.Value{Name: m.obj.Name(), Bytes: isBytes, Named: named},
		App: &model.App{
			Connect: a.origins(opts.Get("connect")), Resources: a.origins(opts.Get("resources")),
			Frames: a.origins(opts.Get("frames")), Base: a.origins(opts.Get("base")),
			Permissions: a.permissions(opts.Get("permissions")), Domain: opts.Value("domain"), Border: stated(opts, "border"),
		},
	}
	a.out.Resources = append(a.out.Resources, r)
	if o := opts.Get("name"); o != nil && o.Value != "" && strings.Trim(o.Value, ".") == "" {
		a.Errorf(o.ValuePos, "%q is not a valid app name", o.Value).Hint("it ends a URI, so it cannot be dots alone")
	}
	a.checkUIMeta(opts, r.Meta, map[string]string{
		"csp": "use the options connect=, resources=, frames= and base=", "permissions": "use the option permissions=",
		"domain": "use the option domain=", "prefersBorder": "use the option border",
	})
	if isString || isBytes {
		a.checkView(m, r)
	} else {
		a.Errorf(m.Pos, "%s is not a string or a []byte", m.obj.Name()).Hint("embed one HTML file in a string, with //go:embed")
	}
}

func (a *analyzer) origins(o *directive.Option) (origins []string) {
	for _, text := range a.list(o, func(text string) bool { return text != "" }, "separate origins with commas") {
		if _, err := appui.ParseOrigin(text, o.Name == "connect"); err != nil {
			a.Errorf(o.ValuePos, "%q is not a valid origin: %v", text, err).
				Hint("write one as https://api.example.com, https://*.example.com or http://localhost:8080, and separate them with commas")
		} else if !slices.Contains(origins, text) {
			origins = append(origins, text)
		}
	}
	return origins
}

func (a *analyzer) permissions(o *directive.Option) []string {
	all := a.list(o, func(name string) bool { return name != "" }, "separate permissions with commas")
	for _, name := range all {
		if !slices.Contains(appui.Permissions, name) {
			a.Errorf(o.ValuePos, "unknown permission %q", name).Respell(name, "the permissions are", appui.Permissions)
		}
	}
	return all
}

// checkUIMeta refuses the members of a meta='s "ui" that hints has a remedy for.
func (a *analyzer) checkUIMeta(opts directive.Options, meta string, hints map[string]string) {
	ui := mcpjson.Raw(meta).Get("ui")
	if ui != nil && ui.Kind() != mcpjson.Object {
		a.Errorf(opts.Get("meta").ValuePos, `"ui" in meta must be an object`).Hint("hosts read the settings of Apps there")
	}
	for key := range ui.Members() {
		if hint := hints[key]; hint != "" {
			a.Errorf(opts.Get("meta").ValuePos, "meta cannot set ui.%s", key).Hint("%s", hint)
		}
	}
}

// toolApp reads a tool's app= and visibility=.
func (a *analyzer) toolApp(t *model.Tool, opts directive.Options) {
	app, visibility := opts.Get("app"), opts.Get("visibility")
	if app == nil && visibility == nil {
		return
	}
	const onTheApp = "hosts ignore it on a tool: give it to the //mcp:app"
	a.checkUIMeta(opts, t.Meta, map[string]string{
		"resourceUri": "use the option app=", "visibility": "use the option visibility=", "csp": onTheApp, "permissions": onTheApp,
	})
	if visibility != nil {
		callers := a.list(visibility, func(name string) bool { return name == "app" || name == "model" }, "write app for views alone, model for the model alone, or model,app")
		meta, ui := rawschema.Open(mcpjson.Raw(t.Meta)), rawschema.Open(mcpjson.Raw(t.Meta).Get("ui"))
		ui.Set("visibility", rawschema.Strings(slices.Compact(callers)))
		meta.Set("ui", ui.Raw())
		t.Meta = string(meta.Raw())
	}
	if app != nil {
		t.App = app.Value
		a.checkLink(t, app)
	}
}

// checkLink checks that whoever is offered a tool can read its view.
func (a *analyzer) checkLink(t *model.Tool, o *directive.Option) {
	var known []string
	for _, r := range a.out.Resources {
		if r.App == nil {
			continue
		}
		if known = append(known, r.Name); r.Name != t.App {
			continue
		}
		if r.Toolset != "" && r.Toolset != t.Toolset {
			a.Warnf(o.ValuePos, "--toolsets can offer tool %q without its app, which is in the toolset %s", t.Name, r.Toolset).
				Hint("put both in one toolset, or the app in none")
		}
		for _, scope := range r.Scopes {
			if !slices.Contains(t.Scopes, scope) {
				a.Warnf(o.ValuePos, "a caller of tool %q may lack the scope %s, which its app needs", t.Name, scope).
					Hint("give the tool that scope too, or take it from the app")
			}
		}
		return
	}
	a.Errorf(o.ValuePos, "this package has no app named %q", t.App).
		Hint("write //mcp:app above a string or []byte that holds its HTML").Suggest(t.App, "its apps are", known)
}

// checkAppURIs reports each resource at the URI that a view has on the server of
// pkgs[0], which is known only once they are put together.
func (p *program) checkAppURIs(pkgs []*source.Package, m *model.Package) {
	if m == nil || m.Server == nil {
		return
	}
	views := map[string]token.Pos{}
	var resources []claim
	for _, pkg := range pkgs {
		for _, c := range p.claims[pkg] {
			switch c.kind {
			case "app":
				views[uritmpl.Normalize(appui.URI(m.Server.Name, c.name))] = c.pos
			case "resource URI":
				resources = append(resources, c)
			}
		}
	}
	for _, c := range resources {
		if pos, taken := views[uritmpl.Normalize(c.name)]; taken {
			p.Errorf(c.pos, "uri %q is already served, by the app at %s", c.name, p.where(pos, c.pos)).Hint("give each its own")
		}
	}
}
