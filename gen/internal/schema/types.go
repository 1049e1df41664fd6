package schema

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// What the decoder reads from strings, as patterns.
const (
	signedPattern   = `^-?[0-9]+$`
	unsignedPattern = `^[0-9]+$`
	numberPattern   = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`
	stringPattern   = `^".*"$`
	durationPattern = `^[-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)([nuµμm]?s|m|h))+)$`
)

// inline writes t out in place. It is never a wrapper.
func (b *builder) inline(t *model.Type, c *model.Constraints) *Schema {
	s := anything()
	switch t.Kind {
	case model.Bool:
		s.Type = "boolean"
	case model.String, model.Text, model.Enum, model.Duration:
		s.Type = "string"
	case model.Int, model.Uint:
		s.Type = "integer"
	case model.Float, model.Number:
		s.Type = "number"
	case model.Bytes:
		s.Type, s.ContentEncoding = "string", "base64"
	case model.Time:
		s.Type, s.Format = "string", cmp.Or(c.Format, "date-time")
	case model.JSON, model.Raw, model.Any:
		// A tag cannot vouch for all that an empty interface may hold in a result.
		if t.Kind == model.JSON || !b.output {
			s.Type = cmp.Or(c.Type, t.JSONType)
		}
		if s.Type == "array" {
			s.Items = anything()
		}
	case model.Slice, model.Array:
		s.Type, s.Items = "array", b.element(t.Elem, c.Elem)
	case model.Map:
		s.Type, s.AdditionalProperties = "object", b.element(t.Elem, nil)
	case model.Struct:
		s = b.object(t, "", "")
	case model.Union:
		for _, v := range t.Variants {
			s.AnyOf = append(s.AnyOf, b.variant(v, t.UnionKey))
		}
	}
	if !b.output {
		limitToType(s, t)
		constrain(s, c)
	}
	return s
}

// variant is the schema of one of a union's types. The key may be "".
func (b *builder) variant(v model.Variant, key string) (s *Schema) {
	if key == "" {
		s = b.of(v.Type, nil)
	} else {
		s = b.object(v.Type, key, v.Wire)
		s.Description = v.Type.Doc
		b.budget -= len(key) + len(v.Wire)
	}
	s.Title = v.Title
	b.budget -= len(s.Description)
	return s
}

// element is the schema of an array's element or a map's value.
func (b *builder) element(t *model.Type, c *model.Constraints) *Schema {
	s := b.of(t, c)
	b.budget -= len(s.Description)
	if b.output && t.CanBeNil() || t.KeepsNull() {
		return orNull(s)
	}
	return s
}

// object is the schema of a struct. For a union's variant, key names it.
func (b *builder) object(t *model.Type, key, variant string) *Schema {
	s := NewObject()
	if key != "" {
		s.Properties.Set(key, &Schema{Type: "string", Enum: []any{variant}})
		s.Required = []string{key}
	}
	for _, f := range t.Fields {
		if f.Unadvertised && !b.withHidden {
			s.AdditionalProperties = nil // or a client that checks its calls would refuse it
			continue
		}
		s.Properties.Set(f.Name, b.property(f))
		if f.Required || b.output && f.AlwaysWritten() {
			s.Required = append(s.Required, f.Name)
		}
	}
	return s
}

func (b *builder) property(f *model.Field) *Schema {
	t, c := f.Type.Deref(), &f.Constraints
	var s *Schema
	switch {
	case f.Quoted:
		s = b.quoted(t)
	case f.Header != "": // clients look for its type beside it, and follow no $ref
		s = b.inline(t, c)
	default:
		s = b.of(t, c)
	}
	if s.Ref != "" {
		s.Description = f.Description
	} else {
		s.Description = b.describe(cmp.Or(f.Description, f.Type.WireDoc()), t, c)
	}
	b.budget -= len(f.Name) + len(s.Description)
	if b.output && f.CanBeNull() || !b.output && f.Nullable {
		s = orNull(s)
	}
	s.Title = f.Title
	if !b.output {
		if f.Default != "" {
			s.Default = mcpjson.Raw(f.Default)
		}
		s.Examples = rawValues(f.Examples)
		if f.Header != "" {
			s.Extras = map[string]any{headerKeyword: f.Header}
		}
	}
	return s
}

// quoted is the schema of a value that is written inside a string.
func (b *builder) quoted(t *model.Type) *Schema {
	s := &Schema{Type: "string"}
	if b.output {
		return s
	}
	switch t.Kind {
	case model.Bool:
		s.Enum = []any{"true", "false"}
	case model.String:
		s.Pattern = stringPattern
	case model.Int:
		s.Pattern = signedPattern
	case model.Uint:
		s.Pattern = unsignedPattern
	default:
		s.Pattern = numberPattern
	}
	return s
}

// orNull lets s be null too, without the type arrays that some hosts refuse.
func orNull(s *Schema) *Schema {
	switch {
	case s.AnyOf != nil:
		s.AnyOf = append(s.AnyOf, null)
		return s
	case s.Type == "" && s.Ref == "":
		return s
	}
	either := &Schema{AnyOf: []*Schema{s, null}, Description: s.Description}
	s.Description = ""
	return either
}

// limitToType states the values that a Go type can hold.
func limitToType(s *Schema, t *model.Type) {
	narrow := t.Bits != 0 && t.Bits < 64
	switch t.Kind {
	case model.Int:
		if narrow {
			s.Minimum, s.Maximum = number(-1<<(t.Bits-1)), number(1<<(t.Bits-1)-1)
		}
	case model.Uint:
		if s.Minimum = "0"; narrow {
			s.Maximum = number(math.MaxUint32 >> (32 - t.Bits))
		}
	case model.Duration:
		s.Pattern = durationPattern
	case model.Enum:
		for _, v := range t.Values {
			s.Enum = append(s.Enum, v.Wire)
		}
	case model.Array:
		s.MinItems, s.MaxItems = new(uint64(t.Len)), new(uint64(t.Len))
	case model.Map:
		switch key := t.Key.Deref(); key.Kind {
		case model.Int, model.Uint:
			s.PropertyNames = new(builder).quoted(key)
		case model.Enum:
			s.PropertyNames = &Schema{Type: "string"}
			limitToType(s.PropertyNames, key)
		}
	}
}

// constrain adds a tag's constraints, which are tighter than the type's own.
func constrain(s *Schema, c *model.Constraints) {
	if c.Enum != nil {
		s.Enum = rawValues(c.Enum)
	}
	s.Minimum = cmp.Or(json.Number(c.Minimum), s.Minimum)
	s.Maximum = cmp.Or(json.Number(c.Maximum), s.Maximum)
	s.ExclusiveMinimum = json.Number(c.ExclusiveMinimum)
	s.ExclusiveMaximum = json.Number(c.ExclusiveMaximum)
	s.MultipleOf = json.Number(c.MultipleOf)
	s.MinLength, s.MaxLength = size(c.MinLength), size(c.MaxLength)
	s.Pattern = cmp.Or(c.Pattern, s.Pattern)
	s.Format = cmp.Or(c.Format, s.Format)
	s.MinItems = cmp.Or(s.MinItems, size(c.MinItems))
	s.MaxItems = cmp.Or(s.MaxItems, size(c.MaxItems))
	s.UniqueItems = c.UniqueItems
}

func number(n int64) json.Number { return json.Number(strconv.FormatInt(n, 10)) }

func size(n *int) *uint64 {
	if n == nil {
		return nil
	}
	return new(uint64(*n))
}

func rawValues(texts []string) (values []any) {
	for _, text := range texts {
		values = append(values, mcpjson.Raw(text))
	}
	return values
}
