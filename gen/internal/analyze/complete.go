package analyze

import (
	"encoding/json"
	"go/types"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A completable is a prompt or a resource.
type completable struct {
	name       string
	handler    *model.Handler
	completers *[]*model.Completer
	funcs      map[string]*model.Func // by argument
}

// completers gives each argument of a prompt or a template its completer: the
// marked function, or else its own values.
func (a *analyzer) completers(marks []mark) {
	targets := map[string][]completable{}
	for _, p := range a.out.Prompts {
		targets["prompt"] = append(targets["prompt"], completable{p.Name, p.Handler, &p.Completers, map[string]*model.Func{}})
	}
	for _, r := range a.out.Resources {
		if r.App == nil {
			targets["resource"] = append(targets["resource"], completable{r.Name, r.Handler, &r.Completers, map[string]*model.Func{}})
		}
	}
	for _, m := range marks {
		a.completer(m, targets)
	}
	for _, list := range targets {
		for _, target := range list {
			if target.handler == nil {
				continue
			}
			for _, f := range target.handler.Args.Fields {
				c := &model.Completer{Arg: f.Name, Func: target.funcs[f.Name]}
				if c.Func == nil {
					c.Values = choices(f)
				}
				if c.Func != nil || c.Values != nil {
					*target.completers = append(*target.completers, c)
				}
			}
		}
	}
}

func (a *analyzer) completer(m mark, targets map[string][]completable) {
	sig := a.signature(m.obj.(*types.Func))
	if len(sig.params) != 1 || !types.Identical(sig.params[0].Type(), types.Typ[types.String]) ||
		len(sig.results) != 1 || !isStringSlice(sig.results[0].Type()) {
		a.Errorf(m.obj.Pos(), "%s does not have a completer's signature", m.obj.Name()).
			Hint("make it func([ctx context.Context,] prefix string) ([]string [, error])")
	}

	owner, arg := m.Options.Get("prompt"), m.Options.Get("arg")
	if resource := m.Options.Get("resource"); resource != nil {
		if owner != nil {
			a.Errorf(resource.Pos, "one //mcp:complete cannot name both a prompt and a resource").Hint("write the directive twice, each time with its arg")
			return
		}
		owner = resource
	}
	if owner == nil || arg == nil {
		if !m.Faulty {
			a.Errorf(m.Pos, "//mcp:complete does not say which argument it completes").Hint("write prompt=NAME or resource=NAME, and arg=NAME")
		}
		return
	}

	var names []string
	for _, target := range targets[owner.Name] {
		if target.name != owner.Value {
			names = append(names, target.name)
			continue
		}
		switch {
		case argument(target.handler, arg.Value) == nil:
			a.Errorf(arg.ValuePos, "%s %q has no argument %q", owner.Name, owner.Value, arg.Value).
				Hint("it has no arguments at all").Suggest(arg.Value, "its arguments are", argumentNames(target.handler))
		case target.funcs[arg.Value] != nil:
			a.Errorf(arg.ValuePos, "argument %q is already completed by %s", arg.Value, target.funcs[arg.Value].Name).Hint("remove one of the two")
		default:
			target.funcs[arg.Value] = &sig.Func
		}
		return
	}
	a.Errorf(owner.ValuePos, "this package has no %s %q", owner.Name, owner.Value).
		Hint("a completer must be in the package of its %s", owner.Name).Suggest(owner.Value, "it has", names)
}

func argumentNames(h *model.Handler) []string {
	var names []string
	if h != nil {
		for _, f := range h.Args.Fields {
			names = append(names, f.Name)
		}
	}
	return names
}

// choices returns every value that an argument can have, or nil if it is open.
func choices(f *model.Field) []string {
	var values []string
	switch t := f.Type.Deref(); {
	case f.Constraints.Enum != nil:
		for _, text := range f.Constraints.Enum {
			_ = json.Unmarshal([]byte(text), &text) // a number stays as it is
			values = append(values, text)
		}
	case t.Kind == model.Enum:
		for _, v := range t.Values {
			values = append(values, v.Wire)
		}
	case t.Kind == model.Bool:
		values = []string{"true", "false"}
	}
	return values
}
