package analyze

import (
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

// A part is what one package offers to a generated main.
type part struct {
	pkg   *source.Package
	model *model.Package
	// marks holds all that the lists below were read from, the faulty too.
	marks   []mark
	configs []mark

	providers, setups, checks []*step
}

// A step is a function or method that a generated main may call.
type step struct {
	mark
	fn *types.Func
	// params are those that main must supply. A variadic one is left empty.
	params         []*types.Var
	result         types.Type // of a provider
	cleanup, fails bool
}

var cleanupType = types.NewSignatureType(nil, nil, nil, nil, nil, false)

// readPart reads the package's //mcp:config, provide, setup and ready, as far as
// they can be judged without a server.
func (a *analyzer) readPart(marks []mark) *part {
	p := &part{pkg: a.pkg, model: a.out}
	for _, m := range marks {
		if !slices.Contains([]string{"config", "provide", "setup", "ready"}, m.Name) {
			continue
		}
		p.marks = append(p.marks, m)
		if a.pkg.Name != "main" && !m.obj.Exported() {
			a.Errorf(m.obj.Pos(), "%s is not exported, so a generated main cannot use it", m.obj.Name()).Hint("export it")
		}
		if m.Name == "config" {
			if a.isConfig(m) {
				p.configs = append(p.configs, m)
			}
			continue
		}
		switch s, results := a.step(m); {
		case s == nil:
		case m.Name == "provide" && a.readProvider(s, results):
			p.providers = append(p.providers, s)
		case m.Name == "setup" && len(results) > 0:
			a.Errorf(results[0].Pos(), "what %s returns would be lost", s.fn.Name()).Hint("return only an error, or nothing; //mcp:provide is for a function that makes a value")
		case m.Name == "setup":
			p.setups = append(p.setups, s)
		case m.Name == "ready" && a.isCheck(s, results):
			p.checks = append(p.checks, s)
		}
	}
	a.parts[a.pkg] = p
	return p
}

// step returns a function's step and its results before any error, or nil.
func (a *analyzer) step(m mark) (*step, []*types.Var) {
	fn := m.obj.(*types.Func)
	sig := fn.Signature()
	if sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0 {
		a.Errorf(fn.Pos(), "%s is generic, so its types are not known", fn.Name()).Hint("annotate a function that calls it with type arguments")
		return nil, nil
	}
	s, results := &step{mark: m, fn: fn, params: slices.Collect(sig.Params().Variables())}, slices.Collect(sig.Results().Variables())
	if sig.Variadic() {
		s.params = s.params[:len(s.params)-1]
	}
	for _, v := range slices.Concat(s.params, results) {
		if a.measure(v.Type()).parts > maxParts {
			a.Errorf(v.Pos(), "this type is over the limit of %d parts", maxParts).Hint("declare a type of its own for it")
			return nil, nil
		}
	}
	if n := len(results); n > 0 && isError(results[n-1].Type()) {
		s.fails, results = true, results[:n-1]
	}
	return s, results
}

// readProvider reports whether s provides anything. If its other results are
// wrong it still does, so that what needs it is not reported too.
func (a *analyzer) readProvider(s *step, results []*types.Var) bool {
	const shapes = "return T, (T, error), (T, func()) or (T, func(), error), where func() cleans up"
	if len(results) == 0 {
		a.Errorf(s.fn.Pos(), "%s returns no value to provide", s.fn.Name()).Hint("%s; //mcp:setup is for a function that only acts", shapes)
		return false
	}
	s.result, results = results[0].Type(), results[1:]
	if _, given := givenByMain(s.result); given {
		a.Errorf(s.fn.Pos(), "the generated main makes the %s itself", a.typeString(s.result)).Hint("take it as a parameter instead")
		return false
	}
	if len(results) > 0 && types.Identical(results[0].Type().Underlying(), cleanupType) {
		s.cleanup, results = true, results[1:]
	}
	if len(results) > 0 && isValid(results[0].Type()) {
		a.Errorf(results[0].Pos(), "a provider cannot also return %s", a.typeString(results[0].Type())).Hint(shapes)
	}
	return true
}

func (a *analyzer) isCheck(s *step, results []*types.Var) bool {
	ok := s.fails && len(results) == 0 && s.fn.Signature().Params().Len() == 1 &&
		len(s.params) == 1 && qualifiedName(s.params[0].Type()) == "context.Context"
	if !ok {
		a.Errorf(s.fn.Pos(), "%s is not a func(context.Context) error", s.fn.Name()).Hint("give it that signature; as a method, it gets its receiver from a provider")
	}
	return ok
}

// givenByMain says whether t is one of the types that need no provider.
func givenByMain(t types.Type) (model.ArgumentKind, bool) {
	elem, isPointer := pointee(t)
	switch qualifiedName(elem) {
	case "context.Context":
		return model.ArgContext, !isPointer
	case model.MCPPath + ".Server":
		return model.ArgServer, isPointer
	case model.HTTPPath + ".Options":
		return model.ArgHTTPOptions, isPointer
	}
	return model.ArgVariable, false
}
