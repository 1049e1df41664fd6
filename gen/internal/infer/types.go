package infer

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxDepth limits slices and maps that directly hold one another, as each is a
// loop within the last.
const maxDepth = 32

func (b *builder) newType(t model.Type) *model.Type {
	b.all = append(b.all, &t)
	return &t
}

func (b *builder) pointer(to *model.Type) *model.Type {
	return b.newType(model.Type{Kind: model.Pointer, Elem: to})
}

// raw stands for a schema that Go cannot express, and says why.
func (b *builder) raw(at site, reason string) *model.Type {
	b.warnf(at.subject, "raw JSON for %s: %s", at, reason)
	return b.newType(model.Type{Kind: model.Raw})
}

// hasNil reports whether a type has a nil, which can stand for no value.
func hasNil(t *model.Type) bool { return t.Shape() == model.Slice || t.Shape() == model.Pointer }

// typeOf returns the type of a schema's values, null aside.
func (b *builder) typeOf(s *schema.Schema, at site) *model.Type {
	body := schema.Body(s)
	if t := b.known[body]; t != nil {
		if b.open[t] && !t.Recursive { // it is made of itself, and so needs a name
			t.Recursive = true
			b.declare(t, body, at)
		}
		return t
	}
	var t *model.Type
	switch sh := b.shapeOf(s); {
	case sh.unreadable != "":
		t = b.raw(at, "its "+strconv.Quote(sh.unreadable)+" is malformed, or leads out of the schema")
	case sh.anything || len(sh.kinds) == 0:
		t = b.newType(model.Type{Kind: model.Any})
	case len(sh.kinds) > 1 || sh.kinds[0].only() == nil && isContainer(sh.kinds[0]):
		t = b.union(body, sh, at)
	case !isContainer(sh.kinds[0]):
		if t = b.scalar(sh.kinds[0], s, at, true); t.Values != nil {
			b.declare(t, body, at)
		}
	case sh.kinds[0].only() != body:
		t = b.typeOf(sh.kinds[0].only(), at)
	case inexpressible(body) != "":
		t = b.raw(at, inexpressible(body))
	case isStruct(body):
		t = b.object(body, "", at)
	case at.depth == maxDepth:
		t = b.raw(at, "it is within "+strconv.Itoa(maxDepth)+" arrays and maps")
	default:
		t = b.container(body)
		b.known[body], b.open[t] = t, true
		b.fillContainer(t, body, at)
		delete(b.open, t)
	}
	b.known[body] = t
	return t
}

func isContainer(k *kind) bool { return k.name == "array" || k.name == "object" }

func isStruct(body *schema.Schema) bool {
	return body.Type == "object" && (body.Properties.Len() > 0 || schema.Closed(body) && body.Extras["patternProperties"] == nil)
}

// inexpressible says why no slice, map or struct can hold the values of an array
// or an object. It returns "" if one can.
func inexpressible(body *schema.Schema) string {
	others := schema.MapValues(body)
	switch {
	case body.Type == "array" && body.Extras["prefixItems"] != nil && tupleElement(body) == nil:
		return "it is a tuple of several types"
	case body.Properties.Len() > 0 && (body.Extras["patternProperties"] != nil || others != nil && !schema.AllowsAny(schema.Body(others))):
		return "it has both named properties and typed others"
	}
	return ""
}

// tupleElement returns the schema of a tuple's elements, if they all have one
// plain type. Otherwise it returns nil.
func tupleElement(body *schema.Schema) *schema.Schema {
	var types []string
	for item := range schema.JSON(body.Extras["prefixItems"]).Elements() {
		typ, _ := item.Get("type").Text()
		types = append(types, typ)
	}
	if body.Items != nil && !schema.Never(body.Items) {
		types = append(types, body.Items.Type)
	}
	if types = slices.Compact(types); len(types) != 1 || !slices.Contains([]string{"string", "integer", "number", "boolean"}, types[0]) {
		return nil
	}
	return &schema.Schema{Type: types[0]}
}

// container returns a slice or a map that has no element yet.
func (b *builder) container(body *schema.Schema) *model.Type {
	if body.Type == "array" {
		return b.newType(model.Type{Kind: model.Slice})
	}
	return b.newType(model.Type{Kind: model.Map, Key: b.newType(model.Type{Kind: model.String, Basic: "string"})})
}

func (b *builder) fillContainer(t *model.Type, body *schema.Schema, at site) {
	element := body.Items
	at.name, at.prefix, at.depth = cmp.Or(definedName(body), at.name), "", at.depth+1
	if t.Kind == model.Slice {
		at.path, at.name, at.short = at.path.With("[]"), singular(at.name), singular(cmp.Or(at.short, at.name))
		if body.Extras["prefixItems"] != nil {
			element = tupleElement(body)
		}
	} else {
		at.path, at.name, at.short = at.path.With("{}"), joinName(at.name, "Value"), joinName(cmp.Or(at.short, at.name), "Value")
		if element = schema.MapValues(body); body.Extras["patternProperties"] != nil {
			element = nil
		}
	}
	element = cmp.Or(element, new(schema.Schema))
	t.Elem = b.typeOf(element, at)
	if b.isNullable(element) && t.Elem.Shape() != model.Pointer && t.Elem.Kind != model.Raw {
		t.Elem = b.pointer(t.Elem)
	}
}

// scalar returns the type of a kind's strings, numbers or booleans, which s
// describes. Unless withFormats is set, every string is a Go string.
func (b *builder) scalar(k *kind, s *schema.Schema, at site, withFormats bool) *model.Type {
	body := cmp.Or(k.only(), new(schema.Schema))
	switch {
	case k.name == "boolean":
		return b.newType(model.Type{Kind: model.Bool, Basic: "bool"})
	case k.name == "number" && k.fractions:
		return b.newType(model.Type{Kind: model.Float, Basic: "float64"})
	case k.name == "number" && needsUint64(body):
		return b.newType(model.Type{Kind: model.Uint, Basic: "uint64", Bits: 64})
	case k.name == "number":
		return b.newType(model.Type{Kind: model.Int, Basic: "int64", Bits: 64})
	}
	values := enumValues(k, s, at.isResult)
	switch {
	case values != nil || !withFormats:
	case body.Format == "date-time":
		return b.newType(model.Type{Kind: model.Time})
	case body.ContentEncoding == "base64" || body.Format == "byte":
		return b.newType(model.Type{Kind: model.Bytes})
	}
	return b.newType(model.Type{Kind: model.String, Basic: "string", Values: values})
}

// needsUint64 reports whether an integer may be too large for an int64. A minimum
// of 0 and no maximum is how Go's uint64 is described.
func needsUint64(body *schema.Schema) bool {
	largest := schema.Bound{Number: json.Number(strconv.FormatInt(math.MaxInt64, 10))}
	least, most := schema.Rational(body.Minimum), schema.Limit(body, schema.Upper)
	switch {
	case body.Format == "uint64" || least == nil || least.Sign() < 0:
		return body.Format == "uint64"
	case most.Number == "":
		return least.Sign() == 0 && body.Format == ""
	}
	return largest.Stricter(most, schema.Upper)
}

// enumValues returns the strings that a kind's alternatives list, or nil. A
// result of mcpgen's own lists them only in its description.
func enumValues(k *kind, s *schema.Schema, isResult bool) (values []model.EnumValue) {
	seen := map[string]bool{}
	add := func(value mcpjson.Raw, doc string) {
		if text, isText := value.Text(); isText && !seen[text] {
			seen[text] = true
			values = append(values, model.EnumValue{Wire: text, Literal: strconv.Quote(text), Doc: doc})
		}
	}
	described := schema.ReadDescription(cmp.Or(schema.Body(s).Description, s.Description))
	for _, v := range k.alternatives {
		listed := schema.Body(v).Enum
		for _, value := range listed {
			if len(listed) == 1 && len(k.alternatives) > 1 {
				add(schema.JSON(value), cmp.Or(v.Description, v.Title))
			} else {
				add(schema.JSON(value), described.Comments[schema.Show(value)])
			}
		}
	}
	if values == nil && isResult {
		for _, value := range described.Values {
			add(mcpjson.Raw(value), described.Comments[value])
		}
	}
	return values
}

// object returns a struct. If it is a union's variant, tag is the property that
// says so, and is no field.
func (b *builder) object(body *schema.Schema, tag string, at site) *model.Type {
	t := b.newType(model.Type{Kind: model.Struct})
	b.declare(t, body, at)
	prefix := cmp.Or(b.wishes[t].defined, at.prefix, at.name)
	b.queue = append(b.queue, func() {
		names, required := newScope(), schema.Required(body)
		add := func(name string, property *schema.Schema) {
			if name == tag && tag != "" || schema.Never(property) {
				return
			}
			goName := names.claim(exported(camel(name)))
			f := b.field(property, required[name], at.part(at.path.Member(name), prefix, goName, goName))
			f.Name, f.GoName, f.Description = name, goName, fieldDoc(name, property, f.Type)
			t.Fields = append(t.Fields, f)
		}
		for name, property := range schema.Properties(body) {
			add(name, property)
		}
		for _, name := range body.Required {
			if schema.Property(body, name) == nil && required[name] {
				add(name, new(schema.Schema))
				delete(required, name) // it may be listed twice
			}
		}
	})
	return t
}

// field gives a property a type that can tell all that it may be: a value, null
// or absent.
func (b *builder) field(s *schema.Schema, required bool, at site) *model.Field {
	t := b.typeOf(s, at)
	f := &model.Field{Type: t, Required: required, Nullable: b.isNullable(s)}
	if !required {
		f.OmitZero = model.ZeroNil
		if schema.JSON(s.Default).Kind() == mcpjson.Null {
			f.Nullable = false // leaving it out says the same
		}
	}
	switch {
	case t.Kind == model.Raw || t.Kind == model.Any:
		f.Nullable = true
	case f.Nullable && !required:
		f.Type = b.newType(model.Type{Kind: model.Optional, Elem: t, ValueField: "Value", HasNull: true})
	case (f.Nullable || !required) && !hasNil(t):
		f.Type = b.pointer(t)
	}
	return f
}
