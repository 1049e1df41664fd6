package compat

import (
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// descriptions compares what only people and models read. In a result that
// includes an enum's values. The schema does not promise to keep to them, so a
// change to them breaks nothing.
func (c *comparison) descriptions(at *manifest.Path, a, b *schema.Schema) {
	reworded := a.Description != b.Description
	if c.direction == results {
		if before, after := describedEnum(a), describedEnum(b); before.Values != nil && after.Values != nil {
			for _, value := range missing(after.Values, before.Values) {
				c.notef(at, neither, "new value %s", value)
			}
			for _, value := range missing(before.Values, after.Values) {
				c.notef(at, neither, "value %s removed", value)
			}
			reworded = before.Doc != after.Doc || commentsDiffer(before, after)
		}
	}
	sameValue := func(x, y any) bool { return schema.Canonical(x) == schema.Canonical(y) }
	if reworded || a.Title != b.Title || !slices.EqualFunc(a.Examples, b.Examples, sameValue) {
		c.notef(at, neither, "description changed")
	}
}

// describedEnum reads the values from a field's description or, if the field
// refers to a definition and has a comment of its own, from the definition's.
func describedEnum(s *schema.Schema) schema.Described {
	own := schema.ReadDescription(s.Description)
	if body := schema.Body(s); own.Values == nil && body != s {
		shared := schema.ReadDescription(body.Description)
		own.Values, own.Comments = shared.Values, shared.Comments
	}
	return own
}

// commentsDiffer reports whether a value that both have is explained anew.
func commentsDiffer(a, b schema.Described) bool {
	kept := missing(a.Values, missing(a.Values, b.Values))
	return slices.ContainsFunc(kept, func(value string) bool { return a.Comments[value] != b.Comments[value] })
}
