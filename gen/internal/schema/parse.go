package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Parse reads a schema whose references lead into its own $defs, and follows
// them: use [Body] and [Nullable] on each part of the result. Recursive types
// form cycles. Keywords that mcpgen does not write are kept in Extras.
//
// invopop's own method would round numbers, drop unknown keywords, and read a
// schema once for each level above it.
func Parse(text []byte) (*Schema, error) {
	if !json.Valid(text) { // which also limits the nesting
		return nil, errors.New("a schema must be JSON")
	}
	p := &parser{in: json.NewDecoder(bytes.NewReader(text))}
	p.in.UseNumber()
	root := p.schema(false)
	if p.err != nil {
		return nil, p.err
	}
	return root, link(root, p.all)
}

// A parser keeps its first error, and reads nothing after it.
type parser struct {
	in  *json.Decoder
	all []*Schema
	err error
}

func (p *parser) failf(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *parser) token() (token json.Token) {
	if p.err == nil {
		token, p.err = p.in.Token()
	}
	return token
}

func (p *parser) raw() (value mcpjson.Raw) {
	if p.err == nil {
		p.err = p.in.Decode(&value)
	}
	return value
}

// each calls read for each member of the array or object that has been opened.
func (p *parser) each(read func()) {
	for p.err == nil && p.in.More() {
		read()
	}
	p.token()
}

func (p *parser) schema(mayBeFalse bool) *Schema {
	s := new(Schema)
	switch token := p.token(); {
	case token == json.Delim('{'):
		p.each(func() { p.keyword(s, p.text("")) })
	case token == false && mayBeFalse:
		return jsonschema.FalseSchema
	case token != true:
		p.failf("a schema must be an object, not %s", typeOf(token))
	}
	p.all = append(p.all, s)
	return s
}

var typeNames = []string{"array", "boolean", "integer", "null", "number", "object", "string"}

func (p *parser) keyword(s *Schema, key string) {
	switch key {
	case "$schema", "$comment":
		p.raw()
	case "$ref":
		s.Ref = p.text(key)
	case "$defs":
		s.Definitions = jsonschema.Definitions{}
		p.members(key, "object", func() {
			name := p.text(key)
			s.Definitions[name] = p.schema(false)
		})
	case "title":
		s.Title = p.text(key)
	case "description":
		s.Description = p.text(key)
	case "default":
		s.Default = p.raw()
	case "examples":
		s.Examples = p.values(key)
	case headerKeyword:
		setExtra(s, key, p.text(key))
	case "type":
		if s.Type = p.text(key); !slices.Contains(typeNames, s.Type) {
			p.failf("%q is not a type", s.Type)
		}
	case "anyOf":
		s.AnyOf = []*Schema{}
		p.members(key, "array", func() { s.AnyOf = append(s.AnyOf, p.schema(false)) })
	case "enum":
		s.Enum = p.values(key)
	case "minimum":
		s.Minimum = p.number(key)
	case "maximum":
		s.Maximum = p.number(key)
	case "exclusiveMinimum":
		s.ExclusiveMinimum = p.number(key)
	case "exclusiveMaximum":
		s.ExclusiveMaximum = p.number(key)
	case "multipleOf":
		if s.MultipleOf = p.number(key); p.err == nil && Rational(s.MultipleOf).Sign() <= 0 {
			p.failf("%q must be positive, not %s", key, s.MultipleOf)
		}
	case "minLength":
		s.MinLength = p.count(key)
	case "maxLength":
		s.MaxLength = p.count(key)
	case "pattern":
		s.Pattern = p.text(key)
	case "format":
		s.Format = p.text(key)
	case "contentEncoding":
		s.ContentEncoding = p.text(key)
	case "items":
		s.Items = p.schema(false)
	case "minItems":
		s.MinItems = p.count(key)
	case "maxItems":
		s.MaxItems = p.count(key)
	case "uniqueItems":
		s.UniqueItems = p.expect(key, "boolean") == true
	case "properties":
		s.Properties = jsonschema.NewProperties()
		p.members(key, "object", func() { s.Properties.Set(p.text(key), p.schema(false)) })
	case "required":
		p.members(key, "array", func() { s.Required = append(s.Required, p.text(key)) })
	case "additionalProperties":
		s.AdditionalProperties = p.schema(true)
	case "propertyNames":
		s.PropertyNames = p.schema(false)
	default:
		setExtra(s, key, p.raw())
	}
}

func setExtra(s *Schema, key string, value any) {
	if s.Extras == nil {
		s.Extras = map[string]any{}
	}
	s.Extras[key] = value
}

// expect reads the start of a keyword's value, which must be of that type.
func (p *parser) expect(key, want string) json.Token {
	token := p.token()
	if got := typeOf(token); got != want {
		p.failf("%q must be of type %s, not %s", key, want, got)
	}
	return token
}

func typeOf(token json.Token) string {
	switch token := token.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case json.Number:
		return "number"
	case json.Delim:
		if token == '{' {
			return "object"
		}
		return "array"
	}
	return "null"
}

func (p *parser) members(key, want string, read func()) {
	p.expect(key, want)
	p.each(read)
}

func (p *parser) text(key string) string {
	text, _ := p.expect(key, "string").(string)
	return text
}

func (p *parser) values(key string) []any {
	values := []any{}
	p.members(key, "array", func() { values = append(values, p.raw()) })
	return values
}

func (p *parser) number(key string) json.Number {
	n, _ := p.expect(key, "number").(json.Number)
	if Rational(n) == nil {
		p.failf("the number %.24s is past the limit of %d characters and %d digits of exponent", n, model.MaxNumberLength, model.MaxExponentDigits)
	}
	return n
}

func (p *parser) count(key string) *uint64 {
	n := p.number(key)
	if r := Rational(n); r != nil && r.IsInt() && r.Num().IsUint64() {
		return new(r.Num().Uint64())
	}
	p.failf("%q must be a count, not %s", key, n)
	return nil
}
