package analyze

import (
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A conversion is a function under //mcp:convert, for one direction.
type conversion struct {
	model.Conversion
	fn       *types.Func
	declared mark
	// value is the type that handlers see, and wire the one that it travels as.
	value, wire types.Type
	used        bool
}

// readConversions must run before any type is modelled.
func (a *analyzer) readConversions(marks []mark) {
	for _, m := range marks {
		if m.Name != "convert" {
			continue
		}
		switch in, out := m.Options.Flag("in"), m.Options.Flag("out"); {
		case in && out:
			a.Errorf(m.Pos, "one function cannot convert both in and out").Hint("write one for each direction")
		case in:
			a.decoded.addConversion(m)
		case out:
			a.encoded.addConversion(m)
		case !m.Faulty:
			a.Errorf(m.Pos, "//mcp:convert needs a direction").Hint("write //mcp:convert in for arguments, or //mcp:convert out for results")
		}
	}
	a.decoded.dropCircularConversions()
	a.encoded.dropCircularConversions()
}

func (b *typeBuilder) addConversion(m mark) {
	fn := m.obj.(*types.Func)
	sig, results := fn.Signature(), fn.Signature().Results()
	c := &conversion{Conversion: model.Conversion{Func: fn.Name()}, fn: fn, declared: m}
	c.Error = results.Len() == 2 && isError(results.At(1).Type())
	switch {
	case sig.Recv() != nil:
		b.Errorf(m.Pos, "a conversion cannot be a method").Hint("make %s a function, with the receiver as its parameter", fn.Name())
		return
	case sig.TypeParams().Len() > 0:
		b.Errorf(fn.Pos(), "%s is generic, so its types are not known", fn.Name()).Hint("annotate a function that calls it with type arguments")
		return
	case sig.Params().Len() != 1 || sig.Variadic() || results.Len() != 1 && !c.Error || isError(results.At(0).Type()):
		b.Errorf(fn.Pos(), "%s does not have a conversion's signature", fn.Name()).Hint("make it take one value and return one, with or without an error")
		return
	}
	c.value, c.wire = sig.Params().At(0).Type(), results.At(0).Type()
	if b.decoding {
		c.value, c.wire = c.wire, c.value
	}
	if !isValid(c.value) || !isValid(c.wire) {
		b.unresolved = append(b.unresolved, fn.Pos())
		return
	}
	if !b.fits(c.value, newSite(fn.Pos())) || !b.fits(c.wire, newSite(fn.Pos())) {
		return
	}
	if other, ok := b.conversions.At(c.value).(*conversion); ok {
		b.Errorf(m.Pos, "%s is already converted by %s", b.typeString(c.value), other.Func).Hint("remove one of the two")
		return
	}
	b.conversions.Set(c.value, c)
	b.declaredConversions = append(b.declaredConversions, c)
}

// conversionOf returns the conversion of t or, failing that, of *t. It returns
// nil if there is neither.
func (b *typeBuilder) conversionOf(t types.Type) (c *conversion, indirect bool) {
	if b.conversions.Len() == 0 || b.measure(t).parts > maxParts {
		return nil, false
	}
	if c, ok := b.conversions.At(t).(*conversion); ok {
		return c, false
	}
	c, indirect = b.conversions.At(types.NewPointer(t)).(*conversion)
	return c, indirect
}

// unwrap returns the type that t travels as, if t is a wrapper, and otherwise nil.
func (b *typeBuilder) unwrap(t types.Type) types.Type {
	if c, _ := b.conversionOf(t); c != nil {
		return c.wire
	}
	if value := b.optionalValue(t); value != nil {
		return value.Type()
	}
	if elem, isPointer := pointee(t); isPointer {
		return elem
	}
	return nil
}

// dropCircularConversions reports those that would never reach a JSON value.
func (b *typeBuilder) dropCircularConversions() {
	var circular []*conversion
	for _, c := range b.declaredConversions {
		var passed []*conversion
		for t := c.wire; t != nil && !slices.Contains(passed, c); t = b.unwrap(t) {
			next, _ := b.conversionOf(t)
			if slices.Contains(passed, next) {
				break // a circle of others, which has its own report
			}
			if next != nil {
				passed = append(passed, next)
			}
		}
		if slices.Contains(passed, c) {
			b.Errorf(c.fn.Pos(), "%s would be converted for ever, as %s leads back to it", b.typeString(c.value), b.typeString(c.wire)).
				Hint("define a type of its own for the wire, and convert to that")
			circular = append(circular, c)
		}
	}
	for _, c := range circular {
		b.conversions.Delete(c.value)
		c.used = true // so that it has no second message
	}
}

func (b *typeBuilder) warnUnusedConversions() {
	where := "result"
	if b.decoding {
		where = "argument"
	}
	for _, c := range b.declaredConversions {
		if !c.used {
			b.Warnf(c.declared.Pos, "%s has no effect, as no %s in this package holds %s", c.Func, where, b.typeString(c.value)).
				Hint("in converts to the function's result type, and out from its parameter's type")
		}
	}
}

// wireSite is where the faults of a conversion's wire type are reported.
func (c *conversion) wireSite(decoding bool) site {
	if decoding {
		return newSite(c.fn.Signature().Params().At(0).Pos())
	}
	return newSite(c.fn.Signature().Results().At(0).Pos())
}

func (b *typeBuilder) fillConverted(m *model.Type, t types.Type, c *conversion, indirect bool) {
	c.used = true
	m.Conversion = &model.Conversion{Func: c.Func, Error: c.Error, Indirect: indirect}
	setUnder(m, t)
	if obj := typeName(t); obj != nil && !b.isOwn(obj) {
		m.Doc = "" // it describes the Go type, and the user cannot mend that
	}
	s := c.wireSite(b.decoding)
	b.requireName(c.wire, s)
	// The Kind is set last, so that Deref stops here while Elem is being built.
	if m.Elem = b.build(c.wire, s); m.Elem.Deref() == m {
		b.fault(s, "define a type of its own for the wire", "%s would be converted for ever", b.typeString(t))
		return
	}
	m.Kind = model.Converted
}

// takesArguments reports whether a handler's one parameter, of type t, stands
// for all its arguments: whether it travels as a plain struct.
func (a *analyzer) takesArguments(t types.Type) bool {
	b := a.decoded
	for c, _ := b.conversionOf(t); c != nil; c, _ = b.conversionOf(t) {
		t = c.wire
		if next, _ := b.conversionOf(t); next == nil {
			t, _ = pointee(t)
		}
	}
	_, isStruct := t.Underlying().(*types.Struct)
	return isStruct && !b.hasMarshaler(t) && b.optionalValue(t) == nil
}

// convertResult returns the conversions of a whole result, and the type that
// they give. That decides how the result is sent: as text, say, or as content.
func (a *analyzer) convertResult(t types.Type) (steps []model.ResultConversion, wire types.Type) {
	b, wire := a.encoded, t
	var applied []*conversion
	for {
		var step model.ResultConversion
		c, indirect := b.conversionOf(wire)
		if elem, isPointer := pointee(wire); c == nil && isPointer {
			c, indirect = b.conversionOf(elem)
			step.Deref = true
		}
		if c == nil || step.Deref && indirect {
			break
		}
		step.Conversion, step.CanBeNil = c.Conversion, isPointerOrInterface(wire)
		step.Indirect, step.Wire = indirect, b.requireName(c.wire, c.wireSite(false))
		steps, applied, wire = append(steps, step), append(applied, c), c.wire
	}
	// Where the result may be null, nil must stay so. The encoder sees to that.
	if slices.ContainsFunc(steps, func(s model.ResultConversion) bool { return s.CanBeNil }) && !b.hasNoNull(wire) {
		return nil, t
	}
	for _, c := range applied {
		c.used = true
	}
	return steps, wire
}

// hasNoNull reports whether a whole result of type t is sent as text, bytes,
// content or an object, none of which can be null.
func (b *typeBuilder) hasNoNull(t types.Type) bool {
	elem, _ := pointee(t)
	if isProtocolType(runtimeShape(elem)) {
		return true
	}
	isString, isBytes, _ := textOrBytes(t)
	switch elem.Underlying().(type) {
	case *types.Struct, *types.Map:
	default:
		if obj := typeName(t); !isString && !isBytes || obj != nil && b.isEnum(obj, false) {
			return false
		}
	}
	return !b.hasMarshaler(elem) && b.optionalValue(elem) == nil
}

func isPointerOrInterface(t types.Type) bool {
	_, isPointer := t.Underlying().(*types.Pointer)
	return isPointer || types.IsInterface(t)
}
