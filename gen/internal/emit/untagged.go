package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// This file writes the codecs of unions whose variants have no key.

// choiceOf is the variable that holds a variant of the union at p.
func (g *generator) choiceOf(p place, v model.Variant) place {
	return place{expr: g.nested("choice", p.depth), hint: camel(v.Wire), depth: p.depth + 1}
}

func (g *generator) decodeUntagged(p place, t *model.Type) block {
	var cases block
	for _, v := range t.Variants {
		choice := g.choiceOf(p, v)
		body := g.decodeNew(choice, plain(v.Type))
		stored := g.charge(choice.addr())
		if !v.Pointer {
			stored = jen.Op("*").Add(stored)
		}
		cases = append(cases, jen.Case(jen.Lit(v.Wire)).Block(append(body, assign(p, stored))...))
	}
	return g.chooseVariant(p, g.call("Choose", g.choices(t, p.hint)), cases)
}

// choices is the table by which the decoder tells a union's variants apart.
func (g *generator) choices(t *model.Type, hint string) jen.Code {
	kinds := map[string]string{"boolean": "Bool", "number": "Number", "string": "String", "array": "Array", "object": "Object"}
	return g.share(t, "%sChoices", hint, func(name string) {
		var table block
		for _, v := range t.Variants {
			var entry keyed
			entry.set("Name", jen.Lit(v.Wire))
			entry.set("Kind", g.json(kinds[v.JSONType]))
			if slices.ContainsFunc(t.Variants, func(other model.Variant) bool { return other.Wire != v.Wire && other.JSONType == v.JSONType }) {
				entry.names("Required", v.Type.Deref().Fields, true)
				entry.names("Optional", v.Type.Deref().Fields, false)
			}
			table = append(table, jen.Values(entry...))
		}
		g.declare(jen.Var().Id(name).Op("=").Index().Add(g.json("Choice"), lines(table...)))
	})
}

// names lists the fields that are required, or those that are not.
func (k *keyed) names(key string, fields []*model.Field, required bool) {
	var list []string
	for _, f := range fields {
		if f.Required == required {
			list = append(list, f.Name)
		}
	}
	if list != nil {
		k.set(key, jen.Index().String().Values(literals(list)...))
	}
}

func (g *generator) encodeUntagged(p place, t *model.Type) block {
	var cases block
	for _, v := range t.Variants {
		choice, typ := g.choiceOf(p, v), g.spell(v.Type.Go)
		if !v.Pointer {
			cases = append(cases, jen.Case(typ).Block(g.encode(choice, plain(v.Type))...))
		}
		orZero := assign(choice, g.qual("cmp", "Or").Call(choice.value(), jen.Id("new").Call(typ)))
		choice.pointer = true
		cases = append(cases, jen.Case(jen.Op("*").Add(typ)).Block(append(block{orZero}, g.encode(choice, plain(v.Type))...)...))
	}
	return block{g.variantSwitch(g.nested("choice", p.depth), p, cases)}
}
