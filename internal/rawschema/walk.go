package rawschema

import (
	"iter"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Step leads from a schema to one that it holds.
type Step struct {
	Keyword string
	Name    string // under a keyword that maps names to schemas
}

// A layout says how a keyword's value holds schemas.
type layout uint8

const (
	noSchemas layout = iota // data, or an unknown keyword
	inPlace                 // one schema, or an array of them
	byName
)

func layoutOf(keyword string) layout {
	switch keyword {
	case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
		return byName
	case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema",
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else":
		return inPlace
	}
	return noSchemas
}

// Subschemas yields the schemas that o holds directly, in order. Data, such as
// a default, is never taken for a schema.
func (o Object) Subschemas() iter.Seq2[Step, mcpjson.Raw] {
	return func(yield func(Step, mcpjson.Raw) bool) {
		for _, m := range o {
			for _, child := range m.subschemas() {
				if !yield(Step{m.Name, child.Name}, child.Value) {
					return
				}
			}
		}
	}
}

// Rewrite replaces each schema that o holds directly by what edit returns.
func (o Object) Rewrite(edit func(Step, mcpjson.Raw) mcpjson.Raw) {
	for i, m := range o {
		children := m.subschemas()
		values := make([]mcpjson.Raw, len(children))
		for j, child := range children {
			values[j] = edit(Step{m.Name, child.Name}, child.Value)
			children[j].Value = values[j]
		}
		switch {
		case len(children) == 0:
		case layoutOf(m.Name) == byName:
			o[i].Value = children.Raw()
		case m.Value.Kind() == mcpjson.Array:
			o[i].Value = Array(values)
		default:
			o[i].Value = values[0]
		}
	}
}

// subschemas returns the schemas in a keyword's value, with any names they have.
func (m Member) subschemas() Object {
	switch layout := layoutOf(m.Name); {
	case layout == noSchemas:
		return nil
	case layout == byName:
		return Open(m.Value)
	case m.Value.Kind() != mcpjson.Array:
		return Object{{Value: m.Value}}
	}
	var children Object
	for _, element := range elements(m.Value) {
		children = append(children, Member{Value: element})
	}
	return children
}
