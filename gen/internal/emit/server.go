package emit

import (
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/listing"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// server writes main, NewMCPServer and RegisterMCP, as far as they are wanted,
// and then the declarations of each feature.
func (g *generator) server() {
	pkg := g.pkg
	params, args := g.dependencies(pkg.Receivers)
	if s := pkg.Server; s != nil {
		var options jen.Code
		if s.Wiring != nil {
			options = g.wiredMain(s)
		} else {
			if s.Main {
				g.main(s)
			}
			options = g.options(s)
		}
		body := block{g.local("s").Op(":=").Add(g.mcp("NewServer")).Call(options)}
		if pkg.Register {
			body = append(body, jen.Id("RegisterMCP").Call(args...))
		}
		g.declare(jen.Comment("NewMCPServer returns a server that offers this package's features.").Line().
			Func().Id("NewMCPServer").Params(params[1:]...).Op("*").Add(g.mcp("Server")).
			Block(append(body, jen.Return(g.local("s")))...))
	}
	if !pkg.Register {
		return
	}
	register := jen.Comment("RegisterMCP adds this package's tools, resources and prompts to a server.").Line().
		Comment("It panics if the server has one of their names already.").Line().
		Func().Id("RegisterMCP").Params(params...)
	g.declare(register)
	var calls block
	for _, t := range pkg.Tools {
		calls = append(calls, g.tool(t))
	}
	for _, r := range pkg.Resources {
		calls = append(calls, g.resource(r))
	}
	for _, p := range pkg.Prompts {
		calls = append(calls, g.prompt(p))
	}
	for _, set := range pkg.SkillSets {
		calls = append(calls, g.skills(set))
	}
	register.Block(calls...)
}

// dependencies returns the server and the receivers, as parameters and as
// arguments.
func (g *generator) dependencies(receivers []*model.Receiver) (params, args block) {
	params, args = block{g.local("s").Op("*").Add(g.mcp("Server"))}, block{g.local("s")}
	for _, r := range receivers {
		param := jen.Id(g.receivers[r])
		if r.Pointer {
			param.Op("*")
		}
		params, args = append(params, param.Id(r.Name)), append(args, jen.Id(g.receivers[r]))
	}
	return params, args
}

func (g *generator) main(s *model.Server) {
	var receivers block
	for _, r := range g.pkg.Receivers {
		if r.Pointer {
			receivers = append(receivers, jen.Op("&").Id(r.Name).Values())
		} else {
			receivers = append(receivers, jen.Id(r.Name).Values())
		}
	}
	server := jen.Id("NewMCPServer").Call(receivers...)
	var run jen.Code
	if s.HTTP {
		run = g.qual(model.HTTPPath, "Main").Call(server, jen.Nil())
	} else {
		run = g.mcp("Main").Call(server)
	}
	g.declare(jen.Func().Id("main").Params().Block(run))
}

func (g *generator) options(s *model.Server) jen.Code {
	k := g.fieldsOf(reflect.ValueOf(listing.Options(s)))
	switch {
	case s.InstructionsNamed:
		k.set("Instructions", jen.Id("string").Call(jen.Id(s.Instructions)))
	case s.Instructions != "":
		k.set("Instructions", jen.Id(s.Instructions))
	}
	if len(k) == 1 {
		return g.mcp("Options").Values(k...)
	}
	return g.mcp("Options").Add(lines(k...))
}

// form writes the function that asks the user to fill in a struct.
func (g *generator) form(f *model.Form) {
	ctx, key, message := g.local("ctx"), g.local("key"), g.local("message")
	g.declare(jen.Commentf("%s asks the user to fill in a form. Pass its error up, unless it is", f.Func).Line().
		Comment("[mcp.ErrDeclined] or [mcp.ErrCancelled]: the handler is then run again with the").Line().
		Comment("answer. The key tells this question from the handler's others.").Line().
		Func().Id(f.Func).
		Params(jen.Add(ctx, g.qual("context", "Context")), jen.List(key, message).Id("string")).
		Params(g.spell(f.Type.Go), jen.Id("error")).
		Block(jen.Return(g.mcp("Ask").Call(ctx, key, message, g.schemaLiteral(schema.Form(f), 1), g.decoder(f.Type, "Form")))))
}
