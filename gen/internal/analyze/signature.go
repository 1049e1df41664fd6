package analyze

import (
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A signature is a function's, without its context and its error.
type signature struct {
	model.Func
	params, results []*types.Var
}

func (a *analyzer) signature(fn *types.Func) signature {
	sig := fn.Signature()
	s := signature{
		Func:    model.Func{Name: fn.Name()},
		params:  slices.Collect(sig.Params().Variables()),
		results: slices.Collect(sig.Results().Variables()),
	}
	switch {
	case sig.TypeParams().Len() > 0:
		a.Errorf(fn.Pos(), "%s is generic, so its types are not known", fn.Name()).Hint("annotate a function that calls it with type arguments")
	case sig.RecvTypeParams().Len() > 0:
		a.Errorf(fn.Pos(), "the receiver of %s is generic, so its types are not known", fn.Name()).
			Hint("annotate a method of a type that wraps one instance of it")
	case receiverOf(fn) != nil:
		s.Receiver = a.receiver(receiverOf(fn).Obj())
	}
	if len(s.params) > 0 && qualifiedName(s.params[0].Type()) == "context.Context" {
		s.Context, s.params = true, s.params[1:]
	}
	if n := len(s.results); n > 0 && isError(s.results[n-1].Type()) {
		s.Error, s.results = true, s.results[:n-1]
	}
	return s
}

// receiverOf returns the type that obj is a method of, or nil.
func receiverOf(obj types.Object) *types.Named {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Signature().Recv() == nil {
		return nil
	}
	t, _ := pointee(fn.Signature().Recv().Type())
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

func (a *analyzer) receiver(obj *types.TypeName) *model.Receiver {
	name := obj.Name()
	if a.receivers[name] == nil {
		a.receivers[name] = &model.Receiver{Name: name, Pointer: needsPointer(obj.Type())}
		a.out.Receivers = append(a.out.Receivers, a.receivers[name])
	}
	return a.receivers[name]
}

// needsPointer reports whether *t has a method that t lacks.
func needsPointer(t types.Type) bool {
	return types.NewMethodSet(types.NewPointer(t)).Len() > types.NewMethodSet(t).Len()
}

// handler describes the function of a tool, resource or prompt.
func (a *analyzer) handler(m mark) *model.Handler {
	fn := m.obj.(*types.Func)
	sig := a.signature(fn)
	if e := m.exposure; e != nil {
		sig.Receiver, sig.Dropped = e.receiver, e.dropped
	}
	h := &model.Handler{Func: sig.Func, Variadic: fn.Signature().Variadic(), Result: a.result(m, sig)}
	params := a.paramDirectives(m)

	if len(sig.params) == 1 {
		t, isPointer := pointee(sig.params[0].Type())
		if a.takesArguments(t) {
			h.Style = model.ArgsStruct
			if isPointer {
				h.Style = model.ArgsPointer
			}
			h.Args = a.decoded.build(t, newSite(sig.params[0].Pos()))
			if h.Args.Kind == model.Converted {
				h.ConvertedArgs, h.Args = h.Args, h.Args.Deref()
			}
			if m.exposure != nil && h.ConvertedArgs == nil {
				h.Args = a.redescribe(h.Args, params)
				return h
			}
			for _, d := range params {
				a.Errorf(d.Pos, "//mcp:param is for plain parameters, and %s takes a struct", fn.Name()).
					Hint("use a comment and a jsonschema tag on the struct's field")
			}
			return h
		}
	}

	h.Args = &model.Type{Kind: model.Struct}
	var names []string
	for i, param := range sig.params {
		if param.Name() == "" || param.Name() == "_" {
			if a.exposedAt[param.Pos()] {
				a.Errorf(param.Pos(), "a parameter of %s has no name to give its argument", fn.Name()).
					Hint("declare an interface that has the method with named parameters, and use that")
			} else {
				a.Errorf(param.Pos(), "this parameter has no name to give its argument").Hint("name it")
			}
			continue
		}
		names = append(names, param.Name())
		f := &model.Field{Name: snakeCase(param.Name()), GoName: param.Name(), Type: a.decoded.build(param.Type(), newSite(param.Pos()))}
		var opts directive.Options
		if j := slices.IndexFunc(params, func(d *directive.Directive) bool { return d.Operand == param.Name() }); j >= 0 {
			opts = params[j].Options
		}
		pos := param.Pos()
		if o := opts.Get("name"); o != nil {
			f.Name, pos = o.Value, o.ValuePos
		}
		if other := argument(h, f.Name); other != nil {
			a.Errorf(pos, "%s and %s would both be the argument %q", other.GoName, f.GoName, f.Name).Hint("rename one")
		}
		a.fields[f] = fieldSource{pos: pos, own: true}
		a.decoded.applyBareEnum(f, param.Type(), opts)
		a.decoded.applyOptions(f, opts, h.Variadic && i == len(sig.params)-1, a.Errorf)
		h.Args.Fields = append(h.Args.Fields, f)
	}
	for _, d := range params {
		if !slices.Contains(names, d.Operand) {
			a.Errorf(d.OperandPos, "%s has no parameter %s", fn.Name(), d.Operand).
				Hint("it has no arguments at all").Respell(d.Operand, "its parameters are", names)
		}
	}
	return h
}

// runtimeResults gives the kinds of the runtime's types that each feature may return.
var runtimeResults = map[string]map[string]model.ResultKind{
	"tool":     {"Content": model.ResultContent, "[]Content": model.ResultContentList, "ToolResult": model.ResultTool},
	"resource": {"ResourceContents": model.ResultContents, "[]ResourceContents": model.ResultContentsList, "ResourceResult": model.ResultResource},
	"prompt":   {"Content": model.ResultContent, "Message": model.ResultMessage, "[]Message": model.ResultMessageList, "PromptResult": model.ResultPrompt},
}

var resultHints = map[string]string{
	"tool":     "a tool may return mcp.Content, []mcp.Content, *mcp.ToolResult, or a value of your own",
	"resource": "a resource may return mcp.ResourceContents, []mcp.ResourceContents, *mcp.ResourceResult, or a value of your own",
	"prompt":   "a prompt may return string, mcp.Content, mcp.Message, []mcp.Message or *mcp.PromptResult",
}

// isProtocolType reports whether a name from runtimeShape is one of those that
// mean something only as a whole result.
func isProtocolType(name string) bool {
	for _, kinds := range runtimeResults {
		if _, ok := kinds[name]; ok {
			return true
		}
	}
	return false
}

// runtimeShape returns "T" or "[]T" for a type T of package mcp, and otherwise "".
func runtimeShape(t types.Type) string {
	prefix := ""
	if slice, ok := types.Unalias(t).(*types.Slice); ok {
		prefix, t = "[]", slice.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && qualifiedName(t) == model.MCPPath+"."+named.Obj().Name() {
		return prefix + named.Obj().Name()
	}
	return ""
}

func (a *analyzer) result(m mark, sig signature) model.Result {
	if len(sig.results) == 0 {
		if m.Name != "tool" {
			a.Errorf(m.obj.Pos(), "%s returns nothing for the %s to hold", m.obj.Name(), m.Name).Hint("%s", resultHints[m.Name])
		}
		return model.Result{}
	}
	v := sig.results[0]
	t := v.Type()
	last := sig.results[len(sig.results)-1]
	switch {
	case isError(t):
		a.Errorf(v.Pos(), "the error must be the last result").Hint("return (T, error)")
		return model.Result{}
	case !sig.Error && implements(last.Type(), errorType.Underlying().(*types.Interface)):
		a.Errorf(last.Pos(), "%s would be sent as a value, not as a failure", a.typeString(last.Type())).Hint("declare the result as error")
		return model.Result{}
	case len(sig.results) > 1:
		d := a.Errorf(sig.results[1].Pos(), "%s has too many results", m.obj.Name()).Hint("return at most one value and an error; a struct can hold several values")
		if a.exposedAt[m.obj.Pos()] {
			d.Hint("results are dropped only before an error; annotate a function that calls it")
		}
		return model.Result{}
	}

	conversions, t := a.convertResult(t)
	elem, isPointer := pointee(t)
	shape := runtimeShape(elem)
	if kind, ok := runtimeResults[m.Name][shape]; ok && (!isPointer || shape[0] != '[') {
		return model.Result{Kind: kind, Pointer: isPointer, Conversions: conversions}
	}
	isString, _, _ := textOrBytes(t)
	if isProtocolType(shape) || m.Name == "prompt" && !isString && isValid(t) {
		a.Errorf(v.Pos(), "a %s cannot return %s", m.Name, a.typeString(t)).Hint("%s", resultHints[m.Name])
		return model.Result{}
	}

	r := model.Result{Kind: model.ResultValue, Type: a.encoded.build(t, newSite(v.Pos())), Conversions: conversions}
	switch {
	case r.Type.Kind == model.String || m.Name == "prompt":
		r.Kind = model.ResultText
	case r.Type.Kind == model.Bytes && m.Name == "resource":
		r.Kind = model.ResultBlob
	default:
		r.Object = m.Name == "tool" && r.Type.IsObject()
	}
	return r
}
