package analyze

import (
	"go/ast"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/source"
)

func (p *program) fileName(file *ast.File) string {
	return filepath.Base(p.Fset.File(file.FileStart).Name())
}

func (p *program) isTest(file *ast.File) bool { return strings.HasSuffix(p.fileName(file), "_test.go") }

// excludedFiles returns the package's files for other platforms and tags.
func (p *program) excludedFiles(pkg *source.Package) []*ast.File {
	return slices.DeleteFunc(slices.Clone(pkg.Others), func(file *ast.File) bool {
		line := buildLine(file)
		return p.isTest(file) || pkg.Name != "" && file.Name.Name != pkg.Name || line != nil && line.String() == "ignore"
	})
}

// A declaration is a package-level name, or a method.
type declaration struct {
	pos    token.Pos
	doc    *ast.CommentGroup
	syntax []ast.Node // the declaration and its comments
}

func newDeclaration(name *ast.Ident, node ast.Node, comments source.Decl) declaration {
	d := declaration{name.Pos(), comments.Doc, []ast.Node{node}}
	for _, group := range []*ast.CommentGroup{comments.Doc, comments.Comment} {
		if group != nil {
			d.syntax = append(d.syntax, group)
		}
	}
	return d
}

// declarations returns what the files declare. A method's name is "Type.Method".
func declarations(files ...*ast.File) map[string]declaration {
	found := map[string]declaration{}
	for _, file := range files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				found[strings.TrimPrefix(source.ReceiverName(decl)+"."+decl.Name.Name, ".")] = newDeclaration(decl.Name, decl, source.Decl{Doc: decl.Doc})
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					names, comments := source.SpecDecl(decl, spec)
					for _, name := range names {
						found[name.Name] = newDeclaration(name, spec, comments)
					}
				}
			}
		}
	}
	return found
}

// checkOtherFiles reports directives in files that this run does not compile,
// and whether build constraints hide any.
func (p *program) checkOtherFiles(pkg *source.Package) (hidden bool) {
	for _, file := range pkg.Others {
		if !p.isTest(file) {
			continue
		}
		for _, group := range file.Comments {
			for _, d := range p.parse(group, false) {
				p.Errorf(d.Pos, "//mcp:%s is in a test file, and would be ignored", d.Name).Hint("move the declaration to a file that is built into the package")
			}
		}
	}

	excluded := p.excludedFiles(pkg)
	if len(excluded) == 0 {
		return false
	}
	compiled := declarations(pkg.Files...)
	for _, file := range excluded {
		// Another platform's version of an annotated function hides nothing.
		twins := map[*ast.CommentGroup]bool{}
		for name, decl := range declarations(file) {
			twins[decl.doc] = len(p.parse(compiled[name].doc, true)) > 0
		}
		for _, group := range file.Comments {
			if found := p.parse(group, false); len(found) > 0 && !twins[group] {
				p.Warnf(found[0].Pos, "build constraints exclude this file, so its directives are left out").
					Hint("to include it, run mcpgen with --tags, or with GOOS and GOARCH set")
				hidden = true
				break
			}
		}
	}
	return hidden
}

func (a *analyzer) hasMain() bool {
	_, elsewhere := declarations(a.excludedFiles(a.pkg)...)["main"]
	return elsewhere || a.pkg.Types.Scope().Lookup("main") != nil
}

func (a *analyzer) takenNames() map[string]bool {
	taken := map[string]bool{}
	for _, file := range slices.Concat(a.pkg.Files, a.pkg.Others) {
		if file.Name.Name != a.pkg.Name {
			continue
		}
		for name := range declarations(file) {
			taken[name] = true
		}
		// An import's name clashes only with a declaration, and all of ours have a capital.
		for name := range a.pkg.Imports(file) {
			taken[name] = taken[name] || name != strings.ToLower(name)
		}
	}
	maps.DeleteFunc(taken, func(name string, clashes bool) bool { return !clashes || strings.Contains(name, ".") })
	return taken
}
