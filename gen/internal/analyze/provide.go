package analyze

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A resolver orders the calls of a generated main, so that each comes after
// those that make its arguments.
type resolver struct {
	*analyzer
	out   *model.Wiring
	parts []*part

	supplies typeutil.Map // of *supply
	offered  []*supply
	open     []*supply // providers whose arguments are being resolved, outermost first
}

// A supply is where the one value of a type comes from.
type supply struct {
	mark
	t        types.Type
	provider *step           // nil for a configuration
	variable *model.Variable // nil until a provider is needed
	needed   bool
}

// A need is a place that takes a value.
type need struct {
	t   types.Type
	pos token.Pos
	// by names the function that takes it. It is "" for a receiver, which may
	// be made as T or as *T, and needs no provider if it is an empty struct.
	by string
}

func (r *resolver) supplyOf(t types.Type) *supply {
	s, _ := r.supplies.At(t).(*supply)
	return s
}

func (r *resolver) offer(t types.Type, s *supply) {
	if elem, _ := pointee(t); !isValid(elem) {
		return
	}
	if first := r.supplyOf(t); first != nil {
		r.Errorf(s.Pos, "%s already comes from the //mcp:%s at %s", r.typeString(t), first.Name, r.where(first.Pos, s.Pos)).
			Hint("remove one, or give each value a type of its own")
		return
	}
	s.t, r.offered = t, append(r.offered, s)
	r.supplies.Set(t, s)
}

// resolve fills in the calls. Setups of included packages come first, as their
// init functions do, so that the server's own have the last word.
func (r *resolver) resolve(own *part, included []*part) {
	for _, p := range r.parts {
		if p.model.HasFeatures() {
			r.out.Registrations = append(r.out.Registrations, r.registration(p))
		}
	}
	for _, p := range append(slices.Clone(included), own) {
		for _, s := range p.setups {
			r.out.Setups = append(r.out.Setups, r.call(s))
		}
		for _, s := range p.checks {
			if r.analyzer.out.Server.HTTP {
				r.out.Checks = append(r.out.Checks, r.check(s))
			} else if p == own {
				r.Warnf(s.Pos, "//mcp:ready has no effect, since only a server over HTTP has /readyz").Hint("add http to //mcp:server")
			}
		}
	}
	// A library may well have providers for other servers.
	for _, s := range r.offered {
		if !s.needed && s.obj.Pkg() == r.pkg.Types && !r.Failed() {
			r.Warnf(s.Pos, "nothing needs %s, so %s is not used", r.typeString(s.t), s.obj.Name()).
				Hint("take it in a provider or an //mcp:setup function, or remove the directive")
		}
	}
}

func (r *resolver) registration(p *part) *model.Call {
	call := &model.Call{Func: r.reference(p.pkg.Types, registerFunc), Args: []model.Argument{{Kind: model.ArgServer}}}
	for _, receiver := range p.model.Receivers {
		obj := p.pkg.Types.Scope().Lookup(receiver.Name)
		t := obj.Type()
		if receiver.Pointer {
			t = types.NewPointer(t)
		}
		call.Args = append(call.Args, r.argument(need{t: t, pos: obj.Pos()}))
	}
	return call
}

func (r *resolver) check(s *step) *model.Check {
	call, name := r.call(s), snakeCase(s.fn.Name())
	if owner := receiverOf(s.fn); owner != nil {
		name = snakeCase(owner.Obj().Name()) + "_" + name
	}
	if slices.ContainsFunc(r.out.Checks, func(c *model.Check) bool { return c.Name == name }) {
		name = s.fn.Pkg().Name() + "_" + name
	}
	call.Args = nil
	return &model.Check{Name: name, Call: call}
}

func (r *resolver) call(s *step) *model.Call {
	call := &model.Call{Func: r.reference(s.fn.Pkg(), s.fn.Name()), Cleanup: s.cleanup, Error: s.fails}
	if recv := s.fn.Signature().Recv(); recv != nil {
		pos := recv.Pos()
		if owner := receiverOf(s.fn); owner != nil {
			pos = owner.Obj().Pos()
		}
		call.Receiver = new(r.argument(need{t: recv.Type(), pos: pos}))
	}
	for _, param := range s.params {
		call.Args = append(call.Args, r.argument(need{param.Type(), param.Pos(), s.fn.Name()}))
	}
	return call
}

func (r *resolver) reference(pkg *types.Package, name string) model.Piece {
	if pkg == r.pkg.Types {
		return model.Piece{Text: name}
	}
	return model.Piece{Text: name, PkgPath: pkg.Path(), PkgName: pkg.Name()}
}

func (r *resolver) argument(n need) model.Argument {
	if kind, given := givenByMain(n.t); given {
		if kind == model.ArgHTTPOptions && !r.analyzer.out.Server.HTTP {
			r.Errorf(n.pos, "server %q has no HTTP options, as it does not serve HTTP", r.analyzer.out.Server.Name).Hint("add http to its //mcp:server")
		}
		return model.Argument{Kind: kind}
	}
	if s := r.supplyOf(n.t); s != nil {
		return model.Argument{Variable: r.use(s, n)}
	}

	elem, isPointer := pointee(n.t)
	other, operator := types.Type(types.NewPointer(n.t)), "*"
	if isPointer {
		other, operator = elem, "&"
	}
	near := r.supplyOf(other)
	if near != nil && (n.by == "" || near.provider == nil) {
		return model.Argument{Variable: r.use(near, n), Operator: operator}
	}
	if fields, ok := elem.Underlying().(*types.Struct); ok && fields.NumFields() == 0 && n.by == "" {
		if spelling, hidden := r.spell(elem); hidden == "" {
			return model.Argument{Kind: model.ArgEmpty, Type: spelling, Operator: strings.Trim(operator, "*")}
		}
	}
	if isValid(elem) {
		r.reportMissing(n, near)
	}
	return model.Argument{Kind: model.ArgServer}
}

// use returns the variable of a supply, after any call that makes it.
func (r *resolver) use(s *supply, n need) *model.Variable {
	if i := slices.Index(r.open, s); i >= 0 {
		var links []string
		for _, link := range append(slices.Clone(r.open[i+1:]), s) {
			links = append(links, r.typeString(link.t)+" from "+r.objectName(link.obj))
		}
		r.Errorf(n.pos, "the providers form a cycle: %s needs %s", r.objectName(s.obj), strings.Join(links, ", which needs ")).
			Hint("drop one of these parameters, and join the values afterwards in an //mcp:setup function")
	}
	if s.needed = true; s.variable == nil {
		s.variable, r.open = r.variable(s.t, s.obj), append(r.open, s)
		call := r.call(s.provider)
		call.Result, r.open = s.variable, r.open[:len(r.open)-1]
		r.out.Providers = append(r.out.Providers, call)
	}
	return s.variable
}

// variable is named after a type or, if that has no name, after its maker.
func (a *analyzer) variable(t types.Type, maker types.Object) *model.Variable {
	elem, _ := pointee(t)
	if named, ok := elem.(interface{ Obj() *types.TypeName }); ok && named.Obj().Pkg() != nil {
		obj := named.Obj()
		return &model.Variable{Name: obj.Name(), PkgName: obj.Pkg().Name(), Own: obj.Pkg() == a.pkg.Types}
	}
	return &model.Variable{Name: maker.Name() + "Result", PkgName: maker.Pkg().Name()}
}

// reportMissing gives the likeliest remedy. near supplies T for *T, or the reverse.
func (r *resolver) reportMissing(n need, near *supply) {
	name := r.typeString(n.t)
	fault := r.Errorf(n.pos, "nothing provides %s, which %s needs", name, n.by)
	if n.by == "" {
		fault.Message = "nothing provides " + name + ", so the generated main cannot call its methods"
	}
	if near != nil {
		fault.Hint("take %s instead, which %s provides", r.typeString(near.t), r.objectName(near.obj))
		return
	}
	if iface, ok := n.t.Underlying().(*types.Interface); ok && !iface.Empty() {
		if i := slices.IndexFunc(r.offered, func(s *supply) bool { return implements(s.t, iface) }); i >= 0 {
			fault.Hint("%s implements it; to use that, add to package main:\n//mcp:provide\nfunc provide%s(v %[1]s) %[3]s { return v }",
				r.typeString(r.offered[i].t), baseName(n.t), name)
			return
		}
	}
	elem, _ := pointee(n.t)
	if obj := typeName(elem); obj != nil && r.isOwn(obj) && r.Own(obj.Pkg().Path()).Annotated &&
		!slices.ContainsFunc(r.parts, func(p *part) bool { return p.pkg.Types == obj.Pkg() }) {
		fault.Hint("add package %s to include= of //mcp:server, or write //mcp:provide above a function that returns it", obj.Pkg().Name())
		return
	}
	if obj := typeName(elem); obj != nil && r.isOwn(obj) { // the provider belongs beside it
		name = strings.Replace(name, obj.Pkg().Name()+".", "", 1)
	}
	fault.Hint("write your own main, or add a provider:\n//mcp:provide\nfunc New%s() (%s, error)", baseName(n.t), name)
}

// baseName returns the name of T or *T, for use within a function's name.
func baseName(t types.Type) string {
	elem, _ := pointee(t)
	if named, ok := elem.(interface{ Obj() *types.TypeName }); ok {
		letters := []rune(named.Obj().Name())
		return strings.ToUpper(string(letters[0])) + string(letters[1:])
	}
	return "Value"
}

// objectName names a function or a type as the server's package would.
func (a *analyzer) objectName(obj types.Object) string {
	if obj.Pkg() == a.pkg.Types {
		return obj.Name()
	}
	return obj.Pkg().Name() + "." + obj.Name()
}
