package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// This file writes the codecs of conversions, mcp.Optional and database/sql's
// Null types.

// member is the place of one of an Optional's fields.
func (p place) member(name string) place {
	inner := p.field(&model.Field{GoName: name}, nil)
	inner.hint = p.hint
	return inner
}

// wireOf is the variable that holds the value at p in its form on the wire.
func (g *generator) wireOf(p place) place {
	return place{expr: g.nested("wire", p.depth), hint: p.hint, depth: p.depth + 1}
}

// decodeNew declares the variable at p, and reads a value into it.
func (g *generator) decodeNew(p place, u use) block {
	if value := g.read(u); value != nil && !u.nullable && u.c.MaxItems == nil {
		return append(block{p.value().Op(":=").Add(value)}, g.checks(p, u)...)
	}
	return append(block{jen.Var().Add(p.value(), g.spell(u.Go))}, g.decode(p, u)...)
}

// decodeConverted reads the wire type, and converts it if it has no fault.
func (g *generator) decodeConverted(p place, u use) block {
	c, wire, start := u.Conversion, g.wireOf(p), g.nested("start", p.depth)
	list := append(block{jen.Add(start).Op(":=").Add(g.call("Mark"))}, g.decodeNew(wire, u.elem())...)

	call, value, err := jen.Id(c.Func).Call(wire.value()), g.local("value"), g.local("err")
	var body block
	switch {
	case c.Error:
		body = block{jen.List(value, err).Op(":=").Add(call), g.call("Refuse", start, err)}
	case c.Indirect:
		body = block{jen.Add(value).Op(":=").Add(call)}
	default:
		value = call
	}
	switch {
	case c.Indirect:
		body = append(body, g.generic("copyFrom", "[T any](to, from *T) {\nif from != nil {\n*to = *from\n}\n}").Call(p.addr(), value))
	case u.Under == model.Pointer:
		body = append(body, assign(p, g.charge(value)))
	default:
		body = append(body, assign(p, value))
	}
	return append(list, jen.If(g.call("ValidSince", start)).Block(body...))
}

func (g *generator) decodeOptional(p place, u use) block {
	g.noteOptional(u.Type)
	valid := append(block{assign(p.member("Valid"), jen.True())}, g.decode(p.member(u.ValueField), u.elem())...)
	if !u.HasNull {
		return valid
	}
	return block{jen.If(g.call("Null")).Block(assign(p.member("Null"), jen.True())).Else().Block(valid...)}
}

// decodeNullable gives a null to a raw value, or to an UnmarshalJSON method.
func (g *generator) decodeNullable(p place, u use) block {
	null := jen.Index().Id("byte").Call(jen.Lit("null"))
	set := assign(p, null)
	if u.Kind == model.JSON {
		set = jen.If(p.operand().Dot("UnmarshalJSON").Call(null).Op("!=").Nil()).Block(
			jen.Add(assign(p, g.zeroAt(p, u.Type))).Comment("the schema allows null, even if the method does not"))
	}
	u.nullable = false
	return block{jen.If(g.call("Null")).Block(set).Else().Block(g.decode(p, u)...)}
}

// convertOut converts the value at p, and goes on with write. A failure is
// recorded after key, which gives the error its path.
func (g *generator) convertOut(p place, t *model.Type, key block, write func(wire place) block) jen.Code {
	c, wire, err := t.Conversion, g.wireOf(p), g.local("err")
	call := jen.Id(c.Func).Call(conversionArgument(p, c))
	if !c.Error {
		return jen.Add(wire.value()).Op(":=").Add(call).Line().Add(statements(write(wire)))
	}
	return jen.If(jen.List(wire.value(), err).Op(":=").Add(call), jen.Add(err).Op("!=").Nil()).
		Block(append(key, g.write("Fail", err))...).Else().Block(write(wire)...)
}

func conversionArgument(p place, c *model.Conversion) jen.Code {
	if c.Indirect {
		return p.addr()
	}
	return p.value()
}

// statements joins a block's statements, with no braces around them.
func statements(list block) jen.Code {
	all := jen.Null()
	for i, statement := range list {
		if i > 0 {
			all.Line()
		}
		all.Add(statement)
	}
	return all
}

// encodeConvertedField writes a field if its value, and then what that converts
// to, are not left out.
func (g *generator) encodeConvertedField(p place, f *model.Field, key jen.Code) block {
	body := g.convertOut(p, f.Type, block{key}, func(wire place) block {
		return g.encodeMember(wire, f.AfterConversion(), nil)
	})
	if f.Type.ConvertsNilable() && !f.OmitsNil() {
		return block{jen.If(p.value().Op("==").Nil()).Block(key, g.write("Null")).Else().Block(body)}
	}
	return block{body}
}

// convertedKeyName is keyName for a key that has a conversion.
func (g *generator) convertedKeyName(t *model.Type) jen.Code {
	key, wire, err := place{expr: g.local("key")}, g.local("wire"), g.local("err")
	call := jen.Id(t.Conversion.Func).Call(conversionArgument(key, t.Conversion))
	body := block{jen.Return(jen.Add(g.keyName(t.Elem)).Call(call))}
	if t.Conversion.Error {
		body = block{
			jen.List(wire, err).Op(":=").Add(call),
			jen.If(jen.Add(err).Op("!=").Nil()).Block(jen.Return(jen.Lit(""), err)),
			jen.Return(jen.Add(g.keyName(t.Elem)).Call(wire)),
		}
	}
	return jen.Func().Params(key.value().Add(g.spell(t.Go))).Params(jen.Id("string"), jen.Id("error")).Block(body...)
}

// convertResult applies the conversions of a whole result, and returns the
// variable that holds what they give.
func (g *generator) convertResult(steps []model.ResultConversion) (body block, out *jen.Statement) {
	out, err := g.local("out"), g.local("err")
	for i, step := range steps {
		wire := g.nested("converted", i)
		call := jen.Id(step.Func).Call(conversionArgument(place{expr: out, pointer: step.Deref}, &step.Conversion))
		convert := block{jen.Add(wire).Op("=").Add(call)}
		if step.Error {
			convert = block{
				jen.Var().Add(err).Id("error"),
				jen.If(jen.List(wire, err).Op("=").Add(call), jen.Add(err).Op("!=").Nil()).Block(jen.Return(jen.Nil(), err)),
			}
		}
		switch {
		case step.CanBeNil:
			body = append(body, jen.Var().Add(wire, g.spell(step.Wire)), jen.If(jen.Add(out).Op("!=").Nil()).Block(convert...))
		case step.Error:
			body = append(body, jen.List(wire, err).Op(":=").Add(call), jen.If(jen.Add(err).Op("!=").Nil()).Block(jen.Return(jen.Nil(), err)))
		default:
			body = append(body, jen.Add(wire).Op(":=").Add(call))
		}
		out = wire
	}
	return body, out
}

// noteOptional lets encoding/json handle every mcp.Optional, in a package that
// imports it anyway.
func (g *generator) noteOptional(t *model.Type) {
	if !t.UsesStandardJSON || g.setsOptionalCodec {
		return
	}
	g.setsOptionalCodec = true
	g.pending = append(g.pending, func() {
		g.declare(jen.Func().Id("init").Params().Block(
			g.mcp("SetOptionalCodec").Call(g.qual("encoding/json", "Marshal"), g.qual("encoding/json", "Unmarshal"))))
	})
}
