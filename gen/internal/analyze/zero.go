package analyze

import (
	"fmt"
	"go/types"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// zeroTest works out how omitzero tells that a field of type t is zero.
func (b *typeBuilder) zeroTest(f *model.Field, t types.Type, s site) {
	_, isPointer := t.Underlying().(*types.Pointer)
	converted, _ := b.conversionOf(t)
	switch {
	case converted == nil && b.optionalValue(t) != nil:
		f.OmitZero = model.ZeroNil
	case (isPointer || types.IsInterface(t)) && implements(t, isZero):
		f.OmitZero = model.ZeroNilOrCall
	case hasMethod(t, isZero):
		f.OmitZero = model.ZeroMethod
	case canBeNil(t):
		f.OmitZero = model.ZeroNil
	case types.Comparable(t):
		f.OmitZero = model.ZeroCompare
	default:
		f.OmitZero = model.ZeroEachField
		if steps := maxZeroSteps; !b.decoding && !b.zeroParts(f, t, "", &steps) {
			b.fault(s, "give it an IsZero method, make the field a pointer", "omitzero cannot see whether all of %s is zero", b.typeString(t))
		}
	}
}

// maxZeroSteps limits the fields and elements that one omitzero looks into.
const maxZeroSteps = 2000

// zeroParts adds the parts of t, and reports whether it could reach them all in
// the steps that are left.
func (b *typeBuilder) zeroParts(f *model.Field, t types.Type, selector string, steps *int) bool {
	*steps--
	if *steps < 0 {
		return false
	}
	if canBeNil(t) {
		f.ZeroParts = append(f.ZeroParts, model.ZeroPart{Selector: selector})
		return true
	}
	if types.Comparable(t) {
		spelling, hidden := b.spell(t)
		f.ZeroParts = append(f.ZeroParts, model.ZeroPart{Selector: selector, Type: spelling})
		return hidden == ""
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			if field.Name() != "_" && (!b.canName(field) || !b.zeroParts(f, field.Type(), selector+"."+field.Name(), steps)) {
				return false
			}
		}
	case *types.Array:
		for i := range u.Len() {
			if !b.zeroParts(f, u.Elem(), fmt.Sprintf("%s[%d]", selector, i), steps) {
				return false
			}
		}
	}
	return true
}

func canBeNil(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface, *types.Chan, *types.Signature:
		return true
	}
	return false
}
