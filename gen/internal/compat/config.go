package compat

import (
	"cmp"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// config compares what two servers are started with. A change breaks if a command
// line or an environment that suited the old one may not suit the new.
func (r *report) config(before, after *manifest.Config) {
	none := &manifest.Config{Settings: schema.NewObject()}
	a, b := cmp.Or(before, none), cmp.Or(after, none)
	r.subject = "configuration"
	r.setting(a.EnvPrefix != "", "prefix of variables", a.EnvPrefix, b.EnvPrefix)
	for _, name := range missing(b.Secrets, a.Secrets) {
		if schema.Property(schema.Body(a.Settings), name) != nil {
			r.addf(true, "setting %s: now a secret, so it has no flag", name)
		}
	}
	for _, name := range missing(a.Secrets, b.Secrets) {
		if schema.Property(schema.Body(b.Settings), name) != nil {
			r.addf(true, "setting %s: no longer a secret, so %s_FILE is not read", name, a.Variable(name))
		}
	}
	newComparison(r, direction{"settings", "setting", narrows}).schemas(nil, a.Settings, b.Settings)
}
