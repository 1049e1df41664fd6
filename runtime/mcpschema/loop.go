package mcpschema

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// findLoop returns a schema that leads back to itself for the same value, or nil.
// The validator would notice only when a call reached it, and blame the arguments.
func findLoop(root *jsonschema.Schema) *jsonschema.Schema {
	var (
		finished = map[*jsonschema.Schema]bool{} // false while on the path
		queue    = []*jsonschema.Schema{root}
		visit    func(*jsonschema.Schema) *jsonschema.Schema
	)
	visit = func(s *jsonschema.Schema) *jsonschema.Schema {
		if done, seen := finished[s]; s == nil || done {
			return nil
		} else if seen {
			return s
		}
		finished[s] = false
		for _, next := range forSameValue(s) {
			if loop := visit(next); loop != nil {
				return loop
			}
		}
		finished[s], queue = true, append(queue, forParts(s)...)
		return nil
	}
	for i := 0; i < len(queue); i++ {
		if loop := visit(queue[i]); loop != nil {
			return loop
		}
	}
	return nil
}

// forSameValue returns the schemas that s applies to its own value. Some are nil.
func forSameValue(s *jsonschema.Schema) []*jsonschema.Schema {
	list := slices.Concat([]*jsonschema.Schema{s.Ref, s.Not, s.If, s.Then, s.Else}, s.AllOf, s.AnyOf, s.OneOf)
	return slices.AppendSeq(list, maps.Values(s.DependentSchemas))
}

// forParts returns the schemas that s applies to members and items. Some are nil.
func forParts(s *jsonschema.Schema) []*jsonschema.Schema {
	list := []*jsonschema.Schema{s.Items2020, s.Contains, s.PropertyNames, s.UnevaluatedItems, s.UnevaluatedProperties}
	for _, keyword := range []any{s.AdditionalProperties, s.AdditionalItems, s.Items} {
		switch value := keyword.(type) {
		case *jsonschema.Schema:
			list = append(list, value)
		case []*jsonschema.Schema:
			list = append(list, value...)
		}
	}
	list = slices.AppendSeq(append(list, s.PrefixItems...), maps.Values(s.Properties))
	return slices.AppendSeq(list, maps.Values(s.PatternProperties))
}
