package compat

import (
	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// hiddenArguments reports those that both features accept, and only one lists.
func (r *report) hiddenArguments(a, b *manifest.Feature) {
	if a.Accepted == nil && b.Accepted == nil {
		return
	}
	listedA, listedB, acceptedB := schema.Body(advertised(a)), schema.Body(advertised(b)), schema.Body(input(b))
	for name := range schema.Properties(schema.Body(input(a))) {
		before, after := schema.Property(listedA, name) != nil, schema.Property(listedB, name) != nil
		switch at := (*manifest.Path)(nil).Member(name); {
		case before == after || schema.Property(acceptedB, name) == nil:
		case before:
			r.addf(false, "argument %s: now hidden", at)
		default:
			r.addf(false, "argument %s: no longer hidden", at)
		}
	}
}
