package schema

import (
	"iter"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"
)

// AllowsAny reports whether a body allows values of every type.
func AllowsAny(s *Schema) bool { return s.Type == "" && s.AnyOf == nil && s.Enum == nil }

// Never reports whether a schema allows no value at all, as false does.
func Never(s *Schema) bool {
	body := Body(s)
	not := JSON(body.Extras["not"])
	return !Nullable(s) && (body.Enum != nil && len(body.Enum) == 0 || len(not) < 16 && (Show(not) == "{}" || string(not) == "true"))
}

// Unreadable returns the keyword that leaves a body's type unknown, as it is
// malformed or leads out of the schema, or else "".
func Unreadable(s *Schema) string {
	for _, key := range []string{"$ref", "$dynamicRef", "$recursiveRef", "type", "properties", "allOf"} {
		if s.Extras[key] != nil {
			return key
		}
	}
	return ""
}

// Name returns the name that a body has among a schema's definitions, or "".
func Name(s *Schema) string { return s.Anchor }

// Closed reports whether an object has no properties but those that it names.
func Closed(s *Schema) bool { return s.AdditionalProperties == jsonschema.FalseSchema }

// MapValues returns the schema of an object's unnamed properties, or nil.
func MapValues(s *Schema) *Schema {
	if Closed(s) {
		return nil
	}
	return s.AdditionalProperties
}

// Properties yields an object's properties in order.
func Properties(s *Schema) iter.Seq2[string, *Schema] {
	return func(yield func(string, *Schema) bool) {
		for pair := s.Properties.Oldest(); pair != nil; pair = pair.Next() {
			if !yield(pair.Key, pair.Value) {
				return
			}
		}
	}
}

// Property returns an object's property of that name, or nil.
func Property(s *Schema, name string) *Schema {
	if s.Properties == nil {
		return nil
	}
	return s.Properties.Value(name)
}

// Required returns the set of an object's required properties.
func Required(s *Schema) map[string]bool {
	required := make(map[string]bool, len(s.Required))
	for _, name := range s.Required {
		required[name] = true
	}
	return required
}

// NewObject returns a closed object with no properties yet.
func NewObject() *Schema {
	return &Schema{Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: jsonschema.FalseSchema}
}

// Header returns the name of the header that mirrors an argument, or "".
func Header(s *Schema) string {
	name, _ := s.Extras[headerKeyword].(string)
	return name
}

// Unknown returns the keywords that mcpgen does not write, in [Canonical] form.
func Unknown(s *Schema) map[string]string {
	unknown := map[string]string{}
	for key, value := range s.Extras {
		if key != headerKeyword {
			unknown[key] = Canonical(value)
		}
	}
	return unknown
}

// IsUntaggedObject reports whether a body is an object that has no [Tag].
func IsUntaggedObject(s *Schema) bool {
	property, _ := Tag(s)
	return s.Type == "object" && property == ""
}

// ObjectLabels tells a union's untagged objects apart by what they require, as
// in "object with id". It is empty unless there are several.
func ObjectLabels(variants []*Schema) map[*Schema]string {
	labels := map[*Schema]string{}
	for _, v := range variants {
		if body := Body(v); IsUntaggedObject(body) {
			labels[v] = strings.TrimSuffix("object with "+strings.Join(slices.Sorted(slices.Values(body.Required)), ", "), " with ")
		}
	}
	if len(labels) < 2 {
		return nil
	}
	return labels
}

// Tag returns the property that names a union's variant, and the name. They are
// empty if it has none. The order of the properties does not count, as a tool
// that formats JSON may sort them.
func Tag(variant *Schema) (property, name string) {
	for _, property := range variant.Required {
		if p := Property(variant, property); p != nil && len(Body(p).Enum) == 1 {
			value := JSON(Body(p).Enum[0])
			if text, isText := value.Text(); isText {
				return property, text
			}
			return property, Canonical(value)
		}
	}
	return "", ""
}
