package analyze

import (
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

func (b *typeBuilder) hasMarshaler(t types.Type) bool {
	return hasMethod(t, b.jsonMethod) || hasMethod(t, b.textMethod)
}

func (b *typeBuilder) fillMarshaler(m *model.Type, t types.Type) {
	m.Kind = model.Text
	if hasMethod(t, b.jsonMethod) {
		m.Kind = model.JSON
		// The method's own receiver counts, as big.Int may be embedded.
		found, _, _ := types.LookupFieldOrMethod(t, true, nil, b.jsonMethod.Method(0).Name())
		if recv := receiverOf(found); recv != nil && qualifiedName(recv) == "math/big.Int" {
			m.JSONType = "integer"
		} else if hasMethod(t, b.textMethod) {
			m.JSONType = "string"
		}
	}
	setUnder(m, t)
}

// setUnder records what t is in Go, for a type that travels as something else.
func setUnder(m *model.Type, t types.Type) {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		m.Under, _, _ = basicKind(u)
	case *types.Slice:
		m.Under = model.Slice
	case *types.Array:
		m.Under, m.Len = model.Array, u.Len()
	case *types.Map:
		m.Under = model.Map
	case *types.Pointer:
		m.Under = model.Pointer
	case *types.Interface, *types.Chan, *types.Signature:
		m.Under = model.Any
	default:
		m.Under = model.Struct
	}
}

var keyKinds = []model.Kind{model.String, model.Int, model.Uint, model.Text}

func convertsToKey(t *model.Type) bool {
	return t.Kind == model.Converted && !t.ConvertsNilable() &&
		(slices.Contains(keyKinds, t.Elem.Kind) || t.Elem.Kind == model.Enum || convertsToKey(t.Elem))
}

// mapKey returns the model of a map's key. As in encoding/json, JSON methods do
// not count there, and a string type is written without its text method. A
// conversion counts if it gives something that can be a key.
func (b *typeBuilder) mapKey(t types.Type, s site) *model.Type {
	if !b.fits(t, s) {
		return new(model.Type)
	}
	if m, ok := b.keys.At(t).(*model.Type); ok {
		return m
	}
	if c, _ := b.conversionOf(t); c != nil {
		if converted := b.build(t, s); convertsToKey(converted) {
			b.requireName(t, s)
			return converted
		}
	}
	key := b.named(t)
	if basic, ok := t.Underlying().(*types.Basic); ok {
		key.Kind, key.Basic, key.Bits = basicKind(basic)
	}
	if b.decoding && hasMethod(t, unmarshalText) || !b.decoding && key.Kind != model.String && !types.IsInterface(t) && implements(t, marshalText) {
		key.Kind, key.Basic, key.Bits = model.Text, "", 0
	}
	_, isPointer := t.Underlying().(*types.Pointer)
	if isValid(t) && (isPointer || !slices.Contains(keyKinds, key.Kind)) {
		b.fault(s, "use a string, an integer or a type with text methods", "%s cannot be the key of a JSON object", b.typeString(t))
		return new(model.Type)
	}
	usual := b.build(t, s)
	if usual.Hidden && usual.Renamed() {
		b.requireName(t, s)
	}
	if usual.Kind == key.Kind || usual.Kind == model.Enum {
		return usual
	}
	b.setSpelling(key, t)
	b.keys.Set(t, key)
	return key
}
