package emit

import (
	"bytes"
	"fmt"
	"go/format"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// Client returns the formatted source of a client's package. An error is a bug
// in mcpgen.
func Client(c *model.Client) ([]byte, error) {
	g := newGenerator(&model.Package{Name: c.Package, Taken: c.Taken})
	g.client = c
	g.declare(
		jen.Comment("This fails to compile if the runtime is too old for this file.").Line().
			Const().Id("_").Op("=").Add(g.mcpclient("SupportsGeneratedV1")))
	g.clientType()
	for _, m := range c.Methods {
		g.method(m)
	}
	g.clientTypes()

	f := jen.NewFile(c.Package)
	f.HeaderComment(model.ClientHeader)
	for _, line := range commentLines("Package " + c.Package + " is a client of the MCP server " + strconv.Quote(c.Server) + ".") {
		f.PackageComment(line)
	}
	code, err := g.render(f)
	if err != nil {
		return nil, err
	}
	// gofmt may change again a comment that it has just laid out, such as one with
	// a list, and a user's own run of it would then look like drift.
	for range 4 {
		again, err := format.Source(code)
		if err != nil || bytes.Equal(again, code) {
			return again, err
		}
		code = again
	}
	return code, nil
}

func (g *generator) mcpclient(name string) *jen.Statement { return g.qual(model.ClientPath, name) }

func (g *generator) clientType() {
	const source = `// A Client has a method for each of the server's tools, resources and prompts. It
	// is safe for concurrent use. A tool that fails gives a [*%[1]s.ToolError].
	type Client struct {
		conn *%[1]s.Client
		opts *%[1]s.CallOptions
	}

	// New returns a client that uses conn. Closing that is left to the caller.
	func New(conn *%[1]s.Client) *Client { return &Client{conn: conn} }

	// WithOptions returns a client on the same connection whose requests use opts,
	// as to follow their progress.
	func (c *Client) WithOptions(opts *%[1]s.CallOptions) *Client {
		return &Client{conn: c.conn, opts: opts}
	}`
	g.declare(jen.Id(fmt.Sprintf(source, g.importName(model.ClientPath, "mcpclient"))))
}

// requests gives, for each kind of method, what it calls and what that returns.
var requests = map[model.MethodKind]struct{ method, result string }{
	model.CallsTool:     {"CallTyped", "ToolResult"},
	model.ReadsResource: {"ReadTyped", "ResourceResult"},
	model.GetsPrompt:    {"GetTyped", "PromptResult"},
}

func (g *generator) method(m *model.Method) {
	params := block{g.local("ctx").Add(g.qual("context", "Context"))}
	var typed keyed
	typed.set("Name", jen.Lit(m.Name))
	if m.Args != nil {
		args := place{expr: g.local("args"), hint: m.GoName + "Args"}
		params = append(params, args.value().Add(g.spell(m.Args.Go)))
		typed.set("Encode", g.codecFunc("e", "Encoder", g.encode(args, plain(m.Args))))
	}
	out := place{expr: g.local("out"), hint: m.GoName + "Result"}
	if m.Result != nil {
		typed.set("Decode", g.codecFunc("d", "Decoder", g.decode(out, plain(m.Result))))
		typed.flag("Wrapped", m.Wrapped)
	}
	request := requests[m.Kind]
	call := g.local("c").Dot("conn").Dot(request.method).Call(g.local("ctx"), g.mcpclient("Typed").Add(lines(typed...)), g.local("c").Dot("opts"))
	decl := comment(m.Doc).Func().Params(g.local("c").Op("*").Id("Client")).Id(m.GoName).Params(params...)
	if m.Result == nil {
		g.declare(decl.Params(jen.Op("*").Add(g.mcp(request.result)), jen.Error()).Block(jen.Return(call)))
		return
	}
	result, value, zero := g.spell(m.Result.Go), out.value(), g.zero(m.Result)
	if m.Result.Kind == model.Struct {
		result, value, zero = jen.Op("*").Add(result), out.addr(), jen.Nil()
	}
	g.declare(decl.Params(result, jen.Error()).Block(
		jen.Var().Add(out.value(), g.spell(m.Result.Go)),
		jen.List(jen.Id("_"), g.local("err")).Op(":=").Add(call),
		jen.If(g.local("err").Op("!=").Nil()).Block(jen.Return(zero, g.local("err"))),
		jen.Return(value, jen.Nil())))
}

// codecFunc is a function literal that takes an encoder or a decoder.
func (g *generator) codecFunc(param, typ string, body block) jen.Code {
	literal := jen.Func().Params(g.local(param).Op("*").Add(g.json(typ)))
	if len(body) == 1 { // gofmt breaks the line if it must
		return literal.Id("{").Add(body[0]).Id("}")
	}
	return literal.Block(body...)
}

// isNullableElement reports whether a use is a pointer in a client's slice or map,
// whose nil is read from null. A server's arguments have no such null.
func (g *generator) isNullableElement(u use) bool {
	return g.client != nil && u.held && u.Kind == model.Pointer
}

// isNullableList reports whether a client's field sends its nil slice or map as null.
func (g *generator) isNullableList(f *model.Field) bool {
	return g.client != nil && f.Required && f.Nullable && f.Type.Shape() == model.Slice && f.Type.Kind != model.Raw
}

// chooseVariant is the switch that decodes a union. A client's also reads null,
// and keeps a variant that it does not know.
func (g *generator) chooseVariant(p place, name jen.Code, cases block) block {
	if g.client == nil {
		return block{jen.Switch(name).Block(cases...)}
	}
	unknown := jen.Id(g.client.Unknown).Values(g.call("Raw", jen.Lit("")))
	return block{
		jen.If(g.call("Null")).Block(jen.Return()),
		jen.Switch(name).Block(append(cases, jen.Default().Block(assign(p, unknown)))...),
	}
}
