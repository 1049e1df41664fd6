package infer

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// maxUntagged limits the objects of a result's union that have no tag, as every
// pair is compared, here and when one is decoded.
const maxUntagged = 256

// union returns an interface with a type for each alternative, or else raw JSON.
func (b *builder) union(body *schema.Schema, sh *shape, at site) *model.Type {
	tag := ""
	if len(sh.kinds) == 1 {
		tag = tagOf(sh.kinds[0].alternatives)
	}
	for _, k := range sh.kinds {
		if reason := whyNoUnion(k, at.isResult && tag == ""); reason != "" {
			return b.raw(at, reason)
		}
	}
	t := b.newType(model.Type{Kind: model.Union, UnionKey: tag})
	b.declare(t, body, at)
	prefix, short := cmp.Or(b.wishes[t].defined, at.name), cmp.Or(b.wishes[t].defined, at.short, at.name)
	b.queue = append(b.queue, func() {
		labels := newScope()
		for _, k := range sh.kinds {
			alternatives := k.alternatives
			if !isContainer(k) {
				alternatives = alternatives[:1] // one type serves them all
			}
			requiring := map[string]int{}
			for _, s := range alternatives {
				for name := range schema.Required(schema.Body(s)) {
					requiring[name]++
				}
			}
			for _, s := range alternatives {
				v := model.Variant{JSONType: k.name}
				if tag != "" {
					v.Wire, v.JSONType = tagValue(s, tag), ""
				} else {
					v.Wire = labels.claim(label(k, s, requiring))
				}
				here := at.part(at.path.With("("+v.Wire+")"), prefix, valueName(v.Wire), joinName(short, valueName(v.Wire)))
				if v.Type = b.variant(k, s, tag, here); tag != "" {
					b.wishes[v.Type].tag = strconv.Quote(v.Wire)
				}
				t.Variants = append(t.Variants, v)
			}
		}
	})
	return t
}

// variant returns a declared type, which can have the union's method.
func (b *builder) variant(k *kind, s *schema.Schema, tag string, at site) (t *model.Type) {
	switch body := schema.Body(s); {
	case tag != "":
		return b.object(body, tag, at)
	case isStruct(body):
		return b.typeOf(s, at)
	case isContainer(k):
		t = b.container(body)
		b.declare(t, body, at)
		b.fillContainer(t, body, at)
	default:
		t = b.scalar(k, s, at, false)
		b.declare(t, cmp.Or(k.only(), new(schema.Schema)), at)
	}
	return t
}

// label names an alternative that has no tag. requiring counts the alternatives
// that require each property.
func label(k *kind, s *schema.Schema, requiring map[string]int) string {
	switch body := schema.Body(s); {
	case k.name == "number" && !k.fractions:
		return "integer"
	case k.name == "array":
		return "list"
	case k.name != "object" || len(k.alternatives) == 1:
		return k.name
	case s.Title != "":
		return s.Title
	case len(body.Required) > 0:
		return "with " + slices.MinFunc(body.Required, func(a, b string) int { return requiring[a] - requiring[b] })
	}
	return k.name
}

// tagOf returns a property that is a different constant string in each of some
// objects, or "".
func tagOf(objects []*schema.Schema) string {
	for name := range schema.Properties(schema.Body(objects[0])) {
		seen := map[string]bool{"": true}
		repeats := func(s *schema.Schema) bool {
			value := tagValue(s, name)
			defer func() { seen[value] = true }()
			return seen[value]
		}
		if name != "" && !slices.ContainsFunc(objects, repeats) {
			return name
		}
	}
	return ""
}

// tagValue returns the one string that an object's property may be, or "".
func tagValue(object *schema.Schema, name string) string {
	property := schema.Property(schema.Body(object), name)
	if property == nil || len(schema.Body(property).Enum) != 1 {
		return ""
	}
	text, _ := schema.JSON(schema.Body(property).Enum[0]).Text()
	return text
}

// whyNoUnion says why a kind's alternatives cannot be variants, or returns "". If
// they are to be decoded with no tag, their keys must tell them apart.
func whyNoUnion(k *kind, untaggedResult bool) string {
	if !isContainer(k) {
		return ""
	}
	for _, s := range k.alternatives {
		if reason := inexpressible(schema.Body(s)); reason != "" {
			return "of one alternative, " + reason
		}
	}
	if !untaggedResult || len(k.alternatives) == 1 {
		return ""
	}
	if len(k.alternatives) > maxUntagged {
		return "it has over " + strconv.Itoa(maxUntagged) + " alternatives with no tag"
	}
	for i, s := range k.alternatives {
		for _, other := range k.alternatives[:i] {
			a, b := schema.Body(s), schema.Body(other)
			if !isStruct(a) || !isStruct(b) || !requiresMore(a, b) && !requiresMore(b, a) {
				return "no tag or required property tells its alternatives apart"
			}
		}
	}
	return ""
}

// requiresMore reports whether a requires a property that b does not have.
func requiresMore(a, b *schema.Schema) bool {
	return slices.ContainsFunc(a.Required, func(name string) bool { return schema.Property(b, name) == nil && !slices.Contains(b.Required, name) })
}
