package mcp

import (
	"cmp"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

func (e encoder) tool(t *Tool) {
	e.Object("")
	e.String("name", t.Name)
	e.display(t.Title, t.Icons)
	e.Optional("description", t.Description)
	e.Trusted("inputSchema", t.InputSchema)
	if t.OutputSchema != nil && e.rev.Has(wire.StructuredOutput) {
		e.Trusted("outputSchema", t.OutputSchema)
	}
	if e.rev.Has(wire.ToolHints) {
		e.hints(t)
	}
	e.nestedMeta(t.Meta)
	e.End()
}

func (e encoder) hints(t *Tool) {
	title := t.Title
	if e.rev.Has(wire.Titles) {
		title = "" // it has a member of its own
	}
	if t.Hints == (ToolHints{}) && title == "" {
		return
	}
	e.Object("annotations")
	e.Optional("title", title)
	if t.Hints.ReadOnly {
		e.Bool("readOnlyHint", true)
	}
	if t.Hints.Destructive != nil {
		e.Bool("destructiveHint", *t.Hints.Destructive)
	}
	if t.Hints.Idempotent {
		e.Bool("idempotentHint", true)
	}
	if t.Hints.OpenWorld != nil {
		e.Bool("openWorldHint", *t.Hints.OpenWorld)
	}
	e.End()
}

func (e encoder) resource(uriKey string, r *Resource) {
	e.Object("")
	e.resourceMembers(uriKey, r)
	e.annotations(r.Annotations)
	e.nestedMeta(r.Meta)
	e.End()
}

func (e encoder) resourceMembers(uriKey string, r *Resource) {
	e.String(uriKey, r.URI)
	e.String("name", cmp.Or(r.Name, r.URI))
	e.display(r.Title, r.Icons)
	e.Optional("description", r.Description)
	e.Optional("mimeType", r.MIMEType)
	if r.Size > 0 && uriKey == "uri" {
		e.Int("size", r.Size)
	}
}

func (e encoder) prompt(p *Prompt) {
	e.Object("")
	e.String("name", p.Name)
	e.display(p.Title, p.Icons)
	e.Optional("description", p.Description)
	if len(p.Arguments) > 0 {
		e.Array("arguments")
		for _, a := range p.Arguments {
			e.Object("")
			e.String("name", a.Name)
			e.display(a.Title, nil)
			e.Optional("description", a.Description)
			if a.Required {
				e.Bool("required", true)
			}
			e.End()
		}
		e.EndArray()
	}
	e.nestedMeta(p.Meta)
	e.End()
}

// display writes what a host shows to people.
func (e encoder) display(title string, icons []Icon) {
	if e.rev.Has(wire.Titles) {
		e.Optional("title", title)
	}
	if len(icons) == 0 || !e.rev.Has(wire.Icons) {
		return
	}
	e.Array("icons")
	for _, icon := range icons {
		e.Object("")
		e.String("src", icon.Src)
		e.Optional("mimeType", icon.MIMEType)
		if len(icon.Sizes) > 0 {
			e.Strings("sizes", icon.Sizes)
		}
		e.Optional("theme", icon.Theme)
		e.End()
	}
	e.EndArray()
}
