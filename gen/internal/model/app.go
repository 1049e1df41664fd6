package model

// AppPath is the import path of the package that serves views.
const AppPath = "github.com/mcpgen/mcpgen/runtime/mcpapp"

// An App holds the options of //mcp:app that a plain resource lacks.
type App struct {
	// The origins that the view may reach, by the purpose.
	Connect, Resources, Frames, Base []string

	Permissions []string
	Domain      string
	Border      *bool // nil when not stated
}

// app adds what a resource needs if it is a view.
func (n needs) app(r *Resource) {
	if a := r.App; a != nil {
		n.add(r.Value.Bytes || len(a.Connect)+len(a.Resources)+len(a.Frames)+len(a.Base)+len(a.Permissions) > 0, "string")
		n.add(a.Border != nil, "new", "true", "false")
	}
}
