package emit

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// clientTypes declares the types of a client's arguments and results.
func (g *generator) clientTypes() {
	if name := g.client.Unknown; name != "" {
		g.declare(comment(name + " is a variant of any union that the server has added since this client was generated. It is sent as it is.").
			Type().Id(name).Struct(g.json("Raw")))
	}
	for _, t := range g.client.Types {
		switch decl := comment(typeDoc(t)).Type().Id(t.Name); {
		case t.AliasOf != nil:
			g.declare(decl.Op("=").Id(t.AliasOf.Name))
		case t.Kind == model.Struct:
			g.declare(decl.Struct(g.structFields(t)...))
		case t.Kind == model.Union:
			g.declare(decl.Interface(jen.Id("is" + t.Name).Params()))
			g.variantMethods(t)
		default:
			g.declare(decl.Add(g.spell(t.Literal())))
		}
		if t.Values != nil {
			var constants block
			for _, v := range t.Values {
				constants = append(constants, comment(v.Doc).Add(g.spell(v.Constant)).Id(t.Name).Op("=").Id(v.Literal))
			}
			g.declare(comment("The values of " + t.Name + ". A result may hold others.").Const().Defs(constants...))
		}
	}
}

func typeDoc(t *model.Type) string {
	if t.Kind != model.Union {
		return t.Doc
	}
	var variants []string
	for _, v := range t.Variants {
		variants = append(variants, "["+v.Type.Name+"]")
	}
	return t.Doc + "\n\nIt is one of " + strings.Join(variants, ", ") + "."
}

func (g *generator) variantMethods(union *model.Type) {
	var methods block
	method := func(receiver string) {
		methods = append(methods, jen.Func().Params(jen.Id(receiver)).Id("is"+union.Name).Params().Id("{}"))
	}
	for _, v := range union.Variants {
		method(v.Type.Original().Name)
	}
	method(g.client.Unknown)
	g.declare(statements(methods))
}

func (g *generator) structFields(t *model.Type) (fields block) {
	for _, f := range t.Fields {
		field := comment(f.Description).Id(f.GoName).Add(g.spell(f.Type.Go))
		// The tag is for users' own calls of encoding/json, which takes only some names.
		if f.Name != "" && !strings.ContainsFunc(f.Name, notInTagName) {
			tag := f.Name
			if !f.Required {
				tag += ",omitzero"
			} else if tag == "-" {
				tag += ","
			}
			field.Add(verbatim("json:" + strconv.Quote(tag)))
		}
		fields = append(fields, field)
	}
	return fields
}

func notInTagName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
}
