package compat

import (
	"cmp"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// objects compares two structs or maps, or one of each.
func (c *comparison) objects(at *manifest.Path, a, b *schema.Schema) {
	requiredA, requiredB := schema.Required(a), schema.Required(b)
	keyOfA, keyOfB := takesKey(a), takesKey(b)
	for name, old := range schema.Properties(a) {
		here := at.Member(name)
		switch next := schema.Property(b, name); {
		case next != nil:
			if requiredA[name] && !requiredB[name] {
				c.notef(here, widens, "now optional")
			} else if requiredB[name] && !requiredA[name] {
				c.notef(here, narrows, "now required")
			}
			c.schemas(here, old, next)
		case c.direction == arguments && keyOfB(name):
			c.notef(here, widens, "now an entry of a map")
			c.schemas(here, old, mapValues(b))
		default:
			c.notef(here, both, "removed")
		}
	}
	for name, next := range schema.Properties(b) {
		if schema.Property(a, name) != nil {
			continue
		}
		here := at.Member(name)
		if requiredB[name] && c.breaks == narrows {
			c.notef(here, narrows, "added, and required")
		} else {
			// Clients ignore a field of a result that they do not know.
			c.notef(here, neither, "added")
		}
		if keyOfA(name) {
			c.schemas(here, mapValues(a), next)
		} else if !schema.Closed(a) {
			c.notef(here, widens, "was not a valid key")
		}
	}

	switch closedA, closedB := schema.Closed(a), schema.Closed(b); {
	case closedA && !closedB:
		c.notef(at, neither, "may now have other keys")
	case closedB && !closedA:
		c.notef(at, narrows, "may no longer have other keys")
	case !closedA:
		c.schemas(at.With("{key}"), cmp.Or(a.PropertyNames, anyString), cmp.Or(b.PropertyNames, anyString))
		c.schemas(at.With("{}"), mapValues(a), mapValues(b))
	}
}

func mapValues(s *schema.Schema) *schema.Schema { return cmp.Or(schema.MapValues(s), anything) }

// takesKey returns a test of whether an object may have a key that it does not name.
func takesKey(s *schema.Schema) func(name string) bool {
	if closed := schema.Closed(s); closed || s.PropertyNames == nil {
		return func(string) bool { return !closed }
	}
	allowed := allows(schema.Body(s.PropertyNames))
	return func(name string) bool { return allowed(name) }
}
