package analyze

import "github.com/mcpgen/mcpgen/gen/internal/directive"

// setDefaults reads an //mcp:defaults, before any type is modelled.
func (a *analyzer) setDefaults(d *directive.Directive) {
	if a.defaults != nil {
		a.Errorf(d.Pos, "the package already has //mcp:defaults, at %s", a.where(a.defaults.Pos, d.Pos)).Hint("join the two")
		return
	}
	a.defaults = d
	a.decoded.sqlNull, a.encoded.sqlNull = d.Options.Flag("sqlnull"), d.Options.Flag("sqlnull")
}
