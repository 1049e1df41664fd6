package compat

import "github.com/mcpgen/mcpgen/gen/internal/schema"

// closestObject returns the variant that an untagged object has most in common
// with, or nil. Such variants have no names to be paired by.
func (c *comparison) closestObject(object *schema.Schema, variants []*schema.Schema) (closest *schema.Schema) {
	if !schema.IsUntaggedObject(object) {
		return nil
	}
	required, best := schema.Required(object), 0
	for _, v := range variants {
		other := schema.Body(v)
		if !c.spend(1+other.Properties.Len()) || !schema.IsUntaggedObject(other) {
			continue
		}
		score := 0
		for name := range schema.Properties(other) {
			if schema.Property(object, name) != nil {
				score += 2
			}
		}
		shared := score > 0
		for _, name := range other.Required {
			if !required[name] {
				score--
			}
		}
		if shared && (closest == nil || score > best) {
			closest, best = v, score
		}
	}
	return closest
}
