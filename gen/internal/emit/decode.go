package emit

import (
	"cmp"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A use is a type with what its field's tags say about it.
type use struct {
	*model.Type
	c      *model.Constraints // never nil
	quoted bool
	// held says that a pointer or a container holds the value, and not a field.
	held bool
	// nullable says that a field allows null, and that the type is to read it.
	nullable bool
}

func plain(t *model.Type) use     { return use{Type: t, c: &model.Constraints{}} }
func fieldUse(f *model.Field) use { return use{Type: f.Type, c: &f.Constraints, quoted: f.Quoted} }

// elem is the use of what a wrapper, slice, array or map holds.
func (u use) elem() use {
	if u.IsWrapper() {
		return use{Type: u.Elem, c: u.c, quoted: u.quoted, held: true, nullable: u.nullable && u.Kind == model.Converted}
	}
	return use{Type: u.Elem, c: cmp.Or(u.c.Elem, &model.Constraints{}), held: true}
}

// hasCodec reports whether a use is served by its type's own function.
func (u use) hasCodec() bool {
	return !u.Hidden && (u.Kind == model.Struct || u.Kind == model.Union || u.Recursive && u.c.Elem == nil)
}

// call calls a method of the decoder.
func (g *generator) call(method string, args ...jen.Code) *jen.Statement {
	return selector(g.localName("d"), method).Call(args...)
}

// charge counts what a new pointer leads to against the decoding budget.
func (g *generator) charge(pointer jen.Code) *jen.Statement {
	return g.json("Charge").Call(g.local("d"), pointer)
}

// read is the expression that decodes a value, or nil if that takes statements.
func (g *generator) read(u use) jen.Code {
	if !u.ReadsAsExpression() || g.isNullableElement(u) {
		return nil
	}
	return g.readValue(u)
}

// readValue is read for any type, but its value may need a conversion.
func (g *generator) readValue(u use) jen.Code {
	d := g.local("d")
	if u.quoted {
		d = g.call("Quoted")
	}
	var value jen.Code
	switch u.Kind {
	case model.Int, model.Uint:
		return g.json("Int").Index(g.spell(u.Go)).Call(d)
	case model.Float:
		return g.json("Float").Index(g.spell(u.Go)).Call(d)
	case model.Enum:
		return g.readEnum(u.Type, u.c)
	case model.Duration:
		return g.call("Duration")
	case model.Time:
		if u.c.Format == "date" {
			return g.call("Date")
		}
		return g.call("Time")
	case model.Pointer:
		value = jen.Id("new").Call(g.read(u.elem()))
		if u.held { // the decoder allows for one scalar behind each field
			value = g.charge(value)
		}
	case model.Bool:
		value = d.Dot("Bool").Call()
	case model.String:
		if value = d.Dot("String").Call(); u.readsEnum() {
			value = g.call("Enum", literals(u.c.EnumTexts())...)
		}
	case model.Number:
		value = d.Dot("Number").Call()
	case model.Bytes:
		value = g.call("Base64")
	case model.Raw:
		value = g.call("Raw", jen.Lit(u.c.Type))
	case model.Any:
		value = g.call("Any", jen.Lit(u.c.Type))
	default:
		return nil
	}
	if u.Name != "" && !u.Hidden && (u.Kind != model.Bytes || u.Elem == nil) {
		return g.convert(u.Type, value)
	}
	return value
}

// readsEnum reports whether reading the value checks its enum too.
func (u use) readsEnum() bool {
	return u.Kind == model.Enum || u.Kind == model.String && u.c.Enum != nil
}

// decode reads a value into p and checks it.
func (g *generator) decode(p place, u use) (list block) {
	if u.nullable && (u.Kind == model.Raw || u.Kind == model.JSON) {
		return g.decodeNullable(p, u)
	}
	if g.isNullableElement(u) {
		return block{jen.If(jen.Op("!").Add(g.call("Null"))).Block(g.decodeInline(p, u)...)}
	}
	value := g.read(u)
	if value == nil && u.IsWrapper() && !u.hasCodec() {
		return g.decodeInline(p, u) // which checks what it wraps
	}
	if u.c.MaxItems != nil {
		list = block{g.call("LimitItems", jen.Lit(*u.c.MaxItems))}
	}
	switch {
	case value != nil:
		list = append(list, assign(p, value))
	case u.hasCodec():
		list = append(list, g.decoder(u.Type, p.hint).Call(g.local("d"), p.addr()))
	default:
		list = append(list, g.decodeInline(p, u)...)
	}
	return append(list, g.checks(p, u)...)
}

// decoder is the function that reads a type.
func (g *generator) decoder(t *model.Type, hint string) *jen.Statement {
	t = t.Original()
	return g.share(t, "decode%s", hint, func(name string) {
		body := g.decodeInline(place{expr: g.local("v"), pointer: true, hint: cmp.Or(g.title(t), hint)}, plain(t))
		g.declare(jen.Func().Id(name).Params(
			g.local("d").Op("*").Add(g.json("Decoder")), g.local("v").Op("*").Add(g.spell(t.Go)),
		).Block(body...))
	})
}

func (g *generator) decodeInline(p place, u use) block {
	switch u.Kind {
	case model.Text:
		return block{g.call("Text", p.addr())}
	case model.JSON:
		return block{g.call("JSON", p.addr(), jen.Lit(cmp.Or(u.c.Type, u.JSONType)))}
	case model.Pointer:
		return append(block{g.allocate(p, u.Elem)}, g.decode(p.deref(), u.elem())...)
	case model.Converted:
		return g.decodeConverted(p, u)
	case model.Optional:
		return g.decodeOptional(p, u)
	case model.Slice:
		return block{g.start(p, u.Type), g.loop(g.nested("items", p.depth), g.call("Array"), g.decodeItem(p, u.elem()))}
	case model.Array:
		items, i := g.nested("items", p.depth), g.nested("i", p.depth)
		var body block
		if u.Len > 0 {
			body = append(block{jen.Add(i).Op(":=").Add(items).Dot("Index").Call()}, g.decode(p.inner(p.operand().Index(i)), u.elem())...)
		}
		return block{g.call("LimitItems", integer(u.Len)), g.loop(items, g.call("Array"), body), g.call("MinItems", integer(u.Len))}
	case model.Map:
		return block{g.start(p, u.Type), g.loop(g.nested("entries", p.depth), g.call("Map"), g.decodeEntry(p, u))}
	case model.Union:
		return g.decodeUnion(p, u.Type)
	case model.Struct:
		return g.decodeStruct(p, u.Type)
	}
	return block{g.store(p, u.Type, g.readValue(u))}
}

// empty is what a pointer, slice or map is set to before it is filled. It is nil
// for any other type.
func (g *generator) empty(t *model.Type) jen.Code {
	switch t.Kind {
	case model.Pointer:
		return jen.Id("new").Call(g.spell(t.Elem.Go))
	case model.Slice, model.Map:
		return g.spell(t.Go).Values()
	}
	return nil
}

// loop steps an iterator to its end.
func (g *generator) loop(iterator, start jen.Code, body block) jen.Code {
	return jen.For(jen.Add(iterator).Op(":=").Add(start), jen.Add(iterator).Dot("Next").Call(), jen.Empty()).Block(body...)
}

func (g *generator) decodeItem(list place, u use) block {
	item := list.inner(g.json("Add").Call(g.local("d"), list.addr()))
	item.pointer = true
	if value := g.read(u); value != nil {
		return append(block{assign(item, value)}, g.checks(place{}, u)...)
	}
	if !u.Hidden && (u.Kind == model.Struct || u.Kind == model.Union) || u.Kind == model.Text || u.Kind == model.JSON {
		return g.decode(item, u) // which names its place once
	}
	start := g.nested("item", list.depth).Op(":=").Add(item.expr)
	item.expr = g.nested("item", list.depth)
	return append(block{start}, g.decode(item, u)...)
}

func (g *generator) decodeEntry(m place, u use) block {
	key, item := g.nested("key", m.depth), g.nested("item", m.depth)
	keyUse := plain(u.Key)
	keyUse.quoted = u.Key.Deref().Kind == model.Int || u.Key.Deref().Kind == model.Uint
	if u.Key.Hidden || u.Elem.Hidden {
		return g.decodeHiddenEntry(m, key, item, keyUse, u.elem())
	}
	var body block
	if value := g.read(keyUse); value != nil {
		body = block{jen.Add(key).Op(":=").Add(value)}
	} else {
		body = append(block{jen.Var().Add(key, g.spell(u.Key.Go))}, g.decodeKey(m.inner(key), keyUse)...)
	}
	body = append(body, g.json("EndKey").Call(g.local("d"), m.value(), key))
	entry := m.inner(m.operand().Index(key))
	if value := g.read(u.elem()); value != nil {
		return append(body, assign(entry, value))
	}
	decode := g.decode(m.inner(item), u.elem())
	if empty := g.empty(u.Elem); empty != nil && !u.elem().hasCodec() && u.Elem.Name == "" && !g.isNullableElement(u.elem()) {
		if u.Elem.Kind == model.Pointer {
			empty = g.charge(empty)
		}
		decode[0] = jen.Add(item).Op(":=").Add(empty)
	} else {
		body = append(body, jen.Var().Add(item, g.spell(u.Elem.Go)))
	}
	return append(append(body, decode...), assign(entry, item))
}

// decodeKey keeps a conversion's variables apart from those of the entry's value.
func (g *generator) decodeKey(p place, u use) block {
	if u.Kind == model.Converted {
		return block{jen.Block(g.decode(p, u)...)}
	}
	return g.decode(p, u)
}

func (g *generator) decodeUnion(p place, t *model.Type) block {
	if t.UnionKey == "" {
		return g.decodeUntagged(p, t)
	}
	args, cases := block{jen.Lit(t.UnionKey)}, block{}
	for _, v := range t.Variants {
		variant := place{expr: g.local("variant"), hint: camel(v.Wire)}
		stored := variant.value()
		if v.Pointer {
			stored = variant.addr()
		}
		args = append(args, jen.Lit(v.Wire))
		cases = append(cases, jen.Case(jen.Lit(v.Wire)).Block(
			jen.Var().Add(variant.value(), g.spell(v.Type.Go)),
			g.decoder(v.Type, variant.hint).Call(g.local("d"), g.charge(variant.addr())),
			assign(p, stored)))
	}
	return g.chooseVariant(p, g.call("Variant", args...), cases)
}
