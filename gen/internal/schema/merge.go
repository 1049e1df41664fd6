package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// mergeCost is what a copy of a schema counts for, besides its lists.
const mergeCost = 4

// saysNothing reports whether a body has no keyword that limits a value.
func saysNothing(s Schema) bool {
	s.Title, s.Description, s.Default, s.Examples, s.Anchor = "", "", nil, nil, ""
	return reflect.ValueOf(s).IsZero()
}

// narrowsVariants reports whether a union has keywords that apply to each variant.
func narrowsVariants(s *Schema) bool {
	rest := *s
	rest.AnyOf, rest.Extras = nil, nil
	return !saysNothing(rest)
}

// merge returns the body of the values that two bodies both allow. Of two limits
// the stricter holds, and of two patterns or formats that of added.
func (l *linker) merge(base, added *Schema) *Schema {
	switch {
	case base == added || saysNothing(*added):
		return base
	case saysNothing(*base):
		return added
	}
	l.budget -= mergeCost + base.Properties.Len() + added.Properties.Len() + len(base.Required) + len(added.Required) +
		len(base.Enum) + len(added.Enum) + len(base.Extras) + len(added.Extras)
	switch {
	case l.budget < 0:
		return l.unreadable(errors.New("merging its allOf, anyOf and oneOf would make a schema that is too large"))
	case base.AnyOf != nil && (added.AnyOf != nil || narrowsVariants(added)):
		return l.distribute(base, added)
	case added.AnyOf != nil && narrowsVariants(base):
		return l.distribute(added, base)
	}

	s := *base
	for field, value := range reflect.ValueOf(added).Elem().Fields() {
		if !value.IsZero() {
			reflect.ValueOf(&s).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
	if base.Extras != nil && added.Extras != nil {
		s.Extras = maps.Clone(base.Extras)
		maps.Copy(s.Extras, added.Extras)
	}
	if base.Properties.Len() > 0 && added.Properties.Len() > 0 || added.Enum != nil {
		s.Anchor = "" // it is no longer that type
	}
	mergeLimits(&s, base)
	l.mergeParts(&s, base, added)
	switch a, b := base.Type, added.Type; {
	case a == "" || b == "" || a == b:
	case a == "integer" && b == "number" || a == "number" && b == "integer":
		s.Type = "integer"
	default:
		return never()
	}
	if base.Enum != nil && added.Enum != nil {
		allowed := map[string]bool{}
		for _, value := range base.Enum {
			allowed[Canonical(value)] = true
		}
		s.Enum = slices.DeleteFunc(slices.Clone(added.Enum), func(value any) bool { return !allowed[Canonical(value)] })
	}
	dropForeignKeywords(&s)
	return &s
}

func never() *Schema { return &Schema{Extras: map[string]any{"not": mcpjson.Raw("{}")}} }

// distribute narrows each variant of a union, and drops those that nothing fits.
func (l *linker) distribute(union, added *Schema) *Schema {
	s := &Schema{Extras: union.Extras, Anchor: union.Anchor}
	for _, v := range union.AnyOf {
		if l.budget--; l.budget < 0 {
			return l.merge(union, added) // which gives up
		}
		body := Body(v)
		if added.Properties.Len() > 0 && added.AnyOf == nil {
			body = l.merge(added, body) // the shared properties come first
		} else {
			body = l.merge(body, added)
		}
		if Never(body) {
			continue
		}
		narrowed := &Schema{Title: v.Title, Description: v.Description, AllOf: []*Schema{body}}
		if Nullable(v) {
			narrowed.AllOf, narrowed.AnyOf = nil, []*Schema{body, null}
		}
		l.finished[l.part(narrowed)] = true
		s.AnyOf = append(s.AnyOf, narrowed)
	}
	switch len(s.AnyOf) {
	case 0:
		return never()
	case 1:
		return Body(s.AnyOf[0])
	}
	return s
}

// both returns the schema of a part that two schemas describe. It is linked
// later, as types may be recursive.
func (l *linker) both(a, b *Schema) *Schema {
	switch {
	case a == nil || b == nil || a == b:
		return cmp.Or(a, b)
	case a == jsonschema.FalseSchema || b == jsonschema.FalseSchema:
		return jsonschema.FalseSchema
	}
	pair := [2]*Schema{a, b}
	if l.joined[pair] == nil {
		l.joined[pair] = l.part(&Schema{AllOf: pair[:]})
	}
	return l.joined[pair]
}

func (l *linker) mergeParts(s, base, added *Schema) {
	s.Items = l.both(base.Items, added.Items)
	s.AdditionalProperties = l.both(base.AdditionalProperties, added.AdditionalProperties)
	s.PropertyNames = l.both(base.PropertyNames, added.PropertyNames)
	if base.Properties != nil && added.Properties != nil {
		s.Properties = jsonschema.NewProperties()
		for name, property := range Properties(base) {
			s.Properties.Set(name, property)
		}
		for name, property := range Properties(added) {
			s.Properties.Set(name, l.both(Property(base, name), property))
		}
	}
	required := Required(base)
	s.Required = slices.Concat(base.Required, slices.DeleteFunc(slices.Clone(added.Required), func(name string) bool { return required[name] }))
}

// dropForeignKeywords removes what is about other types than that of s, as each
// variant of a list of types is given the keywords of all.
func dropForeignKeywords(s *Schema) {
	if s.Type == "" {
		return
	}
	if s.Type != "object" {
		s.Properties, s.Required, s.AdditionalProperties, s.PropertyNames = nil, nil, nil, nil
	}
	if s.Type != "array" {
		s.Items, s.MinItems, s.MaxItems, s.UniqueItems = nil, nil, nil, false
	}
	if s.Type != "string" {
		s.MinLength, s.MaxLength, s.Pattern = nil, nil, ""
	}
	if s.Enum != nil {
		s.Enum = slices.DeleteFunc(slices.Clone(s.Enum), func(value any) bool {
			typ := TypeOf(JSON(value))
			return typ != s.Type && (typ != "number" || s.Type != "integer")
		})
	}
}

func mergeLimits(s, base *Schema) {
	s.Minimum, s.Maximum = stricterNumber(s.Minimum, base.Minimum, Lower), stricterNumber(s.Maximum, base.Maximum, Upper)
	s.ExclusiveMinimum = stricterNumber(s.ExclusiveMinimum, base.ExclusiveMinimum, Lower)
	s.ExclusiveMaximum = stricterNumber(s.ExclusiveMaximum, base.ExclusiveMaximum, Upper)
	s.MinLength, s.MaxLength = stricterCount(s.MinLength, base.MinLength, Lower), stricterCount(s.MaxLength, base.MaxLength, Upper)
	s.MinItems, s.MaxItems = stricterCount(s.MinItems, base.MinItems, Lower), stricterCount(s.MaxItems, base.MaxItems, Upper)
}

func stricterNumber(a, b json.Number, side Side) json.Number {
	if (Bound{Number: b}).Stricter(Bound{Number: a}, side) {
		return b
	}
	return a
}

func stricterCount(a, b *uint64, side Side) *uint64 {
	if Count(b).Stricter(Count(a), side) {
		return b
	}
	return a
}
