package schema

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// marshal writes the keywords that this package sets, in the order in which
// people, and so models, expect to read them. invopop's own method has another
// order, escapes <, > and &, and copies a schema once for each level above it.
func marshal(s *Schema) mcpjson.Raw {
	var w writer
	w.schema(s)
	return w.Bytes()
}

type writer struct{ mcpjson.Encoder }

func (w *writer) schema(s *Schema) {
	if s == jsonschema.FalseSchema {
		w.Bool(false)
		return
	}
	w.BeginObject()
	w.text("$ref", s.Ref)
	w.text("type", s.Type)
	w.value("const", s.Const)
	w.text("title", s.Title)
	w.text("description", s.Description)
	w.text("format", s.Format)
	w.text("contentEncoding", s.ContentEncoding)
	list(w, "enum", s.Enum, w.literal)
	w.value("default", s.Default)
	list(w, "examples", s.Examples, w.literal)
	w.number("minimum", s.Minimum)
	w.number("exclusiveMinimum", s.ExclusiveMinimum)
	w.number("maximum", s.Maximum)
	w.number("exclusiveMaximum", s.ExclusiveMaximum)
	w.number("multipleOf", s.MultipleOf)
	w.number("minLength", Count(s.MinLength).Number)
	w.number("maxLength", Count(s.MaxLength).Number)
	w.text("pattern", s.Pattern)
	w.part("items", s.Items)
	w.number("minItems", Count(s.MinItems).Number)
	w.number("maxItems", Count(s.MaxItems).Number)
	if s.UniqueItems {
		w.Key("uniqueItems")
		w.Bool(true)
	}
	list(w, "anyOf", s.AnyOf, w.schema)
	list(w, "oneOf", s.OneOf, w.schema)
	if s.Properties != nil {
		w.Key("properties")
		w.BeginObject()
		for name, property := range Properties(s) {
			w.part(name, property)
		}
		w.EndObject()
	}
	list(w, "required", s.Required, w.String)
	w.part("propertyNames", s.PropertyNames)
	w.part("additionalProperties", s.AdditionalProperties)
	w.text(headerKeyword, Header(s))
	if len(s.Definitions) > 0 {
		w.Key("$defs")
		w.BeginObject()
		for _, name := range slices.Sorted(maps.Keys(s.Definitions)) {
			w.part(name, s.Definitions[name])
		}
		w.EndObject()
	}
	w.EndObject()
}

func (w *writer) text(key, text string) {
	if text != "" {
		w.Key(key)
		w.String(text)
	}
}

func (w *writer) number(key string, n json.Number) {
	if n != "" {
		w.value(key, mcpjson.Raw(n))
	}
}

func (w *writer) value(key string, v any) {
	if v != nil {
		w.Key(key)
		w.literal(v)
	}
}

func (w *writer) literal(v any) { w.JSON(JSON(v)) }

func (w *writer) part(key string, s *Schema) {
	if s != nil {
		w.Key(key)
		w.schema(s)
	}
}

func list[T any](w *writer, key string, items []T, write func(T)) {
	if len(items) > 0 {
		w.Key(key)
		w.BeginArray()
		for _, item := range items {
			write(item)
		}
		w.EndArray()
	}
}
