package emit

import (
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/listing"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// app declares the function that adds a view, and returns a call of it.
func (g *generator) app(r *model.Resource) jen.Code {
	html := jen.Id(r.Value.Name)
	if r.Value.Bytes || r.Value.Named {
		html = jen.Id("string").Call(html)
	}
	app := g.qual(model.AppPath, "App").Add(lines(g.fieldsOf(reflect.ValueOf(listing.App(r)))...))
	params, args := g.dependencies(nil)
	name := g.claim("register" + camel(r.Value.Name))
	g.declare(jen.Func().Id(name).Params(params...).Block(
		g.mcp("Must").Call(g.qual(model.AppPath, "Add").Call(g.local("s"), app, html))))
	return jen.Id(name).Call(args...)
}

// appMeta is the Meta of a tool that has a view, whose URI has the name of the
// server that the package is registered on.
func (g *generator) appMeta(t *model.Tool) jen.Code {
	var meta jen.Code = jen.Nil()
	if t.Meta != "" {
		meta = g.value(reflect.ValueOf(mcpjson.Raw(t.Meta)))
	}
	return g.qual(model.AppPath, "ToolMeta").Call(g.local("s"), jen.Lit(t.App), meta)
}
