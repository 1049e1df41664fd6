package emit

import (
	"reflect"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/listing"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// addGenerated adds a tool that is never a task.
const addGenerated = "AddGeneratedTool"

// A registration is one feature on its way to AddTool, AddResource or AddPrompt.
type registration struct {
	kind   string // Tool, Resource or Prompt
	add    string // the server's method, which returns an error unless it is addGenerated
	title  string // names what is declared for it
	fields keyed
	funcs  []*model.Func // all that it calls
}

// newRegistration starts with the fields of an mcp.Tool, mcp.Resource or mcp.Prompt,
// which are indented by that many tabs.
func (g *generator) newRegistration(goName string, feature reflect.Value, indent int) *registration {
	kind := feature.Type().Name()
	return &registration{kind: kind, add: "Add" + kind, title: camel(goName), fields: g.fieldsAt(feature, indent)}
}

// register declares the function that adds a feature, and returns a call of it.
// One function for each keeps the compiler quick when there are thousands.
func (g *generator) register(r *registration, body block) jen.Code {
	receivers := slices.DeleteFunc(slices.Clone(g.pkg.Receivers), func(receiver *model.Receiver) bool {
		return !slices.ContainsFunc(r.funcs, func(f *model.Func) bool { return f.Receiver == receiver })
	})
	params, args := g.dependencies(receivers)
	feature, handler := g.mcp(r.kind).Add(lines(r.fields...)), jen.Func().Add(g.handlerOf(r, body))
	name := g.claim("register" + r.title)
	add := g.local("s").Dot(r.add)
	if r.add == addGenerated {
		add.Call(jen.Op("&").Add(feature), handler)
	} else {
		add = g.mcp("Must").Call(add.Call(feature, handler))
	}
	g.declare(jen.Func().Id(name).Params(params...).Block(add))
	return jen.Id(name).Call(args...)
}

// registerStatic declares a tool as a variable and a function, and returns the call
// that adds them. The compiler lays such a variable out as data, which costs it
// far less than the code that would fill one in.
func (g *generator) registerStatic(r *registration, body block) jen.Code {
	tool, handler := g.claim(lowerFirst(r.title+"Tool")), g.claim("handle"+r.title)
	g.declare(jen.Var().Id(tool).Op("=").Add(g.mcp("Tool"), lines(r.fields...)))
	g.declare(jen.Func().Id(handler).Add(g.handlerOf(r, body)))
	return g.local("s").Dot(addGenerated).Call(jen.Op("&").Id(tool), jen.Id(handler))
}

// handlerOf is the signature and the body of a feature's handler.
func (g *generator) handlerOf(r *registration, body block) jen.Code {
	return jen.Params(g.local("ctx").Add(g.qual("context", "Context")), g.local("req").Op("*").Add(g.mcp("Request"))).
		Params(jen.Op("*").Add(g.mcp(r.kind+"Result")), jen.Id("error")).
		Block(body...)
}

func (g *generator) tool(t *model.Tool) jen.Code {
	tool := listing.Tool(t)
	if t.App != "" {
		tool.Meta = nil // it is set below
	}
	// A view needs the server, and a rate has state of its own in each server.
	static := t.Handler.Receiver == nil && t.App == "" && t.Rate.Count == 0 && tool.Task == mcp.TaskNever
	indent := featureIndent
	if static {
		indent = 1
	}
	r := g.newRegistration(t.Handler.Name, reflect.ValueOf(tool), indent)
	if static {
		return g.registerStatic(r, g.handler(r, t.Handler))
	}
	if t.App != "" {
		r.fields.set("Meta", g.appMeta(t))
	}
	if t.Rate.Count > 0 {
		r.fields.set("Hooks", g.rateLimit(t.Rate))
	}
	if tool.Task == mcp.TaskNever {
		r.add = addGenerated
	}
	return g.register(r, g.handler(r, t.Handler))
}

func (g *generator) resource(res *model.Resource) jen.Code {
	if res.App != nil {
		return g.app(res)
	}
	var goName string
	if res.Value != nil {
		goName = res.Value.Name
	} else {
		goName = res.Handler.Name
	}
	r := g.newRegistration(goName, reflect.ValueOf(listing.Resource(res)), featureIndent)
	if res.List != nil {
		r.fields.set("List", g.lister(r, res.List))
	}
	g.completers(r, res.Completers)
	switch v := res.Value; {
	case v == nil:
		return g.register(r, g.handler(r, res.Handler))
	case v.Bytes:
		return g.register(r, append(block{g.local("out").Op(":=").Id(v.Name)}, g.blobResult(g.local("out"))...))
	case v.Named:
		return g.register(r, block{jen.Return(g.contents("Text", jen.Id("string").Call(jen.Id(v.Name))), jen.Nil())})
	default:
		return g.register(r, block{jen.Return(g.contents("Text", jen.Id(v.Name)), jen.Nil())})
	}
}

func (g *generator) prompt(p *model.Prompt) jen.Code {
	r := g.newRegistration(p.Handler.Name, reflect.ValueOf(listing.Prompt(p)), featureIndent)
	g.completers(r, p.Completers)
	return g.register(r, g.handler(r, p.Handler))
}

func (g *generator) completers(r *registration, completers []*model.Completer) {
	var entries block
	for _, c := range completers {
		var completer jen.Code
		if c.Func == nil {
			completer = g.mcp("CompleteFrom").Call(literals(c.Values)...)
		} else {
			completer = g.adapt(r, c.Func, jen.Index().Id("string"), g.local("prefix"))
		}
		entries = append(entries, jen.Lit(c.Arg).Op(":").Add(completer))
	}
	if entries != nil {
		r.fields.set("Complete", jen.Map(jen.Id("string")).Add(g.mcp("Completer"), lines(entries...)))
	}
}

func (g *generator) lister(r *registration, l *model.Lister) jen.Code {
	result := jen.Index().Add(g.mcp("Resource"))
	if !l.URIs {
		return g.adapt(r, &l.Func, result)
	}
	list, i, uri := g.local("list"), g.local("i"), g.local("uri")
	body := append(g.invoke(r, &l.Func, true),
		jen.Add(list).Op(":=").Make(result, jen.Id("len").Call(g.local("out"))),
		jen.For(jen.List(i, uri).Op(":=").Range().Add(g.local("out"))).Block(jen.Add(list).Index(i).Dot("URI").Op("=").Add(uri)),
		jen.Return(list, jen.Nil()))
	return jen.Func().Params(g.local("ctx").Add(g.qual("context", "Context"))).Params(result, jen.Id("error")).Block(body...)
}

// adapt gives a function the context and the error that the runtime expects.
// Any other parameters are strings.
func (g *generator) adapt(r *registration, f *model.Func, result jen.Code, args ...jen.Code) jen.Code {
	if f.Context && f.Error {
		return g.function(r, f)
	}
	params := block{g.local("ctx").Add(g.qual("context", "Context"))}
	for _, arg := range args {
		params = append(params, jen.Add(arg, jen.Id("string")))
	}
	results := block{g.callOf(r, f, args)}
	if !f.Error {
		results = append(results, jen.Nil())
	}
	return jen.Func().Params(params...).Params(result, jen.Id("error")).Block(jen.Return(results...))
}

// function refers to a user's function or method.
func (g *generator) function(r *registration, f *model.Func) *jen.Statement {
	r.funcs = append(r.funcs, f)
	if f.Receiver != nil {
		return jen.Id(g.receivers[f.Receiver]).Dot(f.Name)
	}
	return jen.Id(f.Name)
}

func (g *generator) callOf(r *registration, f *model.Func, args block) *jen.Statement {
	if f.Context {
		args = append(block{g.local("ctx")}, args...)
	}
	return g.function(r, f).Call(args...)
}

// invoke calls a function, keeps any result in out, and passes any error up.
func (g *generator) invoke(r *registration, f *model.Func, hasResult bool, args ...jen.Code) block {
	call, out, err := g.callOf(r, f, args), g.local("out"), g.local("err")
	switch {
	case hasResult && f.Error:
		results := slices.Concat(block{out}, slices.Repeat(block{jen.Id("_")}, f.Dropped), block{err})
		return block{jen.List(results...).Op(":=").Add(call), jen.If(jen.Add(err).Op("!=").Nil()).Block(jen.Return(jen.Nil(), err))}
	case hasResult:
		return block{jen.Add(out).Op(":=").Add(call)}
	case f.Error:
		return block{jen.Return(jen.Nil(), call)}
	}
	return block{call, jen.Return(jen.Nil(), jen.Nil())}
}
