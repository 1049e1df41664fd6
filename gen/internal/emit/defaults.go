package emit

import (
	"cmp"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxInlineDefaults is the most defaults of an inner struct that are set in
// place. More get a function, or the code would double with each level.
const maxInlineDefaults = 8

// defaults sets the defaults of a struct's fields, and those within any struct
// that may be left out.
func (g *generator) defaults(p place, t *model.Type) (list block) {
	for _, f := range t.Fields {
		count := g.countDefaults(t, f)
		if count == 0 {
			continue
		}
		allocate, field := g.reach(p, f)
		list = append(list, allocate...)
		switch {
		case f.Default != "":
			list = append(list, g.setDefault(field, f)...)
		case count <= maxInlineDefaults || f.Type.Hidden:
			list = append(list, g.defaults(field, f.Type)...)
		default:
			list = append(list, g.defaultsFunc(f.Type, field.hint).Call(g.local("d"), field.addr()))
		}
	}
	return list
}

// defaultsFunc is the function that sets a struct's defaults.
func (g *generator) defaultsFunc(t *model.Type, hint string) *jen.Statement {
	return g.share(t, "set%sDefaults", hint, func(name string) {
		body := g.defaults(place{expr: g.local("v"), pointer: true, hint: cmp.Or(g.title(t), hint)}, t)
		g.declare(jen.Func().Id(name).Params(
			g.local("d").Op("*").Add(g.json("Decoder")), g.local("v").Op("*").Add(g.spell(t.Go)),
		).Block(body...))
	})
}

// countDefaults returns how many defaults apply when a field of owner is left
// out. It counts to just past maxInlineDefaults.
func (g *generator) countDefaults(owner *model.Type, f *model.Field) int {
	count, known := g.defaultCounts[f]
	switch {
	case known:
	case f.Default != "":
		if mcpjson.Raw(f.Default).Kind() != mcpjson.Null {
			count = 1
		}
	case isOptionalStruct(f) && !leadsBack(owner, f):
		for _, inner := range f.Type.Fields {
			count = min(count+g.countDefaults(f.Type, inner), maxInlineDefaults+1)
		}
	}
	g.defaultCounts[f] = count
	return count
}

func isOptionalStruct(f *model.Field) bool { return f.Type.Kind == model.Struct && !f.Required }

// leadsBack reports whether a struct holds itself through f, by optional fields
// alone. An embedded pointer allows that, and the defaults would have no end.
func leadsBack(owner *model.Type, f *model.Field) bool {
	if !slices.ContainsFunc(f.Via, func(e model.Embedded) bool { return e.Pointer != nil }) {
		return false
	}
	seen := map[*model.Type]bool{f.Type: true}
	for queue := []*model.Type{f.Type}; len(queue) > 0; queue = queue[1:] {
		for _, inner := range queue[0].Fields {
			if isOptionalStruct(inner) && !seen[inner.Type] {
				seen[inner.Type], queue = true, append(queue, inner.Type)
			}
		}
	}
	return seen[owner]
}

func (g *generator) setDefault(p place, f *model.Field) block {
	value := mcpjson.Raw(f.Default)
	if text, ok := value.Text(); ok && f.Quoted {
		value = mcpjson.Raw(text)
	}
	if constant := g.constant(f.Type, value); constant != nil {
		return block{assign(p, constant)}
	}
	decode := jen.Func().Params(g.local("d").Op("*").Add(g.json("Decoder"))).Block(g.decode(p, fieldUse(f))...)
	return block{g.call("Default", jen.Lit(f.Name), verbatim(f.Default), decode)}
}
