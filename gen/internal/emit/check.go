package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// checks enforces a tag's constraints on the value that was just read. But
// maxItems comes before the value, so that it limits what is read.
func (g *generator) checks(p place, u use) (list block) {
	u.Type = u.Deref()
	text := func(method, value string) {
		if value != "" {
			list = append(list, g.call(method, verbatim(value)))
		}
	}
	count := func(method string, n *int) {
		if n != nil {
			list = append(list, g.call(method, jen.Lit(*n)))
		}
	}
	c := u.c
	if c.Enum != nil && !u.readsEnum() {
		list = append(list, g.call("OneOf", literals(c.EnumTexts())...))
	}
	text("Minimum", c.Minimum)
	text("ExclusiveMinimum", c.ExclusiveMinimum)
	text("Maximum", c.Maximum)
	text("ExclusiveMaximum", c.ExclusiveMaximum)
	text("MultipleOf", c.MultipleOf)
	count("MinLength", c.MinLength)
	count("MaxLength", c.MaxLength)
	text("Pattern", c.Pattern)
	if u.Kind != model.Time {
		text("Format", c.Format)
	}
	count("MinItems", c.MinItems)
	switch {
	case !c.UniqueItems:
	case u.Kind == model.Slice && isScalar(u.Elem):
		list = append(list, g.json("Unique").Call(g.local("d"), p.value()))
	case u.Kind == model.Array && isScalar(u.Elem):
		list = append(list, g.json("Unique").Call(g.local("d"), p.operand().Index(jen.Op(":"))))
	default:
		list = append(list, g.call("UniqueItems"))
	}
	return list
}

// isScalar reports whether Go's == on t is the equality that a handler expects.
func isScalar(t *model.Type) bool {
	switch t.Kind {
	case model.Bool, model.String, model.Int, model.Uint, model.Float, model.Enum:
		return true
	}
	return false
}
