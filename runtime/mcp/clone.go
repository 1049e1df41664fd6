package mcp

import (
	"maps"
	"slices"
)

// The clone methods return copies that share no memory with the catalog, which
// requests read without a lock.

func (f Feature) clone() Feature {
	switch f.Kind {
	case FeatureTool:
		f.Tool = new(f.Tool.clone())
	case FeatureResource:
		f.Resource = new(f.Resource.clone())
	default:
		f.Prompt = new(f.Prompt.clone())
	}
	return f
}

func (t Tool) clone() Tool {
	t.InputSchema, t.OutputSchema, t.Meta = cloneSlice(t.InputSchema), cloneSlice(t.OutputSchema), cloneSlice(t.Meta)
	t.Icons, t.Aliases, t.Scopes = cloneIcons(t.Icons), cloneSlice(t.Aliases), cloneSlice(t.Scopes)
	t.Hooks = slices.Clone(t.Hooks)
	t.Hints.Destructive, t.Hints.OpenWorld = clonePointer(t.Hints.Destructive), clonePointer(t.Hints.OpenWorld)
	return t
}

func (r Resource) clone() Resource {
	r.Icons, r.Meta, r.Scopes, r.Complete = cloneIcons(r.Icons), cloneSlice(r.Meta), cloneSlice(r.Scopes), maps.Clone(r.Complete)
	r.Attachments = maps.Clone(r.Attachments)
	for name, data := range r.Attachments {
		r.Attachments[name] = cloneSlice(data)
	}
	if r.Annotations = clonePointer(r.Annotations); r.Annotations != nil {
		r.Annotations.Audience, r.Annotations.Priority = cloneSlice(r.Annotations.Audience), clonePointer(r.Annotations.Priority)
	}
	return r
}

func (p Prompt) clone() Prompt {
	p.Icons, p.Meta, p.Scopes, p.Complete = cloneIcons(p.Icons), cloneSlice(p.Meta), cloneSlice(p.Scopes), maps.Clone(p.Complete)
	p.Arguments = cloneSlice(p.Arguments)
	return p
}

func cloneIcons(icons []Icon) []Icon {
	icons = cloneSlice(icons)
	for i := range icons {
		icons[i].Sizes = cloneSlice(icons[i].Sizes)
	}
	return icons
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// cloneSlice is called rather than inlined, to keep servers small.
//
//go:noinline
func cloneSlice[S ~[]E, E any](s S) S { return slices.Clone(s) }
