package analyze

import "github.com/mcpgen/mcpgen/gen/internal/directive"

// setDefaults reads an //mcp:defaults, before any type is modelled.
func (a *analyzer) setDefaults(d *directive.Directive) {
	if a.defaults != nil {
		a.Errorf(d.Pos, "the package already has //mcp:defaults, at %s", a.where(a.defaults.Pos, d.Pos)).Hint("join the two")
		return
	}
	a.defaults = d
	a.checkToolset(d.Options.Get("toolset"))
	a.decoded.sqlNull, a.encoded.sqlNull = d.Options.Flag("sqlnull"), d.Options.Flag("sqlnull")
}

// optionOrDefault returns a feature's option or else the package's, or nil.
func (a *analyzer) optionOrDefault(opts directive.Options, name string) *directive.Option {
	if o := opts.Get(name); o != nil || a.defaults == nil {
		return o
	}
	return a.defaults.Options.Get(name)
}
