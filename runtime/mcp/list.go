package mcp

import (
	"cmp"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// A Page is what the results of all lists have in common.
type Page struct {
	// NextCursor continues the list. It is empty on the last page.
	NextCursor string
	// TTL is how long a client may keep the list.
	TTL time.Duration
	// Public lets caches share the list between callers. Middleware that shapes
	// a list by who asks must clear it.
	Public bool
}

// A ToolList is the result of tools/list, as middleware sees it: one page of the
// tools that the request is offered. Leaving a tool out does not keep it from
// being called; a [Filter] does.
type ToolList struct {
	Tools []Tool
	Page
}

// A ResourceList is a [ToolList] for resources/list and resources/templates/list.
type ResourceList struct {
	Resources []Resource
	Page
}

// A PromptList is a [ToolList] for prompts/list.
type PromptList struct {
	Prompts []Prompt
	Page
}

// A listing is a page that points into the catalog. It is copied only if
// middleware is to see it.
type listing struct {
	section   catalog.Section
	tools     []*Tool
	resources []*Resource
	prompts   []*Prompt
	Page
}

// listKeys holds the member of each list's result.
var listKeys = [catalog.Sections]string{
	catalog.Tools: "tools", catalog.Resources: "resources", catalog.Templates: "resourceTemplates", catalog.Prompts: "prompts",
}

func (l *listing) write(r *run, e encoder) {
	uriKey := "uri"
	if l.section == catalog.Templates {
		uriKey = "uriTemplate"
	}
	e.complete()
	e.Array(listKeys[l.section])
	for _, t := range l.tools {
		e.tool(t)
	}
	for _, resource := range l.resources {
		e.resource(uriKey, resource)
	}
	for _, p := range l.prompts {
		e.prompt(p)
	}
	e.EndArray()
	e.Optional("nextCursor", l.NextCursor)
	e.cacheHints(max(l.TTL, 0), l.Public)
	r.writeMeta(e, nil)
}

func (l *listing) public() Result {
	switch l.section {
	case catalog.Tools:
		return &ToolList{clones(l.tools, (*Tool).clone), l.Page}
	case catalog.Prompts:
		return &PromptList{clones(l.prompts, (*Prompt).clone), l.Page}
	}
	return &ResourceList{clones(l.resources, (*Resource).clone), l.Page}
}

func clones[T any](values []*T, clone func(*T) T) []T {
	copies := make([]T, len(values))
	for i, v := range values {
		copies[i] = clone(v)
	}
	return copies
}

func (l *ToolList) write(r *run, e encoder) {
	l = cmp.Or(l, &ToolList{})
	page := listing{section: catalog.Tools, Page: l.Page}
	for _, t := range l.Tools {
		if err := cmp.Or(checkNames(t.Name), t.compactSchemas()); err != nil {
			e.Fail("the tool "+wire.Quote(t.Name)+" is wrong:", err.Error())
		}
		page.tools = append(page.tools, &t)
	}
	page.write(r, e)
}

func (l *ResourceList) write(r *run, e encoder) {
	l = cmp.Or(l, &ResourceList{})
	page := listing{section: catalog.Resources, Page: l.Page}
	if r.req.Method == wire.ListTemplates {
		page.section = catalog.Templates
	}
	for i := range l.Resources {
		page.resources = append(page.resources, &l.Resources[i])
	}
	page.write(r, e)
}

func (l *PromptList) write(r *run, e encoder) {
	l = cmp.Or(l, &PromptList{})
	page := listing{section: catalog.Prompts, Page: l.Page}
	for i := range l.Prompts {
		page.prompts = append(page.prompts, &l.Prompts[i])
	}
	page.write(r, e)
}
