package emit

import (
	"cmp"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// handler is the body that decodes a request, calls the user's function and
// returns its result.
func (g *generator) handler(r *registration, h *model.Handler) block {
	body, args := g.arguments(r, h)
	body = append(body, g.invoke(r, &h.Func, h.Result.Kind != model.ResultNone, args...)...)
	return append(body, g.result(r, h.Result)...)
}

func (g *generator) arguments(r *registration, h *model.Handler) (body, args block) {
	p, param := place{expr: g.local("args"), hint: r.title + "Args"}, cmp.Or(h.ConvertedArgs, h.Args)
	switch {
	case h.Style == model.ArgsStruct:
		body, args = block{jen.Var().Add(p.value(), g.spell(param.Go))}, block{p.value()}
	case h.Style == model.ArgsPointer:
		body, args = block{jen.Var().Add(p.value(), g.spell(param.Go))}, block{p.addr()}
	case len(h.Args.Fields) > 0:
		// As fields, the parameters keep their names and clash with none of ours.
		var fields block
		for i, f := range h.Args.Fields {
			arg := p.value().Dot(f.GoName)
			if h.Variadic && i == len(h.Args.Fields)-1 {
				arg.Op("...")
			}
			fields, args = append(fields, jen.Id(f.GoName).Add(g.spell(f.Type.Go))), append(args, arg)
		}
		body = block{jen.Var().Add(p.value()).Struct(fields...)}
	case r.kind == "Resource":
		return nil, nil
	}
	body = append(body, g.local("d").Op(":=").Add(g.local("req")).Dot("Decoder").Call())
	if h.Style == model.ArgsPlain {
		body = append(body, g.decodeStruct(p, h.Args)...)
	} else {
		body = append(body, g.decode(p, plain(param))...)
	}
	err := g.local("err")
	return append(body, jen.If(jen.Add(err).Op(":=").Add(g.call("Err")), jen.Add(err).Op("!=").Nil()).Block(jen.Return(jen.Nil(), err))), args
}

// result returns what the user's function left in out.
func (g *generator) result(r *registration, res model.Result) (body block) {
	body, converted := g.convertResult(res.Conversions)
	out := place{expr: converted, pointer: res.Pointer, hint: r.title + "Result"}
	wrap := func(field string, value jen.Code) jen.Code {
		return jen.Op("&").Add(g.mcp(r.kind + "Result")).Values(jen.Id(field).Op(":").Add(value))
	}
	single := func(typ string, value jen.Code) jen.Code { return jen.Index().Add(g.mcp(typ)).Values(value) }
	userMessage := func(content jen.Code) jen.Code {
		return wrap("Messages", single("Message", g.mcp("UserMessage").Call(content)))
	}
	var value jen.Code
	switch res.Kind {
	case model.ResultNone:
		return nil
	case model.ResultBlob:
		return append(body, g.blobResult(converted)...)
	case model.ResultValue:
		return append(body, g.valueResult(r, res, out)...)
	case model.ResultTool, model.ResultResource, model.ResultPrompt:
		return append(body, jen.Return(out.addr(), jen.Nil()))
	case model.ResultText:
		switch text := g.as("string", res.Type, out.value()); r.kind {
		case "Tool":
			value = g.mcp("TextResult").Call(text)
		case "Resource":
			value = g.contents("Text", text)
		default:
			value = userMessage(g.mcp("Text").Call(text))
		}
	case model.ResultContent:
		if r.kind == "Tool" {
			value = wrap("Content", single("Content", out.value()))
		} else {
			value = userMessage(out.value())
		}
	case model.ResultContentList:
		value = wrap("Content", out.value())
	case model.ResultContents:
		value = wrap("Contents", single("ResourceContents", out.value()))
	case model.ResultContentsList:
		value = wrap("Contents", out.value())
	case model.ResultMessage:
		value = wrap("Messages", single("Message", out.value()))
	case model.ResultMessageList:
		value = wrap("Messages", out.value())
	}
	if res.Pointer {
		body = append(body, jen.If(out.addr().Op("==").Nil()).Block(jen.Return(jen.Nil(), jen.Nil())))
	}
	return append(body, jen.Return(value, jen.Nil()))
}

func (g *generator) valueResult(r *registration, res model.Result, out place) (body block) {
	t, field := res.Type, "Value"
	out.pointer = false
	if res.Object {
		field = "Structured"
		// The output schema promises an object, so nil is sent as the zero value.
		for ; t.Kind == model.Pointer; t, out = t.Elem, out.deref() {
			body = append(body, jen.If(out.value().Op("==").Nil()).Block(g.start(out, t)))
		}
	}
	body = append(body, g.local("e").Op(":=").Add(g.local("req")).Dot("Encoder").Call())
	body = append(body, g.encode(out, plain(t))...)
	if r.kind == "Resource" {
		return append(body, jen.Return(g.contents("Text", jen.Id("string").Call(g.write("Bytes"))), g.write("Err")))
	}
	if res.TextOnly {
		return append(body, jen.Return(g.mcp("TextResult").Call(jen.Id("string").Call(g.write("Bytes"))), g.write("Err")))
	}
	return append(body, jen.Return(jen.Op("&").Add(g.mcp("ToolResult")).Values(jen.Id(field).Op(":").Add(g.write("Bytes"))), g.write("Err")))
}

func (g *generator) blobResult(out jen.Code) block {
	return block{
		jen.If(jen.Add(out).Op("==").Nil()).Block(
			jen.Add(out).Op("=").Index().Id("byte").Values().Comment("a nil blob would be sent as text")),
		jen.Return(g.contents("Blob", out), jen.Nil()),
	}
}

// contents is a resource's result with one item.
func (g *generator) contents(field string, value jen.Code) jen.Code {
	item := jen.Values(jen.Id(field).Op(":").Add(value))
	return jen.Op("&").Add(g.mcp("ResourceResult")).Values(jen.Id("Contents").Op(":").Index().Add(g.mcp("ResourceContents")).Values(item))
}
