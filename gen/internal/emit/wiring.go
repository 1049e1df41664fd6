package emit

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A wiredMain writes a main that has configuration, providers or other parts.
type wiredMain struct {
	*generator
	*model.Wiring
	http      bool
	variables map[*model.Variable]string
	usesCtx   bool
}

// wiredMain declares main, and returns the server's options as an expression.
// main needs them before the receivers exist, so it cannot call NewMCPServer.
func (g *generator) wiredMain(s *model.Server) jen.Code {
	m := &wiredMain{generator: g, Wiring: s.Wiring, http: s.HTTP, variables: map[*model.Variable]string{}}
	m.reserveImports()
	options := jen.Id(g.claim("serverOptions"))
	main := jen.Func().Id("main").Params()
	g.declare(main)
	g.declare(jen.Func().Add(options).Params().Add(g.mcp("Options")).Block(jen.Return(g.options(s))))

	body := block{g.local("s").Op(":=").Add(g.mcp("NewServer")).Call(jen.Add(options).Call())}
	if m.http {
		body = append(body, g.local("opts").Op(":=").Op("&").Add(g.qual(model.HTTPPath, "Options")).Values())
	}
	if m.EnvPrefix != "" {
		body = append(body, g.qual(model.MainPath, "UseEnv").Call(jen.Lit(m.EnvPrefix)))
	}
	if m.Slog && !m.http { // mcphttp.Main does it
		body = append(body, g.qual(model.MainPath, "UseSlog").Call())
	}
	for _, c := range m.Configs {
		name := m.variable(c.Variable)
		body = append(body, jen.Var().Id(name).Add(g.spell(c.Type)), g.defineSettings(c, name).Call(jen.Op("&").Id(name)))
	}
	main.Block(append(body, m.run())...)
	return jen.Add(options).Call()
}

// reserveImports lets packages keep their names, and variables give way.
func (m *wiredMain) reserveImports() {
	for _, c := range m.Configs {
		m.spell(c.Type)
	}
	for _, call := range slices.Concat(m.Providers, m.Registrations, m.Setups) {
		if call.Receiver == nil {
			m.spell(model.Spelling{call.Func})
		}
	}
}

// run calls Main, with a setup function for each part.
func (m *wiredMain) run() jen.Code {
	run, args, opts := m.mcp("Main"), block{m.local("s")}, jen.Nil()
	if m.http {
		opts = m.local("opts")
		run, args = m.qual(model.HTTPPath, "Main"), append(args, opts)
	}
	var setups block
	if m.Auth {
		setups = append(setups, m.qual(model.AuthPath, "Setup").Call(opts))
	}
	if m.Otel { // before what it should trace, so that it is flushed after that
		setups = append(setups, m.qual(model.OtelPath, "Setup").Call(m.local("s"), opts))
	}
	if m.Redis {
		setups = append(setups, m.qual(model.RedisPath, "Setup").Call(m.local("s"), jen.Nil()))
	}
	if body := m.setUp(); body != nil {
		setups = append(setups, jen.Func().Params().Id("error").Block(append(body, jen.Return(jen.Nil()))...))
	}
	if len(setups) < 2 {
		return run.Call(append(args, setups...)...)
	}
	for _, setup := range setups {
		args = append(args, jen.Line().Add(setup))
	}
	return run.Call(append(args, jen.Line())...)
}

// setUp makes the dependencies, and puts the server together.
func (m *wiredMain) setUp() (body block) {
	for _, call := range m.Providers {
		body = append(body, m.provide(call)...)
	}
	for _, call := range slices.Concat(m.Registrations, m.Setups) {
		if err := m.local("err"); call.Error {
			body = append(body, jen.If(jen.Add(err).Op(":=").Add(m.invocation(call)), jen.Add(err).Op("!=").Nil()).Block(m.fail(call)))
		} else {
			body = append(body, m.invocation(call))
		}
	}
	for _, check := range m.Checks {
		body = append(body, m.local("opts").Dot("AddReadyCheck").Call(jen.Lit(check.Name), m.callee(check.Call)))
	}
	if m.usesCtx {
		body = slices.Insert(body, 0, jen.Code(m.local("ctx").Op(":=").Add(m.qual(model.MainPath, "Context")).Call()))
	}
	return body
}

func (m *wiredMain) provide(call *model.Call) block {
	invocation, name := m.invocation(call), m.variable(call.Result)
	results, after := block{jen.Id(name)}, block{}
	if call.Error {
		after = append(after, jen.If(m.local("err").Op("!=").Nil()).Block(m.fail(call)))
	}
	if call.Cleanup {
		cleanup := jen.Id(m.claim("close" + camel(call.Result.Name)))
		results, after = append(results, cleanup), append(after, m.qual(model.MainPath, "OnExit").Call(cleanup))
	}
	if call.Error {
		results = append(results, m.local("err"))
	}
	return append(block{jen.List(results...).Op(":=").Add(invocation)}, after...)
}

// fail returns a call's error, under the name of its function.
func (m *wiredMain) fail(call *model.Call) jen.Code {
	return jen.Return(m.qual("fmt", "Errorf").Call(jen.Lit(model.Spelling{call.Func}.String()+": %w"), m.local("err")))
}

func (m *wiredMain) invocation(call *model.Call) jen.Code {
	callee := m.callee(call)
	var args block
	for _, arg := range call.Args {
		args = append(args, m.argument(arg))
	}
	return callee.Call(args...)
}

func (m *wiredMain) callee(call *model.Call) *jen.Statement {
	switch r := call.Receiver; {
	case r == nil:
		return m.spell(model.Spelling{call.Func})
	case r.Kind == model.ArgEmpty:
		return jen.Parens(m.argument(*r)).Dot(call.Func.Text)
	default:
		return jen.Id(m.variable(r.Variable)).Dot(call.Func.Text)
	}
}

func (m *wiredMain) argument(arg model.Argument) jen.Code {
	switch arg.Kind {
	case model.ArgContext:
		m.usesCtx = true
		return m.local("ctx")
	case model.ArgServer:
		return m.local("s")
	case model.ArgHTTPOptions:
		return m.local("opts")
	case model.ArgEmpty:
		return jen.Op(arg.Operator).Add(m.spell(arg.Type)).Values()
	}
	return jen.Op(arg.Operator).Id(m.variable(arg.Variable))
}

// variable names a value after its type: db, or else sqlDB, or else theDB.
func (m *wiredMain) variable(v *model.Variable) string {
	if name, ok := m.variables[v]; ok {
		return name
	}
	name := lowerFirst(v.Name)
	i := slices.IndexFunc(m.pkg.Receivers, func(r *model.Receiver) bool { return v.Own && r.Name == v.Name })
	switch {
	case i >= 0 && !m.holds(m.receivers[m.pkg.Receivers[i]]):
		name = m.receivers[m.pkg.Receivers[i]] // elsewhere it is only a parameter
	case !m.used[name] && !m.pkg.Taken[name]:
		name = m.claim(name)
	case v.Own || strings.EqualFold(v.PkgName, v.Name):
		name = m.claim("the" + camel(v.Name))
	default:
		name = m.claim(v.PkgName + camel(v.Name))
	}
	m.variables[v] = name
	return name
}

func (m *wiredMain) holds(name string) bool {
	for _, held := range m.variables {
		if held == name {
			return true
		}
	}
	return false
}

// rateLimit is the Hooks of a tool that has a rate.
func (g *generator) rateLimit(rate model.Rate) jen.Code {
	var k keyed
	k.set("Count", jen.Lit(rate.Count))
	k.set("Per", g.duration(rate.Per))
	limit := g.qual(model.RatePath, "Limit").Call(g.qual(model.RatePath, "Rate").Values(k...))
	return jen.Index().Add(g.mcp("Hook")).Values(limit)
}
