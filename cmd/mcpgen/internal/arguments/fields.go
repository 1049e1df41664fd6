package arguments

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The limits on what Fields describes, since references can multiply a schema.
const (
	maxFields     = 1000
	maxFieldDepth = 16
)

// A Field is a value that a schema describes.
type Field struct {
	// Path is as in page.size, or items[].id for a member of an array's items.
	Path        string
	Description string
	// Facts are its type, whether it is required, and its constraints.
	Facts []string
}

// Fields describes a schema's properties, each followed by its own. A schema that
// is not an object comes first, with the path "value". If a limit left something
// out, complete is false.
func Fields(schema mcpjson.Raw) (fields []Field, complete bool) {
	w := fieldWalker{complete: true}
	root := shapeOf(schema, schema)
	if types := root.types(); len(types) == 0 || slices.Equal(types, []string{"object"}) {
		w.members(root, "", []ancestor{{schema: root.properties()}})
	} else {
		w.field(root, "value", false, nil)
	}
	return w.fields, w.complete
}

type fieldWalker struct {
	fields   []Field
	complete bool
}

// An ancestor is an object that is being described, known by its properties.
type ancestor struct {
	path   string
	schema mcpjson.Raw
}

func (w *fieldWalker) members(s shape, prefix string, ancestors []ancestor) {
	seen := map[string]bool{}
	for _, schema := range s.schemas {
		for _, property := range schema.Properties() {
			if len(w.fields) == maxFields || len(ancestors) > maxFieldDepth {
				w.complete = false
				return
			}
			if name := property.Name; !seen[name] {
				seen[name] = true
				w.field(s.member(name), prefix+name, s.requires(name), ancestors)
			}
		}
	}
}

func (w *fieldWalker) field(s shape, path string, required bool, ancestors []ancestor) {
	f := Field{Path: path, Description: s.description(), Facts: []string{s.typeName()}}
	if required {
		f.Facts = append(f.Facts, "required")
	}
	f.Facts = append(f.Facts, s.constraints("")...)
	// The members of interest may be those of an array's items or a map's values.
	for range maxFieldDepth {
		if items := s.at("items"); len(items.types()) > 0 {
			s, path = items, path+"[]"
		} else if values := s.at("additionalProperties"); len(values.types()) > 0 && s.properties() == nil {
			s, path = values, path+".KEY"
		} else {
			break
		}
		f.Facts = append(f.Facts, s.constraints("each: ")...)
	}
	self := ancestor{f.Path, s.properties()}
	repeats := slices.IndexFunc(ancestors, func(a ancestor) bool { return self.schema != nil && bytes.Equal(a.schema, self.schema) })
	switch {
	case repeats < 0:
	case ancestors[repeats].path == "":
		f.Facts = append(f.Facts, "with the fields of the whole")
	default:
		f.Facts = append(f.Facts, "with the fields of "+ancestors[repeats].path)
	}
	w.fields = append(w.fields, f)
	if repeats < 0 {
		w.members(s, path+".", append(slices.Clip(ancestors), self))
	}
}

// properties returns the first "properties" of the shape, or nil.
func (s shape) properties() mcpjson.Raw {
	for _, schema := range s.schemas {
		if properties := schema.Get("properties"); properties != nil {
			return properties
		}
	}
	return nil
}

// requires reports whether every form of an object must have a member.
func (s shape) requires(name string) bool {
	some, all, alternatives := false, true, false
	for _, schema := range s.schemas {
		required := slices.Contains(schema.Texts("required"), name)
		if required && !alternatives {
			return true
		}
		alternatives = alternatives || schema.Get("anyOf") != nil || schema.Get("oneOf") != nil
		some, all = some || required, all && (required || schema.Get("properties") == nil && schema.Get("required") == nil)
	}
	return some && all
}

func (s shape) description() string {
	for _, keyword := range []string{"description", "title"} {
		for _, schema := range s.schemas {
			if text := schema.Text(keyword); text != "" {
				return text
			}
		}
	}
	return ""
}

// typeName is as in "string or null", "array of integer" or "map of string".
func (s shape) typeName() string {
	names := s.types()
	for i, name := range names {
		if items := s.at("items").types(); name == "array" && len(items) > 0 {
			names[i] = "array of " + strings.Join(items, "|")
		} else if values := s.at("additionalProperties").types(); name == "object" && len(values) > 0 && s.properties() == nil {
			names[i] = "map of " + strings.Join(values, "|")
		}
	}
	if len(names) == 0 {
		return "any"
	}
	return strings.Join(names, " or ")
}

var constraintKeywords = []string{
	"default", "format", "contentEncoding", "pattern", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties", "deprecated", "examples",
}

// constraints returns the allowed values and the keywords that narrow a value,
// with a prefix before the first.
func (s shape) constraints(prefix string) (facts []string) {
	var choices []string
	for _, choice := range s.choices() {
		choices = append(choices, rawschema.Compact(choice))
	}
	if len(choices) > 0 {
		facts = append(facts, "one of "+strings.Join(choices, " "))
	}
	for _, schema := range s.schemas {
		for _, m := range schema {
			if fact := constraint(m); fact != "" && !slices.Contains(facts, fact) {
				facts = append(facts, fact)
			}
		}
	}
	if len(facts) > 0 {
		facts[0] = prefix + facts[0]
	}
	return facts
}

func constraint(m rawschema.Member) string {
	if !slices.Contains(constraintKeywords, m.Name) {
		return ""
	}
	text, isText := m.Value.Text()
	if !isText || m.Name == "default" {
		text = rawschema.Compact(m.Value)
	}
	switch {
	case m.Name == "default":
	case text == "true":
		return m.Name
	case text == "false":
		return ""
	}
	return m.Name + " " + text
}
