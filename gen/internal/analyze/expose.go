package analyze

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// An exposure is a method that was not written to be a tool: one that
// //mcp:expose names, or an interface's. Its mark's object is a stand-in, with
// just the parameters and results that the tool has.
type exposure struct {
	method   *types.Func
	receiver *model.Receiver
	params   []*directive.Directive
	dropped  int // results between the first and the error
}

// expose reads an //mcp:expose, which is on a type.
func (a *analyzer) expose(m mark) {
	owner := m.obj.(*types.TypeName)
	if !a.canReceive(owner, m.Pos) {
		return
	}
	method := a.exposedMethod(owner, m.Directive)
	if method == nil {
		return
	}
	params := slices.DeleteFunc(a.directives(owner), func(d *directive.Directive) bool { return d.Owner != m.Directive })
	// The method's source may be out of the user's hands, so its faults are
	// reported at the lines that name it.
	a.exposedAt[m.OperandPos] = true
	locate := func(v types.Object) token.Pos {
		i := slices.IndexFunc(params, func(d *directive.Directive) bool { return d.Operand == v.Name() })
		if i < 0 {
			return m.OperandPos
		}
		a.exposedAt[params[i].OperandPos] = true
		return params[i].OperandPos
	}

	tool, spec := *m.Directive, *m.Spec
	spec.Name, tool.Spec = "tool", &spec
	m.Directive, m.exposure = &tool, &exposure{method: method, receiver: a.receiver(owner), params: params}
	m.obj = a.standIn(m.exposure, locate)
	// Generated code declares a variable for each parameter. A type of the user's
	// own signature always has a name, but one of another package's may not.
	for param := range m.obj.(*types.Func).Signature().Params().Variables() {
		if site := newSite(param.Pos()); a.decoded.fits(param.Type(), site) {
			if _, hidden := a.spell(param.Type()); hidden != "" {
				a.Errorf(param.Pos(), "generated code in package %s cannot refer to %s", a.pkg.Name, hidden).Hint("annotate a function that calls %s", method.Name())
			}
		}
	}
	a.tool(m)
}

// exposeIfAbstract returns the mark of an interface's method as an exposure,
// and any other as it is.
func (a *analyzer) exposeIfAbstract(m mark) mark {
	if recv := receiverOf(m.obj); recv != nil && types.IsInterface(recv) {
		m.exposure = &exposure{method: m.obj.(*types.Func), receiver: a.receiver(recv.Obj()), params: a.paramDirectives(m)}
		m.obj = a.standIn(m.exposure, types.Object.Pos)
	}
	return m
}

// canReceive reports whether a type can be a parameter of RegisterMCP, and says why not.
func (a *analyzer) canReceive(owner *types.TypeName, pos token.Pos) bool {
	generic, _ := owner.Type().(interface{ TypeParams() *types.TypeParamList })
	iface, _ := owner.Type().Underlying().(*types.Interface)
	switch {
	case !isValid(owner.Type()):
		a.unresolved = append(a.unresolved, owner.Pos())
	case generic != nil && generic.TypeParams().Len() > 0:
		a.Errorf(pos, "%s is generic, so its types are not known", owner.Name()).Hint("write //mcp:expose above an alias of one instance of it")
	case iface != nil && !iface.IsMethodSet():
		a.Errorf(pos, "%s is a constraint, so no value has its type", owner.Name()).Hint("use an interface that has only methods")
	default:
		return true
	}
	return false
}

// exposedMethod returns the method that d names, or nil after a fault.
func (a *analyzer) exposedMethod(owner *types.TypeName, d *directive.Directive) *types.Func {
	t := owner.Type()
	found, index, _ := types.LookupFieldOrMethod(t, true, a.pkg.Types, d.Operand)
	if method, ok := found.(*types.Func); ok {
		return method
	}
	if needsPointer(t) {
		t = types.NewPointer(t)
	}
	var callable, others []string
	for selection := range types.NewMethodSet(t).Methods() {
		if method := selection.Obj(); a.canName(method) {
			callable = append(callable, method.Name())
		} else {
			others = append(others, method.Name())
		}
	}
	switch {
	case found != nil:
		a.Errorf(d.OperandPos, "%s is a field of %s, not a method", d.Operand, owner.Name()).Hint("expose the methods of an alias of the field's type")
	case index != nil:
		a.Errorf(d.OperandPos, "two types that %s embeds both have %s", owner.Name(), d.Operand).Hint("expose it from an alias of one of them")
	case slices.Contains(others, d.Operand):
		a.Errorf(d.OperandPos, "method %s is not exported, so generated code cannot call it", d.Operand).Hint("export it, or annotate it in its own package")
	default:
		a.Errorf(d.OperandPos, "%s has no method %s", owner.Name(), d.Operand).
			Hint("a defined type does not inherit methods: to keep another type's, write type %s = ...", owner.Name()).
			Suggest(d.Operand, "its methods are", callable)
	}
	return nil
}

// standIn returns the method as a plain function, without what a tool drops,
// and with the positions that locate gives.
func (a *analyzer) standIn(e *exposure, locate func(types.Object) token.Pos) *types.Func {
	sig := e.method.Signature()
	moved := func(tuple *types.Tuple) (vars []*types.Var) {
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(locate(v), a.pkg.Types, v.Name(), v.Type()))
		}
		return vars
	}
	params, results, variadic := moved(sig.Params()), moved(sig.Results()), sig.Variadic()
	if variadic {
		switch params[len(params)-1].Type().(*types.Slice).Elem().Underlying().(type) {
		case *types.Signature, *types.Interface:
			params, variadic = params[:len(params)-1], false
		}
	}
	if n := len(results); n > 2 && isError(results[n-1].Type()) {
		e.dropped, results = n-2, slices.Delete(results, 1, n-1)
	}
	sig = types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), types.NewTuple(results...), variadic)
	return types.NewFunc(locate(e.method), a.pkg.Types, e.method.Name(), sig)
}

// paramDirectives returns the //mcp:param lines of a handler.
func (a *analyzer) paramDirectives(m mark) []*directive.Directive {
	if m.exposure != nil {
		return m.exposure.params
	}
	return slices.DeleteFunc(a.directives(m.obj), func(d *directive.Directive) bool { return d.Name != "param" })
}

// redescribe returns a copy of an exposed method's struct of arguments, with
// the //mcp:param lines laid over its fields' tags, which the user cannot edit.
func (a *analyzer) redescribe(args *model.Type, params []*directive.Directive) *model.Type {
	if len(params) == 0 || args.Kind != model.Struct {
		return args
	}
	own := *args
	own.Fields = slices.Clone(args.Fields)
	var names []string
	for _, f := range own.Fields {
		names = append(names, f.GoName)
	}
	for _, d := range params {
		i := slices.Index(names, d.Operand)
		if i < 0 {
			a.Errorf(d.OperandPos, "the arguments have no field %s", d.Operand).Hint("there are no arguments at all").Suggest(d.Operand, "the fields are", names)
			continue
		}
		f, source := new(*own.Fields[i]), a.fields[own.Fields[i]]
		opts := slices.DeleteFunc(slices.Clone(source.options), func(o directive.Option) bool { return d.Options.Get(o.Name) != nil })
		for i := range opts {
			opts[i].Pos, opts[i].ValuePos = d.OperandPos, d.OperandPos
		}
		f.Constraints, f.Unadvertised = model.Constraints{}, false
		if source.header.IsValid() && d.Options.Get("header") == nil {
			a.headers[source.header] = true // the copy has it
		}
		if o := d.Options.Get("name"); o != nil {
			f.Name = o.Value
		}
		own.Fields[i], a.fields[f] = f, fieldSource{pos: d.OperandPos, own: true}
		a.decoded.applyBareEnum(f, source.goType, d.Options)
		a.decoded.applyOptions(f, append(opts, d.Options...), source.optional, a.Errorf)
	}
	first := map[string]*model.Field{}
	for i, f := range own.Fields {
		other := first[f.Name]
		if first[f.Name] = f; other == nil {
			continue
		}
		pos := a.fields[f].pos
		if f == args.Fields[i] { // it is the other that was renamed
			pos = a.fields[other].pos
		}
		a.Errorf(pos, "%s and %s would both be the argument %q", other.GoName, f.GoName, f.Name).Hint("give one another name")
	}
	return &own
}
