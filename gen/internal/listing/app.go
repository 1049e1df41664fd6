package listing

import (
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpapp"
)

// App returns the argument of mcpapp.Add, for a resource that is a view.
func App(r *model.Resource) mcpapp.App {
	a := r.App
	return mcpapp.App{
		Name: r.Name, Title: r.Title, Description: r.Description, Icons: icons(r.Icons), Meta: meta(r.Meta), Toolset: r.Toolset, Scopes: r.Scopes,
		Connect: a.Connect, Resources: a.Resources, Frames: a.Frames, Base: a.Base, Permissions: a.Permissions, Domain: a.Domain, Border: a.Border,
	}
}
