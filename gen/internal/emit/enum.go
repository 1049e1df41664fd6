package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// mostOnOneLine is the most values of an enum that are listed on one line.
const mostOnOneLine = 6

func (g *generator) readEnum(t *model.Type, c *model.Constraints) jen.Code {
	var names []string
	for _, v := range t.Allowed(c) {
		names = append(names, v.Wire)
	}
	args := literals(names)
	if c.Enum == nil {
		args = block{g.share(t, "%sValues", "", func(name string) {
			list := jen.Values(literals(names)...)
			if len(names) > mostOnOneLine {
				list = lines(literals(names)...)
			}
			g.declare(jen.Var().Id(name).Op("=").Index().String().Add(list))
		}).Op("...")}
	}
	read := g.local("d").Dot("Enum").Call(args...)
	if !t.Renamed() {
		return g.convert(t, read)
	}
	return g.share(t, "%sNamed", "", func(name string) {
		var cases block
		for _, v := range t.Values {
			cases = append(cases, jen.Case(jen.Lit(v.Wire)).Block(jen.Return(g.enumConstant(t, v))))
		}
		g.declare(jen.Func().Id(name).Params(g.local("name").Id("string")).Add(g.spell(t.Go)).Block(
			jen.Switch(g.local("name")).Block(cases...),
			jen.Return(g.zero(t))))
	}).Call(read)
}

// enumValue returns the value that has a name on the wire.
func enumValue(t *model.Type, wire string) model.EnumValue {
	return t.Values[slices.IndexFunc(t.Values, func(v model.EnumValue) bool { return v.Wire == wire })]
}

// enumConstant writes a value by its constant's name, if the file can.
func (g *generator) enumConstant(t *model.Type, v model.EnumValue) jen.Code {
	if v.Constant == nil || t.Hidden {
		return jen.Id(v.Literal)
	}
	return g.spell(v.Constant)
}

// enumName is an enum's value as a string. One that no constant has is written
// as it is, in digits if need be, so that the result still fits its schema.
func (g *generator) enumName(t *model.Type, value jen.Code) jen.Code {
	if !t.Renamed() {
		return jen.Id("string").Call(value)
	}
	if t.Hidden {
		value = g.convert(t, value)
	}
	return g.share(t, "nameOf%s", "", func(name string) {
		var cases block
		for _, v := range t.Values {
			cases = append(cases, jen.Case(g.enumConstant(t, v)).Block(jen.Return(jen.Lit(v.Wire))))
		}
		var other jen.Code
		switch v := g.local("v"); t.Basic[0] {
		case 's':
			other = jen.Id("string").Call(v)
		case 'i':
			other = g.qual("strconv", "FormatInt").Call(jen.Id("int64").Call(v), jen.Lit(10))
		default:
			other = g.qual("strconv", "FormatUint").Call(jen.Id("uint64").Call(v), jen.Lit(10))
		}
		g.declare(jen.Func().Id(name).Params(g.local("v").Add(g.spell(t.Go))).Id("string").Block(
			jen.Switch(g.local("v")).Block(cases...),
			jen.Return(other)))
	}).Call(value)
}
