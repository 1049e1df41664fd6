package arguments

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxShapes bounds the work on a schema whose references loop or multiply.
const maxShapes = 256

// A shape is the schemas that may describe a value, with references followed
// and alternatives laid side by side.
type shape struct {
	root    mcpjson.Raw
	schemas []rawschema.Object
}

func shapeOf(root mcpjson.Raw, pending ...mcpjson.Raw) shape {
	s := shape{root: root}
	followed := map[string]bool{}
	for ; len(pending) > 0 && len(s.schemas) < maxShapes; pending = pending[1:] {
		schema := rawschema.Open(pending[0])
		s.schemas = append(s.schemas, schema)
		if ref := schema.Text("$ref"); !followed[ref] && strings.HasPrefix(ref, "#") {
			followed[ref] = true
			target := root
			for _, step := range strings.Split(ref, "/")[1:] {
				target = target.Get(strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
			}
			pending = append(pending, target)
		}
		for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
			pending = append(pending, schema.List(keyword)...)
		}
	}
	return s
}

// at returns the shape that a keyword leads to, and then any names under it.
func (s shape) at(keyword string, names ...string) shape {
	var found []mcpjson.Raw
	for _, schema := range s.schemas {
		value := schema.Get(keyword)
		for _, name := range names {
			value = value.Get(name)
		}
		if value != nil {
			found = append(found, value)
		}
	}
	return shapeOf(s.root, found...)
}

func (s shape) declares(name string) bool { return len(s.at("properties", name).schemas) > 0 }

func (s shape) member(name string) shape {
	if s.declares(name) {
		return s.at("properties", name)
	}
	return s.at("additionalProperties")
}

// choices returns the values that enum and const allow.
func (s shape) choices() (values []mcpjson.Raw) {
	for _, schema := range s.schemas {
		values = append(values, schema.List("enum")...)
		if value := schema.Get("const"); value != nil {
			values = append(values, value)
		}
	}
	return values
}

// types returns the JSON types that the value may have; none means any.
func (s shape) types() (types []string) {
	add := func(name string) {
		if slices.Contains(allTypes, name) && !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	for _, schema := range s.schemas {
		for _, name := range schema.Types() {
			add(name)
		}
	}
	if len(types) == 0 {
		for _, value := range s.choices() {
			add(typeOf(string(value)))
		}
	}
	return types
}

var allTypes = []string{"null", "boolean", "integer", "number", "string", "array", "object"}

// typeOf returns the type of a valid JSON value.
func typeOf(value string) string {
	switch value[0] {
	case 'n':
		return "null"
	case 't', 'f':
		return "boolean"
	case '"':
		return "string"
	case '[':
		return "array"
	case '{':
		return "object"
	}
	return "number"
}

// Required returns the names that an object's schema requires.
func Required(schema mcpjson.Raw) map[string]bool { return rawschema.Open(schema).Required() }

// Usage returns a tool's arguments as they are typed: a=integer [mode=fast|exact].
func Usage(schema mcpjson.Raw) (words []string) {
	const mostArguments, mostChoices = 100, 6
	required := Required(schema)
	for name, property := range schema.Get("properties").Members() {
		if len(words) == mostArguments {
			return append(words, "...")
		}
		s := shapeOf(schema, property)
		values := slices.DeleteFunc(s.types(), func(t string) bool { return t == "null" })
		if choices := s.choices(); len(choices) > 0 && len(choices) <= mostChoices {
			values = nil
			for _, choice := range choices {
				text, ok := choice.Text()
				if !ok {
					text = string(choice)
				}
				values = append(values, text)
			}
		} else if len(values) == 0 {
			values = []string{"any"}
		}
		word := name + "=" + strings.Join(values, "|")
		if !required[name] {
			word = "[" + word + "]"
		}
		words = append(words, word)
	}
	return words
}
