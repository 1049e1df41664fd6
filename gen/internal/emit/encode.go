package emit

import (
	"cmp"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// write calls a method of the encoder.
func (g *generator) write(method string, args ...jen.Code) *jen.Statement {
	return selector(g.localName("e"), method).Call(args...)
}

// encode writes the value at p, or null if it is nil.
func (g *generator) encode(p place, u use) block {
	var isNil jen.Code
	switch {
	case u.Kind == model.Optional:
		isNil = jen.Op("!").Add(p.member("Valid").value())
	case u.Kind == model.Pointer || u.Kind == model.Union || u.ConvertsNilable():
		isNil = p.value().Op("==").Nil()
	default:
		return g.encodePresent(p, u)
	}
	return block{jen.If(isNil).Block(g.write("Null")).Else().Block(g.encodePresent(p, u)...)}
}

// encodePresent writes a value that is known not to be nil.
func (g *generator) encodePresent(p place, u use) block {
	switch {
	case u.hasCodec():
		return block{g.encoder(u.Type, p.hint).Call(g.local("e"), p.addr())}
	case u.quoted && u.Kind != model.Pointer:
		return append(append(block{g.write("BeginQuoted")}, g.encodeInline(p, u)...), g.write("EndQuoted"))
	}
	return g.encodeInline(p, u)
}

// encoder is the function that writes a type.
func (g *generator) encoder(t *model.Type, hint string) *jen.Statement {
	t = t.Original()
	return g.share(t, "encode%s", hint, func(name string) {
		body := g.encodeInline(place{expr: g.local("v"), pointer: true, hint: cmp.Or(g.title(t), hint)}, plain(t))
		if t.Recursive && t.Kind != model.Union { // a cycle through a union has a variant in it too
			guard := jen.If(jen.Op("!").Add(g.write("Enter", g.local("v")))).Block(jen.Return())
			body = append(append(block{guard}, body...), g.write("Leave"))
		}
		g.declare(jen.Func().Id(name).Params(
			g.local("e").Op("*").Add(g.json("Encoder")), g.local("v").Op("*").Add(g.spell(t.Go)),
		).Block(body...))
	})
}

// as converts a value of type t to a predeclared type, unless it has it.
func (g *generator) as(basic string, t *model.Type, value jen.Code) jen.Code {
	if t.Go.String() == basic && !t.Hidden {
		return value
	}
	return jen.Id(basic).Call(value)
}

func (g *generator) encodeInline(p place, u use) block {
	one := func(method string, args ...jen.Code) block { return block{g.write(method, args...)} }
	switch u.Kind {
	case model.Bool:
		return one("Bool", g.as("bool", u.Type, p.value()))
	case model.String:
		return one("String", g.as("string", u.Type, p.value()))
	case model.Int:
		return one("Int", g.as("int64", u.Type, p.value()))
	case model.Uint:
		return one("Uint", g.as("uint64", u.Type, p.value()))
	case model.Float:
		return one(camel(u.Basic), g.as(u.Basic, u.Type, p.value()))
	case model.Number:
		return one("Number", g.as("string", u.Type, p.value()))
	case model.Enum:
		return one("String", g.enumName(u.Type, p.value()))
	case model.Bytes:
		return one("Base64", g.bytesOf(p, u.Type))
	case model.Raw:
		return one("Raw", p.value())
	case model.Duration:
		return one("Duration", p.value())
	case model.Time:
		if u.c.Format == "date" {
			return one("Date", p.value())
		}
		return one("Time", p.value())
	case model.Any:
		return one("Any", p.value(), g.qual("encoding/json", "Marshal"))
	case model.Text, model.JSON:
		receiver := p.addr()
		switch {
		case u.Kind == model.Text:
			return one("Text", receiver)
		case u.JSONType == "string" && cmp.Or(u.c.Type, "string") == "string":
			return one("JSONString", receiver)
		}
		return one("JSON", receiver)
	case model.Pointer:
		return g.encode(p.deref(), u.elem())
	case model.Converted:
		return block{g.convertOut(p, u.Type, nil, func(wire place) block { return g.encode(wire, u.elem()) })}
	case model.Optional:
		g.noteOptional(u.Type)
		return g.encode(p.member(u.ValueField), u.elem())
	case model.Slice, model.Array:
		i := g.nested("i", p.depth)
		return block{
			g.write("BeginArray"),
			jen.For(jen.Add(i).Op(":=").Range().Add(p.value())).Block(g.encode(p.inner(p.operand().Index(i)), u.elem())...),
			g.write("EndArray"),
		}
	case model.Map:
		item := g.nested("item", p.depth)
		sorted := g.json("Sorted").Call(g.local("e"), p.value(), g.keyName(u.Key))
		return block{jen.For(jen.Add(item).Op(":=").Range().Add(sorted)).Block(g.encode(p.inner(item), u.elem())...)}
	case model.Union:
		return g.encodeUnion(p, u.Type)
	}
	body := block{g.write("BeginObject")}
	for _, f := range u.Fields {
		body = append(body, g.encodeField(p, f)...)
	}
	return append(body, g.write("EndObject"))
}

// keyName is the function that spells a map's keys.
func (g *generator) keyName(t *model.Type) jen.Code {
	switch {
	case t.Kind == model.Converted:
		return g.convertedKeyName(t)
	case t.Kind == model.Int || t.Kind == model.Uint:
		return g.json("IntKey")
	case t.Kind == model.Text:
		return g.json("TextKey")
	case t.Kind == model.Enum && t.Renamed():
		return jen.Func().Params(g.local("key").Add(g.spell(t.Go))).Params(jen.Id("string"), jen.Id("error")).
			Block(jen.Return(g.enumName(t, g.local("key")), jen.Nil()))
	}
	return g.json("StringKey")
}

func (g *generator) encodeUnion(p place, t *model.Type) block {
	if t.UnionKey == "" {
		return g.encodeUntagged(p, t)
	}
	var cases block
	variant := g.local("variant")
	for _, v := range t.Variants {
		arm := func(typ, addr jen.Code) {
			cases = append(cases, jen.Case(typ).Block(
				g.write("Variant", jen.Lit(t.UnionKey), jen.Lit(v.Wire)),
				g.encoder(v.Type, camel(v.Wire)).Call(g.local("e"), addr)))
		}
		if !v.Pointer {
			arm(g.spell(v.Type.Go), jen.Op("&").Add(variant))
		}
		arm(jen.Op("*").Add(g.spell(v.Type.Go)), g.qual("cmp", "Or").Call(variant, jen.Id("new").Call(g.spell(v.Type.Go))))
	}
	return block{g.variantSwitch(variant, p, cases)}
}

// variantSwitch is a type switch on the union at p, which fails for other types.
func (g *generator) variantSwitch(variant jen.Code, p place, cases block) jen.Code {
	if g.client != nil {
		cases = append(cases, jen.Case(jen.Id(g.client.Unknown)).Block(g.write("Raw", jen.Add(variant).Dot("Raw"))))
	}
	cases = append(cases, jen.Default().Block(
		g.write("Fail", g.qual("errors", "New").Call(jen.Lit("its type is not one of the union's variants")))))
	return jen.Switch(jen.Add(variant).Op(":=").Add(p.operand()).Assert(jen.Type())).Block(cases...)
}

func (g *generator) encodeField(p place, f *model.Field) block {
	var conditions block
	field := p.field(f, func(pointer jen.Code, _ *model.Type) {
		conditions = append(conditions, jen.Add(pointer).Op("!=").Nil())
	})
	return g.encodeMember(field, f, conditions)
}

// encodeMember writes the value at p under a field's name, if the conditions
// hold and the field is not left out.
func (g *generator) encodeMember(p place, f *model.Field, conditions block) (body block) {
	if f.IsNeverWritten() {
		return nil
	}
	conditions = append(conditions, g.presence(p, f)...)
	key := g.write("Field", verbatim(string(mcpjson.AppendString(nil, f.Name))+":"))
	switch {
	case f.Type.Kind == model.Converted:
		body = g.encodeConvertedField(p, f, key)
	case g.isNullableList(f):
		body = block{key, jen.If(p.value().Op("==").Nil()).Block(g.write("Null")).Else().Block(g.encode(p, fieldUse(f))...)}
	case f.OmitsNil() && !f.Type.HasNull:
		body = append(block{key}, g.encodePresent(p, fieldUse(f))...)
	default:
		body = append(block{key}, g.encode(p, fieldUse(f))...)
	}
	switch {
	case len(conditions) > 0:
		return block{jen.If(join("&&", conditions)).Block(body...)}
	case f.Type.Kind == model.Converted && !f.Type.Conversion.Error && !f.Type.ConvertsNilable():
		return block{jen.Block(body...)} // for its variable
	}
	return body
}

// presence lists what must hold for a field to be written.
func (g *generator) presence(p place, f *model.Field) (conditions block) {
	kind := f.Type.Shape()
	compares := f.OmitZero == model.ZeroNil || f.OmitZero == model.ZeroCompare
	switch {
	case f.Type.HasNull && f.OmitsNil():
		conditions = block{jen.Op("!").Add(p.operand()).Dot("IsZero").Call()}
	case f.Type.Kind == model.Optional && f.OmitsNil():
		conditions = block{p.member("Valid").value()}
	case f.OmitsNil() && kind == model.Pointer:
		conditions = block{p.value().Op("!=").Nil()}
	case f.OmitEmpty && kind == model.Slice:
		conditions = block{jen.Id("len").Call(p.value()).Op(">").Lit(0)}
	case kind == model.Struct || kind == model.Array:
		if compares {
			conditions = block{p.value().Op("!=").Parens(g.zeroAt(p, f.Type))}
		}
	case !f.OmitEmpty && !compares:
	case kind == model.Bool:
		conditions = block{p.value()}
	default:
		conditions = block{p.value().Op("!=").Add(g.zero(f.Type))}
	}
	switch f.OmitZero {
	case model.ZeroMethod, model.ZeroNilOrCall:
		conditions = append(conditions, jen.Op("!").Add(p.operand()).Dot("IsZero").Call())
	case model.ZeroEachField:
		var parts block
		for _, part := range f.ZeroParts {
			zero := jen.Nil()
			if part.Type != nil {
				zero = jen.Op("*").Id("new").Call(g.spell(part.Type))
			}
			parts = append(parts, p.operand().Id(part.Selector).Op("!=").Add(zero))
		}
		if len(parts) == 0 {
			parts = block{jen.False()}
		}
		conditions = append(conditions, jen.Parens(join("||", parts)))
	}
	return conditions
}

func join(operator string, operands block) jen.Code {
	all := jen.Add(operands[0])
	for _, operand := range operands[1:] {
		all.Op(operator).Add(operand)
	}
	return all
}
