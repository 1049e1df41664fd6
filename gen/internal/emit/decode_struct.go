package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

func (g *generator) decodeStruct(p place, t *model.Type) block {
	if len(t.Fields) == 0 {
		return block{g.call("Object", jen.Nil()).Dot("Next").Call().Comment("reads to the end, as every key is unknown")}
	}
	var table, cases block
	for _, f := range t.Fields {
		var entry keyed
		entry.set("Name", jen.Lit(f.Name))
		entry.flag("Required", f.Required)
		entry.flag("Nullable", f.Nullable)
		entry.flag("Hidden", f.Unadvertised)
		entry.flag("KeepEmpty", g.textArgs[t] && !f.Required && f.Type.Deref().Kind == model.String && f.Constraints.Enum == nil)
		table = append(table, jen.Values(entry...))
		cases = append(cases, jen.Case(jen.Lit(f.Name)).Block(g.decodeField(p, f)...))
	}
	name := g.claim(lowerFirst(p.hint + "Fields"))
	g.declare(jen.Var().Id(name).Op("=").Index().Add(g.json("Field"), lines(table...)))
	fields := g.local("fields")
	return append(g.defaults(p, t),
		g.loop(fields, g.call("Object", jen.Id(name)), block{jen.Switch(jen.Add(fields).Dot("Name").Call()).Block(cases...)}))
}

// reach returns a field's place, after statements that allocate the embedded
// structs on the way to it.
func (g *generator) reach(p place, f *model.Field) (allocate block, field place) {
	field = p.field(f, func(pointer jen.Code, to *model.Type) {
		allocate = append(allocate, jen.If(jen.Add(pointer).Op("==").Nil()).Block(g.allocate(place{expr: pointer}, to)))
	})
	return allocate, field
}

func (g *generator) decodeField(p place, f *model.Field) block {
	body, field := g.reach(p, f)
	u := fieldUse(f)
	u.nullable = f.Nullable && f.Type.ReadsNull()
	decode := g.decode(field, u)
	if f.Default != "" && (f.Nullable || slices.Contains([]model.Kind{model.Text, model.JSON, model.Optional}, f.Type.Kind)) {
		// Neither null nor an unmarshal method would replace the default.
		body = append(body, assign(field, g.zeroAt(field, f.Type)))
	}
	if f.Nullable && !u.nullable {
		return append(body, jen.If(jen.Op("!").Add(g.call("Null"))).Block(decode...))
	}
	return append(body, decode...)
}
