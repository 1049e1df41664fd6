// Package install decides what a host's entry should say about a server: its
// schema profile and its settings, from its source, and whether an entry that
// is already there is its own.
package install

import (
	"context"
	"debug/buildinfo"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// SourceOf returns the folder of the package that a program was built from, or
// "" if that is not in the current module.
func SourceOf(ctx context.Context, program string) string {
	info, err := buildinfo.ReadFile(program)
	if err != nil || info.Main.Path == "" {
		return ""
	}
	// A workspace has several modules.
	modules, _ := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Path}} {{.Dir}}").Output()
	for line := range strings.Lines(string(modules)) {
		if module, dir, _ := strings.Cut(strings.TrimSpace(line), " "); module == info.Main.Path {
			return filepath.Join(dir, strings.TrimPrefix(info.Path, module))
		}
	}
	return ""
}

// A Main is what a program's source says about how it starts.
type Main struct {
	// Generated says that the package has mcpgen's output.
	Generated bool
	// TakesProfile says that the program has the flag --schemas, and chooses no
	// profile itself. A main that does not call the runtime's Main may refuse the flag.
	TakesProfile bool
}

// ReadMain reads the package in dir. What it cannot read counts as absent.
func ReadMain(dir string) (m Main) {
	pkg, _ := build.ImportDir(dir, 0)
	m.Generated = slices.ContainsFunc(pkg.GoFiles, func(name string) bool { return strings.HasSuffix(name, "mcp_gen.go") })
	var callsMain, chooses bool
	for _, name := range append(pkg.GoFiles, pkg.CgoFiles...) {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		for node := range ast.Preorder(file) {
			switch n := node.(type) {
			case *ast.SelectorExpr:
				from, _ := n.X.(*ast.Ident)
				callsMain = callsMain || n.Sel.Name == "Main" && from != nil && (from.Name == "mcp" || from.Name == "mcphttp")
			case *ast.Ident: // the option, or a setting that replaces the flag
				chooses = chooses || n.Name == "Schemas"
			case *ast.BasicLit: // the program's own flag
				chooses = chooses || n.Value == `"schemas"`
			}
		}
	}
	m.TakesProfile = callsMain && !chooses
	return m
}
