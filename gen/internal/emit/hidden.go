package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// Where the file cannot name a type, it calls a small generic function, and the
// compiler infers the name.

// generic declares a function once. The source is all that follows its name.
func (g *generator) generic(want, source string) *jen.Statement {
	name, ok := g.generics[want]
	if !ok {
		name = g.claim(want)
		g.generics[want] = name
		g.pending = append(g.pending, func() { g.declare(jen.Func().Id(name + source)) })
	}
	return jen.Id(name)
}

// store assigns a value that is of the underlying type of p.
func (g *generator) store(p place, t *model.Type, value jen.Code) jen.Code {
	switch {
	case t.Basic != "":
		source := fmt.Sprintf("[T ~%s](p *T, v %[1]s) { *p = T(v) }", t.Basic)
		return g.generic("set"+camel(t.Basic), source).Call(p.addr(), value)
	case t.Elem != nil:
		const source = `[S ~[]E, E ~uint8](s *S, data []byte) {
			*s = make(S, len(data))
			for i, b := range data {
				(*s)[i] = E(b)
			}
		}`
		return g.generic("setBytes", source).Call(p.addr(), value)
	}
	return assign(p, value)
}

// bytesOf is the value at p as a []byte.
func (g *generator) bytesOf(p place, t *model.Type) jen.Code {
	if t.Elem == nil {
		return p.value()
	}
	const source = `[E ~uint8](s []E) []byte {
		data := make([]byte, len(s))
		for i, b := range s {
			data[i] = byte(b)
		}
		return data
	}`
	return g.generic("bytesOf", source).Call(p.value())
}

// allocate points p at a new value, and counts it against the decoding budget.
func (g *generator) allocate(p place, to *model.Type) jen.Code {
	if to.Hidden {
		return jen.Add(g.pointAtNew(p, to)).Line().Add(g.charge(p.value()))
	}
	return assign(p, g.charge(jen.Id("new").Call(g.spell(to.Go))))
}

func (g *generator) pointAtNew(p place, to *model.Type) jen.Code {
	if to.Hidden {
		return g.generic("makePointer", "[P ~*T, T any](p *P) { *p = new(T) }").Call(p.addr())
	}
	return assign(p, jen.Id("new").Call(g.spell(to.Go)))
}

// start readies a pointer, slice or map to be filled.
func (g *generator) start(p place, t *model.Type) jen.Code {
	switch {
	case t.Kind == model.Pointer:
		return g.pointAtNew(p, t.Elem)
	case !t.Hidden:
		return assign(p, g.empty(t))
	case t.Kind == model.Slice:
		return g.generic("makeSlice", "[S ~[]E, E any](s *S) { *s = S{} }").Call(p.addr())
	}
	return g.generic("makeMap", "[M ~map[K]V, K comparable, V any](m *M) { *m = M{} }").Call(p.addr())
}

// zeroAt is the zero value of the type at p.
func (g *generator) zeroAt(p place, t *model.Type) jen.Code {
	if kind := t.Shape(); t.Hidden && (kind == model.Struct || kind == model.Array) {
		return g.generic("zeroOf", "[T any](*T) (zero T) { return zero }").Call(p.addr())
	}
	return g.zero(t)
}

// decodeHiddenEntry is decodeEntry for a map whose key or value is hidden.
func (g *generator) decodeHiddenEntry(m place, key, item jen.Code, keyUse, itemUse use) block {
	zeros := g.generic("zeroEntry", "[K comparable, V any](map[K]V) (key K, value V) { return key, value }")
	body := append(block{jen.List(key, item).Op(":=").Add(zeros).Call(m.value())}, g.decodeKey(m.inner(key), keyUse)...)
	body = append(body, g.json("EndKey").Call(g.local("d"), m.value(), key))
	return append(append(body, g.decode(m.inner(item), itemUse)...), assign(m.inner(m.operand().Index(key)), item))
}
