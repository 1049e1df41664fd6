package analyze

import (
	"go/types"
	"slices"
)

// checkPredeclared reports the package's own declarations of predeclared names
// that its generated code needs. Go has no other way to spell those.
func (a *analyzer) checkPredeclared() {
	if !slices.ContainsFunc(types.Universe.Names(), func(name string) bool { return a.out.Taken[name] }) {
		return
	}
	needed := a.out.Predeclared()
	for _, file := range slices.Concat(a.pkg.Files, a.pkg.Others) {
		for name, decl := range declarations(file) {
			switch {
			case file.Name.Name != a.pkg.Name || !needed[name]:
			case a.surelyNeeds(name):
				a.Errorf(decl.pos, "this hides Go's own %s, which the generated code needs", name).Hint("rename it")
			default:
				a.Warnf(decl.pos, "this hides Go's own %s, which the generated code may need", name).Hint("rename it")
			}
		}
	}
}

// surelyNeeds reports whether the model is exact about a name. It lists more types
// and constants than are written, and a package that compiles must not be refused.
func (a *analyzer) surelyNeeds(name string) bool {
	_, isFunc := types.Universe.Lookup(name).(*types.Builtin)
	hasHandlers := len(a.out.Tools)+len(a.out.Resources)+len(a.out.Prompts) > 0
	return isFunc || name == "error" || name == "nil" && hasHandlers
}
