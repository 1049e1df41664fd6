package gen_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"testing"

	"github.com/mcpgen/mcpgen/gen/internal/analyze"
	"github.com/mcpgen/mcpgen/gen/internal/emit"
	"github.com/mcpgen/mcpgen/gen/internal/load"
	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// If this fails, the emitter and model.Package.Predeclared have drifted apart.
// The functions must agree exactly, as users do declare names such as new.
func TestTheModelKnowsWhichPredeclaredNamesAreEmitted(t *testing.T) {
	t.Parallel()
	golden := newModule(t, nil)
	if err := os.CopyFS(golden, os.DirFS(goldenDir)); err != nil {
		t.Fatal(err)
	}
	for dir, patterns := range map[string][]string{golden: patterns(goldenCases(t, false)), "internal/corpus": nil} {
		program, err := load.Packages(t.Context(), load.Config{Dir: dir, Env: offline()}, patterns)
		if err != nil {
			t.Fatal(err)
		}
		found := analyze.Program(program)
		if found.Diagnostics.Failed() || len(found.Models) == 0 {
			t.Fatalf("%d models, and %v", len(found.Models), found.Diagnostics.Sorted())
		}
		for _, whole := range found.Models {
			for name, part := range eachFeatureAlone(whole) {
				predicted, emitted := part.Predeclared(), emittedIdentifiers(t, part)
				for _, word := range types.Universe.Names() {
					_, isFunc := types.Universe.Lookup(word).(*types.Builtin)
					if emitted[word] && !predicted[word] || isFunc && predicted[word] && !emitted[word] {
						t.Errorf("%s: %s: %s is emitted: %t, and predicted: %t", whole.Path, name, word, emitted[word], predicted[word])
					}
				}
			}
		}
	}
}

func eachFeatureAlone(whole *model.Package) map[string]*model.Package {
	parts := map[string]*model.Package{}
	part := func(name string) *model.Package {
		p := *whole
		p.Server, p.Tools, p.Resources, p.Prompts, p.Forms = nil, nil, nil, nil, nil
		parts[name] = &p
		return &p
	}
	part("server").Server = whole.Server
	for i, f := range whole.Tools {
		part("tool " + f.Name).Tools = whole.Tools[i : i+1]
	}
	for i, f := range whole.Resources {
		part("resource " + f.Name).Resources = whole.Resources[i : i+1]
	}
	for i, f := range whole.Prompts {
		part("prompt " + f.Name).Prompts = whole.Prompts[i : i+1]
	}
	for i, f := range whole.Forms {
		part("form " + f.Func).Forms = whole.Forms[i : i+1]
	}
	return parts
}

// emittedIdentifiers returns the names that the generated file looks up, apart
// from those that the package declares.
func emittedIdentifiers(t *testing.T, pkg *model.Package) map[string]bool {
	text, err := emit.File(pkg)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	used, isMember := map[string]bool{}, map[*ast.Ident]bool{}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			isMember[n.Sel] = true
		case *ast.Field:
			for _, name := range n.Names {
				isMember[name] = true
			}
		case *ast.Ident:
			used[n.Name] = used[n.Name] || !isMember[n] && !pkg.Taken[n.Name]
		}
	}
	return used
}
