// Package compat finds what changed between two manifests, and which changes
// break clients.
//
// A change is compatible if every request that the old server took is still
// taken, and every result is still one that the old server promised, new
// fields aside. Where that cannot be shown, the change counts as breaking.
package compat

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// A Change is one difference between two manifests.
type Change struct {
	Breaking bool
	Subject  string // such as "tool search"
	Message  string
}

// Changes lists the differences, in the order of the manifests.
func Changes(before, after *manifest.Manifest) []Change {
	r := &report{budget: budgetFor(before, after)}
	r.server(before, after)
	r.config(before.Config, after.Config)
	r.features("tool", before.Tools, after.Tools, aliasKeys)
	r.features("resource", before.Resources, resourcesAfter(before, after), uriKeys)
	r.features("resource", before.Templates, after.Templates, templateKeys)
	r.features("prompt", before.Prompts, after.Prompts, nil)
	r.skills(before.Skills, after.Skills)
	return r.changes
}

type report struct {
	changes    []Change
	subject    string
	proofs     map[[2]string]bool // answers of patternWithin
	proofSteps int                // that they have taken

	budget int64 // see spend
	depth  int   // of the schemas being compared
}

func (r *report) addf(breaking bool, format string, args ...any) {
	r.changes = append(r.changes, Change{breaking, r.subject, fmt.Sprintf(format, args...)})
}

// setting reports a short value that changed.
func (r *report) setting(breaking bool, name, before, after string) {
	if before != after {
		r.addf(breaking, "%s", transition(name, before, after))
	}
}

func transition(name, before, after string) string {
	switch {
	case before == "":
		return name + " " + after + " added"
	case after == "":
		return name + " " + before + " removed"
	}
	return name + " changed from " + before + " to " + after
}

// wording reports a change in something that only people and models read.
func (r *report) wording(name string, changed bool) {
	if changed {
		r.addf(false, "%s changed", name)
	}
}

func (r *report) server(before, after *manifest.Manifest) {
	a, b := before.Server, after.Server
	r.subject = "server"
	r.setting(false, "name", a.Name, b.Name)
	r.setting(false, "version", a.Version, b.Version)
	r.wording("title", a.Title != b.Title)
	r.wording("icon", !reflect.DeepEqual(a.Icons, b.Icons))
	r.wording("instructions", a.Instructions != b.Instructions)
	for _, name := range missing(toolsets(before), toolsets(after)) {
		r.addf(true, "toolset %s removed, so --toolsets refuses it", name)
	}
}

func toolsets(m *manifest.Manifest) (names []string) {
	for _, f := range slices.Concat(m.Tools, m.Resources, m.Templates, m.Prompts) {
		if f.Toolset != "" {
			names = append(names, f.Toolset)
		}
	}
	for _, s := range m.Skills {
		if s.Toolset != "" {
			names = append(names, s.Toolset)
		}
	}
	return names
}

// missing returns those of names that are not among others, once each.
func missing(names, others []string) (absent []string) {
	known := map[string]bool{}
	for _, name := range others {
		known[name] = true
	}
	for _, name := range names {
		if !known[name] {
			known[name], absent = true, append(absent, name)
		}
	}
	return absent
}

// A keyFunc returns the keys by which a feature is found when its ID is gone.
type keyFunc func(*manifest.Feature) []string

func aliasKeys(f *manifest.Feature) []string { return append([]string{f.Name}, f.Aliases...) }

func (r *report) features(kind string, before, after []*manifest.Feature, keys keyFunc) {
	byID, byKey := map[string]*manifest.Feature{}, map[string]*manifest.Feature{}
	for _, f := range slices.Backward(after) { // so that the first with a key wins
		if byID[f.ID()] = f; keys != nil {
			for _, key := range keys(f) {
				byKey[key] = f
			}
		}
	}
	continued := map[*manifest.Feature]bool{}
	for _, old := range before {
		r.subject = kind + " " + old.ID()
		next := byID[old.ID()]
		if next == nil && keys != nil {
			next = byKey[keys(old)[0]]
		}
		if next == nil {
			r.addf(true, "removed")
		} else {
			continued[next] = true
			r.feature(kind, old, next)
		}
		// An alias must still lead somewhere, and that must take its calls.
		for _, alias := range old.Aliases {
			switch target := byKey[alias]; {
			case target == nil:
				r.addf(true, "alias %s removed", alias)
			case target != next:
				r.subject = kind + " " + alias
				r.addf(false, "no longer an alias of %s", old.Name)
				r.contract(old, target)
				r.subject = kind + " " + old.ID()
			}
		}
	}
	for _, f := range after {
		if !continued[f] {
			r.subject = kind + " " + f.ID()
			r.addf(false, "added")
		}
	}
}

func (r *report) feature(kind string, a, b *manifest.Feature) {
	switch {
	case kind == "resource":
		r.setting(false, "URI", a.URI, b.URI)
		r.setting(false, "URI template", a.URITemplate, b.URITemplate)
		r.setting(false, "name", a.Name, b.Name)
	case a.Name != b.Name:
		r.addf(false, "renamed to %s, with an alias", b.Name)
	}
	r.wording("title", a.Title != b.Title)
	r.wording("description", a.Description != b.Description)
	r.wording("icon", !reflect.DeepEqual(a.Icons, b.Icons))
	r.meta(a, b)
	for _, alias := range missing(b.Aliases, aliasKeys(a)) {
		r.addf(false, "alias %s added", alias)
	}
	r.contract(a, b)
}

// contract compares what a caller of a relies on with what b does.
func (r *report) contract(a, b *manifest.Feature) {
	r.flag("read-only", a.Hints.ReadOnly, b.Hints.ReadOnly, true)
	if a.Hints.ReadOnly == b.Hints.ReadOnly {
		r.flag("destructive", assumed(a.Hints.Destructive), assumed(b.Hints.Destructive), false)
	}
	r.flag("idempotent", a.Hints.Idempotent, b.Hints.Idempotent, false)
	r.flag("open-world", assumed(a.Hints.OpenWorld), assumed(b.Hints.OpenWorld), false)
	r.flag("strict", a.Strict, b.Strict, false)
	r.setting(false, "timeout", a.Timeout, b.Timeout)
	r.setting(false, "rate limit", a.Rate, b.Rate)
	r.setting(b.Task == "required", "task mode", a.Task, b.Task)
	r.setting(b.Toolset != "", "toolset", a.Toolset, b.Toolset)
	r.setting(true, "MIME type", mimeType(a), mimeType(b))
	if a.Blob != b.Blob {
		r.addf(true, "changed between text and bytes")
	}
	for _, scope := range missing(b.Scopes, a.Scopes) {
		r.addf(true, "now needs the scope %s", scope)
	}
	for _, scope := range missing(a.Scopes, b.Scopes) {
		r.addf(false, "no longer needs the scope %s", scope)
	}

	r.hiddenArguments(a, b)
	newComparison(r, arguments).schemas(nil, renameVariables(a, b), input(b))
	switch {
	case a.Output != nil && b.Output != nil:
		newComparison(r, results).schemas(nil, a.Output, b.Output)
	case a.Output != nil:
		r.addf(true, "result: no longer structured")
	case b.Output != nil:
		r.addf(false, "result: now structured")
	}
}

// mimeType returns the type that a read gives, whether or not it is listed.
func mimeType(f *manifest.Feature) string {
	if f.Blob {
		return cmp.Or(f.MIMEType, "application/octet-stream")
	}
	return cmp.Or(f.MIMEType, "text/plain")
}

// assumed returns a hint that hosts take as true unless told otherwise.
func assumed(hint *bool) bool { return hint == nil || *hint }

func (r *report) flag(name string, before, after, lossBreaks bool) {
	switch {
	case before && !after:
		r.addf(lossBreaks, "no longer %s", name)
	case after && !before:
		r.addf(false, "now %s", name)
	}
}

// input returns the schema of all the arguments that a feature accepts.
func input(f *manifest.Feature) *schema.Schema { return cmp.Or(f.Accepted, advertised(f)) }

// advertised is input without the hidden arguments. A prompt's list decides
// which there are, and the unlisted schema adds their types.
func advertised(f *manifest.Feature) *schema.Schema {
	s := schema.NewObject()
	if f.Arguments == nil {
		return cmp.Or(f.Input, s)
	}
	typed := schema.Body(cmp.Or(f.Input, anything))
	for _, arg := range f.Arguments {
		text := &schema.Schema{Type: "string", Title: arg.Title, Description: arg.Description}
		s.Properties.Set(arg.Name, cmp.Or(schema.Property(typed, arg.Name), text))
		if arg.Required {
			s.Required = append(s.Required, arg.Name)
		}
	}
	return s
}
