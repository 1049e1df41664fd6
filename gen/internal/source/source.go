// Package source is the generator's view of Go code: files, types and
// comments. It says nothing of how they were found, so that the analysis can
// run on what the loader reads, or on what a go/analysis driver supplies.
package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A Program is parsed and type-checked source, without our own output. Its
// readers change nothing that it returns.
type Program interface {
	// FileSet holds the positions of all files and objects.
	FileSet() *token.FileSet
	// Roots returns the packages to generate, in order of import path.
	Roots() []*Package
	// Own returns the package of that import path if the user can edit it, and
	// otherwise nil.
	Own(path string) *Package
	// IsStandard reports whether a package is in the standard library.
	IsStandard(path string) bool
	// Decl returns the syntax of a package-level name, a method (an interface's
	// too) or a struct field, in any package. It is empty if the source cannot be read.
	Decl(types.Object) Decl
	// TypeErrors returns all that the type checker said about the user's
	// packages, in its order. Generated code may be about to cure some.
	TypeErrors() []TypeError
}

// A TypeError is a complaint of the type checker's about a package.
type TypeError struct {
	Package *Package
	Pos     token.Pos
	Message string
}

// A Package is one of the user's packages.
type Package struct {
	Path, Name, Dir string
	// Files are the compiled files, without our output.
	Files []*ast.File
	// Others are a root's test files, and those that build constraints exclude.
	Others []*ast.File
	// ImportNames holds the name of each package that Files import, by path.
	ImportNames map[string]string
	// Annotated says that a comment in Files is, or tries to be, a directive.
	Annotated bool
	// Types is set for annotated roots and the user's packages that they import.
	Types *types.Package
	// Occupied says that a file we did not write has our output's name.
	Occupied bool
	// Includes holds what each pattern of a server's include= matches, by import
	// path. Those packages are roots too.
	Includes map[string][]*Package
	// BuildOutputs holds the constraint of each file that we wrote for particular
	// builds, by the file's name.
	BuildOutputs map[string]string
}

// OutputPath returns the path of the package's generated file.
func (p *Package) OutputPath() string { return filepath.Join(p.Dir, model.FileName) }

// Imports yields the name and the path of each import in a file of the package.
func (p *Package) Imports(file *ast.File) iter.Seq2[string, string] {
	return func(yield func(name, path string) bool) {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			name := path[strings.LastIndex(path, "/")+1:]
			if spec.Name != nil {
				name = spec.Name.Name
			} else if declared := p.ImportNames[path]; declared != "" {
				name = declared
			}
			if !yield(name, path) {
				return
			}
		}
	}
}

// Scopes returns the user's packages in which a file of pkg looks up a name with
// that qualifier. With none, they are pkg and those imported with a dot.
func Scopes(program Program, pkg *Package, file *ast.File, qualifier string) []*Package {
	var scopes []*Package
	if qualifier == "" {
		scopes, qualifier = append(scopes, pkg), "."
	}
	for name, path := range pkg.Imports(file) {
		if own := program.Own(path); name == qualifier && own != nil {
			scopes = append(scopes, own)
		}
	}
	return scopes
}
