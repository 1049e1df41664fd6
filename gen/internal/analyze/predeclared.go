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
			if file.Name.Name == a.pkg.Name && needed[name] {
				a.Errorf(decl.pos, "this hides Go's own %s, which the generated code needs", name).Hint("rename it")
			}
		}
	}
}
