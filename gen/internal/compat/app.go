package compat

import "github.com/mcpgen/mcpgen/gen/internal/manifest"

// meta compares two features' _meta, and in detail what it says about Apps. A
// view's policy limits only that view, so no change in it breaks a client.
func (r *report) meta(before, after *manifest.Feature) {
	a, b := before.UI(), after.UI()
	r.wording("_meta", !sameJSON(a.Rest, b.Rest))

	r.setting(false, "app", a.App, b.App)
	r.flag("offered to the model", !a.NoModel, !b.NoModel, true)
	r.flag("offered to views", !a.NoViews, !b.NoViews, true)

	for i, purpose := range manifest.OriginPurposes {
		r.members(purpose.Verb, a.Origins[i], b.Origins[i])
	}
	r.members("asks for the permission", a.Permissions, b.Permissions)
	r.setting(false, "domain", a.Domain, b.Domain)
	r.setting(false, "border preference", a.Border, b.Border)
}

func (r *report) members(verb string, before, after []string) {
	for _, name := range missing(after, before) {
		r.addf(false, "now %s %s", verb, name)
	}
	for _, name := range missing(before, after) {
		r.addf(false, "no longer %s %s", verb, name)
	}
}
