package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Parse reads a schema of any draft, and brings it to the forms that mcpgen
// writes: references are followed, allOf is merged, oneOf and lists of types
// become anyOf, and const an enum. Use [Body] and [Nullable] on each part of the
// result. Recursive types form cycles. Other keywords are kept in Extras.
//
// A keyword that is malformed is kept in Extras too. The error is then the first
// such fault, and the schema is usable all the same. It is nil only if the text
// is not JSON.
//
// invopop's own method would round numbers, drop unknown keywords, and read a
// schema once for each level above it.
func Parse(text []byte) (*Schema, error) {
	if !json.Valid(text) { // which also limits the nesting
		return nil, errors.New("a schema must be JSON")
	}
	p := &parser{root: readTree(text), read: map[*node]*Schema{}, named: map[string]*node{}}
	root := p.schema(p.root)
	for i := 0; i < len(p.references); i++ { // a target may have more
		p.resolve(p.references[i])
	}
	p.linkAll()
	return root, p.err
}

type parser struct {
	root       *node
	read       map[*node]*Schema
	named      map[string]*node // by $id, or by "#" and $anchor
	references []reference
	linker
}

// A reference is a $ref that has yet to be followed.
type reference struct {
	from *Schema
	at   *node
}

// definitionLists are the keywords whose members are named types.
var definitionLists = []string{"$defs", "definitions", "schemas"}

func (p *parser) schema(n *node) *Schema {
	if s := p.read[n]; s != nil {
		return s
	}
	s := new(Schema)
	p.read[n] = s
	switch {
	case n.raw.Kind() == mcpjson.Object:
		for _, member := range n.parts {
			if err := p.keyword(s, member); err != nil {
				p.fail(err)
				setExtra(s, member.key, member.raw)
			}
		}
		exclusiveFlag(n.get("exclusiveMinimum"), &s.Minimum, &s.ExclusiveMinimum)
		exclusiveFlag(n.get("exclusiveMaximum"), &s.Maximum, &s.ExclusiveMaximum)
	case string(n.raw) == "false":
		setExtra(s, "not", mcpjson.Raw("{}"))
	case string(n.raw) != "true":
		p.fail(fmt.Errorf("a schema must be an object, not %s", n.typeName()))
		setExtra(s, "type", n.raw)
	}
	if n.parent != nil && slices.Contains(definitionLists, n.parent.key) && (n.parent.parent == nil || n.parent.parent.key != "properties") {
		s.Anchor = n.key
	}
	p.parts = append(p.parts, s)
	return s
}

// resolve makes a reference's target one of the things that a value must be.
func (p *parser) resolve(r reference) {
	text, _ := r.at.raw.Text()
	document, fragment, _ := strings.Cut(text, "#")
	base := p.root
	if document != "" {
		base = p.named[document]
	}
	target := base.follow(fragment)
	if fragment != "" && fragment[0] != '/' {
		target = p.named["#"+fragment]
	}
	// A schema that was pasted into another still refers to its own definitions.
	for outer := r.at.parent; target == nil && document == "" && strings.HasPrefix(fragment, "/") && outer != nil; outer = outer.parent {
		target = outer.follow(fragment)
	}
	if target == nil {
		p.fail(fmt.Errorf("$ref %q leads nowhere", text))
		setExtra(r.from, "$ref", r.at.raw)
		return
	}
	r.from.AllOf = slices.Insert(r.from.AllOf, 0, p.schema(target))
}

var typeNames = []string{"array", "boolean", "integer", "null", "number", "object", "string"}

// keywordTypes gives the type of each keyword's value, if it has just one.
var keywordTypes = map[string]string{
	"$ref": "string", "title": "string", "description": "string", headerKeyword: "string",
	"pattern": "string", "format": "string", "contentEncoding": "string",
	"$defs": "object", "definitions": "object", "properties": "object",
	"examples": "array", "anyOf": "array", "oneOf": "array", "allOf": "array", "enum": "array", "required": "array",
	"uniqueItems": "boolean", "nullable": "boolean",
}

func (p *parser) keyword(s *Schema, n *node) error {
	if want, known := keywordTypes[n.key]; known && n.typeName() != want {
		if string(n.raw) == "null" || want == "object" && len(n.parts) == 0 && n.typeName() == "array" {
			return nil // as Go writes a nil slice, and PHP an empty map
		}
		return wrongType(n, want)
	}
	var text string
	if n.raw.Kind() == mcpjson.String {
		text, _ = n.raw.Text()
	}
	switch n.key {
	case "$schema", "$comment":
	case "$id":
		p.named[strings.TrimSuffix(text, "#")] = n.parent
	case "$anchor":
		p.named["#"+text] = n.parent
	case "$ref":
		p.references = append(p.references, reference{s, n})
	case "$defs", "definitions":
		for _, definition := range n.parts {
			p.schema(definition)
		}
	case "title":
		s.Title = text
	case "description":
		s.Description = text
	case "default":
		s.Default = n.raw
	case "examples":
		s.Examples = values(n)
	case headerKeyword:
		setExtra(s, n.key, text)
	case "type":
		return p.types(s, n)
	case "nullable": // OpenAPI's
		if string(n.raw) == "true" {
			p.addAlternatives(s, []*Schema{p.part(&Schema{}), null})
		}
	case "anyOf", "oneOf":
		if !slices.ContainsFunc(n.parts, givesShape) {
			setExtra(s, n.key, n.raw) // a rule, such as "one of these is required"
			break
		}
		p.addAlternatives(s, p.schemas(n))
	case "allOf":
		s.AllOf = append(s.AllOf, p.schemas(n)...)
	case "enum":
		s.Enum = values(n)
	case "const":
		s.Enum = []any{n.raw}
	case "pattern":
		s.Pattern = text
	case "format":
		s.Format = text
	case "contentEncoding":
		s.ContentEncoding = text
	case "items":
		if n.raw.Kind() == mcpjson.Array { // a tuple, before 2020-12
			setExtra(s, "prefixItems", n.raw)
			break
		}
		s.Items = p.schema(n)
	case "uniqueItems":
		s.UniqueItems = string(n.raw) == "true"
	case "properties":
		s.Properties = jsonschema.NewProperties()
		for _, property := range n.parts {
			s.Properties.Set(property.key, p.schema(property))
		}
	case "required":
		for _, item := range n.parts {
			name, isText := item.raw.Text()
			if !isText {
				return fmt.Errorf("%q must hold strings, not %s", n.key, item.typeName())
			}
			s.Required = append(s.Required, name)
		}
	case "additionalProperties":
		if s.AdditionalProperties = jsonschema.FalseSchema; string(n.raw) != "false" {
			s.AdditionalProperties = p.schema(n)
		}
	case "propertyNames":
		s.PropertyNames = p.schema(n)
	default:
		return limit(s, n)
	}
	return nil
}

// givesShape reports whether an alternative says what kind of value it is.
func givesShape(n *node) bool {
	return len(n.parts) == 0 || slices.ContainsFunc(n.parts, func(member *node) bool {
		return slices.Contains([]string{"type", "$ref", "enum", "const", "properties", "items", "anyOf", "oneOf", "allOf"}, member.key)
	})
}

func (p *parser) types(s *Schema, n *node) error {
	list := n.parts
	if n.raw.Kind() != mcpjson.Array {
		list = []*node{n}
	}
	var each []*Schema
	for _, item := range list {
		name, isText := item.raw.Text()
		if !isText {
			return fmt.Errorf(`"type" must be of type string, not %s`, item.typeName())
		} else if !slices.Contains(typeNames, name) {
			return fmt.Errorf("%q is not a type", name)
		}
		each = append(each, &Schema{Type: name})
	}
	if len(each) == 1 {
		s.Type = each[0].Type
	} else if len(each) > 1 {
		p.parts = append(p.parts, each...)
		p.addAlternatives(s, each)
	}
	return nil
}

// addAlternatives requires one of some schemas, beside any that s requires already.
func (p *parser) addAlternatives(s *Schema, alternatives []*Schema) {
	if s.AnyOf == nil {
		s.AnyOf = alternatives
	} else {
		s.AllOf = append(s.AllOf, p.part(&Schema{AnyOf: alternatives}))
	}
}

func (p *parser) schemas(n *node) (list []*Schema) {
	for _, part := range n.parts {
		list = append(list, p.schema(part))
	}
	return list
}

func values(n *node) []any {
	list := []any{}
	for _, part := range n.parts {
		list = append(list, part.raw)
	}
	return list
}

func setExtra(s *Schema, key string, value any) {
	if s.Extras == nil {
		s.Extras = map[string]any{}
	}
	s.Extras[key] = value
}
