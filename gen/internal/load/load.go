// Package load reads Go packages as if our own output did not exist, so that
// a missing or broken mcp_gen.go, in any of them, never stops a run.
//
// The user's packages are checked from source. All others come from the go
// command's export data, and a file of theirs is parsed only for a comment.
package load

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/mcpgen/mcpgen/gen/internal/diag"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

// Config says where and how to run the go command.
type Config struct {
	Dir  string
	Tags []string
	Env  []string
}

// A Program is the packages of one run. It implements [source.Program].
type Program struct {
	// Faults holds what keeps the source from being analysed, such as a syntax
	// error, and warnings about the module.
	Faults *diag.List

	fset       *token.FileSet
	roots      []*source.Package
	typeErrors []source.TypeError
	oldOutput  map[*source.Package]map[string][]byte

	listed  map[string]*packages.Package // by import path
	own     map[string]*ownPackage
	foreign map[string]*packages.Package
	decls   map[string]map[declKey]source.Decl // by file name
}

// An ownPackage is one of the user's packages, with the state of its loading.
type ownPackage struct {
	*source.Package
	listing      *packages.Package
	root         bool
	usesC        bool // itself, or through the user's other packages
	syntaxErrors []error
}

// FileSet implements [source.Program].
func (p *Program) FileSet() *token.FileSet { return p.fset }

// Roots returns the packages that the patterns matched, and those that their
// servers include, by import path.
func (p *Program) Roots() []*source.Package { return p.roots }

// TypeErrors implements [source.Program].
func (p *Program) TypeErrors() []source.TypeError { return p.typeErrors }

// Own implements [source.Program].
func (p *Program) Own(path string) *source.Package {
	if pkg := p.own[path]; pkg != nil {
		return pkg.Package
	}
	return nil
}

// OldOutput returns what we last wrote in a package, by file name.
func (p *Program) OldOutput(pkg *source.Package) map[string][]byte { return p.oldOutput[pkg] }

// Packages loads the packages that match the patterns.
func Packages(ctx context.Context, config Config, patterns []string) (*Program, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	for _, pattern := range patterns {
		if strings.HasSuffix(pattern, ".go") && !strings.HasSuffix(pattern, "...") {
			return nil, fmt.Errorf("%s is a file; name its package instead, as in \"mcpgen .\"", pattern)
		}
	}
	fset := token.NewFileSet()
	p := &Program{
		fset: fset, Faults: &diag.List{Fset: fset}, oldOutput: map[*source.Package]map[string][]byte{},
		own: map[string]*ownPackage{}, decls: map[string]map[declKey]source.Decl{},
	}
	cfg := packages.Config{Context: ctx, Dir: config.Dir, Env: config.Env, Fset: fset}
	if len(config.Tags) > 0 {
		cfg.BuildFlags = []string{"-tags=" + strings.Join(config.Tags, ",")}
	}

	roots, err := p.list(cfg, patterns)
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("%s matches no packages", strings.Join(patterns, " "))
	}
	var named, annotated []*ownPackage
	for _, listing := range roots {
		pkg, err := p.readRoot(listing)
		if err != nil {
			return nil, err
		}
		named = append(named, pkg)
	}
	if named, err = p.include(cfg, patterns, named); err != nil {
		return nil, err
	}
	for _, pkg := range named {
		if err := p.warnUnlinkable(cfg, pkg); err != nil {
			return nil, err
		}
		p.roots = append(p.roots, pkg.Package)
		if pkg.Annotated {
			annotated = append(annotated, pkg)
		}
	}
	slices.SortFunc(p.roots, func(a, b *source.Package) int { return strings.Compare(a.Path, b.Path) })
	return p, p.check(cfg, annotated)
}

// list finds the packages and their dependencies, compiling nothing.
func (p *Program) list(cfg packages.Config, patterns []string) ([]*packages.Package, error) {
	cfg.Mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule
	roots, err := packages.Load(&cfg, patterns...)
	if err != nil {
		return nil, goError(err)
	}

	// Old output can upset even a listing, with a conflict marker, an import
	// that is gone or a former package name. If so, list again without it.
	cfg.Overlay = map[string][]byte{}
	upset := false
	for listing := range packages.Postorder(roots) {
		upset = upset || len(listing.Errors) > 0
		if !isOwn(listing) || len(listing.GoFiles) == 1 && model.IsFileName(filepath.Base(listing.GoFiles[0])) {
			continue
		}
		old, _, _ := readOutputs(listing.Dir) // a failure is met again when the package is read
		for name := range old {
			cfg.Overlay[filepath.Join(listing.Dir, name)] = []byte("//go:build ignore\n\npackage ignored\n")
		}
	}
	if upset && len(cfg.Overlay) > 0 {
		if roots, err = packages.Load(&cfg, patterns...); err != nil {
			return nil, goError(err)
		}
	}

	p.listed = map[string]*packages.Package{}
	for listing := range packages.Postorder(roots) {
		p.listed[listing.PkgPath] = listing
	}
	return roots, nil
}

// isOwn reports whether a package is in the user's module or workspace. The
// runtime is never that, so that it means the same inside this repository.
func isOwn(listing *packages.Package) bool {
	return listing.Module != nil && listing.Module.Main && !strings.HasPrefix(listing.PkgPath, path.Dir(model.MCPPath)+"/")
}

// goError keeps what the go command said, and drops the wrapping.
func goError(err error) error {
	if _, said, ok := strings.Cut(err.Error(), "stderr: "); ok && strings.TrimSpace(said) != "" {
		return errors.New(strings.TrimSpace(said))
	}
	return err
}
