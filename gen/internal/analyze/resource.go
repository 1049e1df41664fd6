package analyze

import (
	"go/types"
	"mime"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/internal/uritmpl"
)

var uriScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)

func (a *analyzer) resource(m mark) {
	opts := m.Options
	r := &model.Resource{Feature: a.feature(m), MIME: opts.Value("mime"), TTL: a.duration(opts.Get("ttl"))}
	a.out.Resources = append(a.out.Resources, r)

	if _, ok := m.obj.(*types.Func); ok {
		r.Handler = a.handler(m)
		if r.MIME == "" && r.Handler.Result.Kind == model.ResultValue {
			r.MIME = "application/json"
		}
	} else {
		isString, isBytes, named := textOrBytes(m.obj.Type())
		r.Value = &model.Value{Name: m.obj.Name(), Bytes: isBytes, Named: named}
		if !isString && !isBytes {
			a.Errorf(m.Pos, "%s is not a string or a []byte", m.obj.Name()).Hint("to serve it as JSON, annotate a function that returns it")
		}
	}

	if o := opts.Get("mime"); o != nil {
		if mediaType, _, err := mime.ParseMediaType(o.Value); err != nil || !strings.Contains(mediaType, "/") {
			a.Errorf(o.ValuePos, "%q is not a media type", o.Value).Hint("write a type and a subtype, such as text/markdown")
		}
	}
	if o := opts.Get("cache"); o != nil {
		r.Public = o.Value == "public"
		if !r.Public && o.Value != "private" {
			a.Errorf(o.ValuePos, "unknown cache scope %q", o.Value).Respell(o.Value, "the scopes are", []string{"public", "private"})
		} else if r.Public && len(r.Scopes) > 0 {
			a.Errorf(o.Pos, "a resource that needs a scope cannot be cached publicly").Hint("remove cache=public, or a cache would serve it to anyone")
		}
	}

	uri := opts.Get("uri")
	if uri == nil {
		if !m.Faulty {
			a.Errorf(m.Pos, "a resource needs a uri").Hint("add one, such as uri=app://%s", snakeCase(m.obj.Name()))
		}
		return
	}
	template := a.parseURI(uri)
	if template == nil {
		return
	}
	variables := template.Variables()
	path, query := template.Skeleton()
	r.URI, r.Template = uri.Value, len(variables) > 0
	a.claim("resource URI", r.URI, path+query, uri.ValuePos)
	a.bindVariables(m, r, variables)
	if r.Handler != nil {
		a.allowEmptyLists(r.Handler)
	}
	if o := opts.Get("list"); o != nil {
		if r.Template {
			r.List = a.lister(m, o)
		} else {
			a.Errorf(o.Pos, "list is for a template, and this uri has no {variables}").Hint("remove it: a fixed resource is always listed")
		}
	}
}

// parseURI returns nil after a fault. A fixed URI is a template with no variables.
func (a *analyzer) parseURI(o *directive.Option) *uritmpl.Template {
	if !uriScheme.MatchString(o.Value) {
		a.Errorf(o.ValuePos, "uri %q has no scheme", o.Value).Hint("start it with one, such as app://")
		return nil
	}
	template, err := uritmpl.Parse(o.Value)
	if err != nil || !uritmpl.WellFormed(o.Value) {
		a.Errorf(o.ValuePos, "%q is not a valid URI or RFC 6570 template", o.Value).
			Hint("close each {variable}, name it with letters, digits and underscores, and write a space as %%20")
		return nil
	}
	return template
}

// bindVariables checks that variables and arguments pair up.
func (a *analyzer) bindVariables(m mark, r *model.Resource, variables []uritmpl.Variable) {
	pos := m.Options.Get("uri").ValuePos
	if r.Handler == nil {
		if r.Template {
			a.Errorf(pos, "a value cannot have {variables} in its uri").Hint("annotate a function that takes them as arguments")
		}
		return
	}
	isExploded := map[string]bool{}
	for _, v := range variables {
		isExploded[v.Name] = isExploded[v.Name] || v.List
	}
	var unbound []string
	for _, f := range r.Handler.Args.Fields {
		t := f.Type.Deref()
		isList := t.Kind == model.Slice
		if isList {
			t = t.Elem.Deref()
		}
		exploded, bound := isExploded[f.Name]
		switch {
		case !bound:
			unbound = append(unbound, f.Name)
		case !isScalar(t):
			a.Errorf(a.argumentPos(f, m), "argument %q cannot come from a URI", f.Name).Hint("use a string, a number, a boolean, an enum or a slice of those")
		case isList && !exploded:
			a.Errorf(pos, "argument %q is a slice, but its variable holds one value", f.Name).Hint("write %s* in the uri, as in {?%[1]s*}", f.Name)
		case exploded && !isList && t.Kind != model.Invalid:
			a.Errorf(pos, "variable %s* is a list, but its argument is not a slice", f.Name).Hint("remove the *; for a path with slashes, write {+%s}", f.Name)
		}
	}
	mismatched := false
	for _, v := range variables {
		if name := v.Name; argument(r.Handler, name) == nil {
			mismatched = true
			a.Errorf(pos, "%s has no argument %q for the uri's variable", m.obj.Name(), name).
				Hint("add a parameter of that name").Suggest(name, "its unbound arguments are", unbound)
		}
	}
	if mismatched {
		return // the unbound arguments are most likely the same slip
	}
	for _, name := range unbound {
		a.Errorf(a.argumentPos(argument(r.Handler, name), m), "argument %q is not in the resource's uri", name).
			Hint("add {%s} to the uri's path, or {?%[1]s} to its end", name)
	}
}

func argument(h *model.Handler, name string) *model.Field {
	if h != nil {
		for _, f := range h.Args.Fields {
			if f.Name == name {
				return f
			}
		}
	}
	return nil
}

func (a *analyzer) lister(m mark, o *directive.Option) *model.Lister {
	var fn *types.Func
	var known []string
	if recv := receiverOf(m.obj); recv != nil {
		methods := recv.Methods()
		if iface, ok := recv.Underlying().(*types.Interface); ok {
			methods = iface.ExplicitMethods()
		}
		for method := range methods {
			known = append(known, method.Name())
			if method.Name() == o.Value {
				fn = method
			}
		}
	}
	scope := a.pkg.Types.Scope()
	if fn == nil {
		fn, _ = scope.Lookup(o.Value).(*types.Func)
	}
	if fn == nil {
		known = append(known, slices.DeleteFunc(scope.Names(), func(name string) bool {
			_, isFunc := scope.Lookup(name).(*types.Func)
			return !isFunc
		})...)
		a.Errorf(o.ValuePos, "there is no function %s, and no such method of the same receiver", o.Value).Suggest(o.Value, "there are", known)
		return nil
	}

	sig := a.signature(fn)
	lister := &model.Lister{Func: sig.Func, URIs: len(sig.results) == 1 && isStringSlice(sig.results[0].Type())}
	if len(sig.params) > 0 || len(sig.results) != 1 || !lister.URIs && runtimeShape(sig.results[0].Type()) != "[]Resource" {
		a.Errorf(o.ValuePos, "%s does not have a lister's signature", o.Value).Hint("make it func([ctx context.Context]) ([]string or []mcp.Resource [, error])")
	}
	return lister
}
