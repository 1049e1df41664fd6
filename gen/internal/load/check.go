package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

// check type-checks the annotated packages, and the user's that they import.
func (p *Program) check(cfg packages.Config, annotated []*ownPackage) error {
	var order []*ownPackage // each after its imports
	foreign := map[string]bool{}
	seen := map[*ownPackage]bool{}
	var visit func(*ownPackage) error
	visit = func(pkg *ownPackage) error {
		if seen[pkg] {
			return nil
		}
		seen[pkg] = true
		p.reportUnreadable(pkg)
		p.reportHugeTypes(pkg)
		for _, file := range pkg.Files {
			for _, spec := range file.Imports {
				switch listing := pkg.imported(spec); {
				case listing == nil:
				case !isOwn(listing):
					foreign[listing.PkgPath] = true
				default:
					dep, err := p.read(listing)
					if err != nil {
						return err
					}
					if err := visit(dep); err != nil {
						return err
					}
				}
			}
		}
		order = append(order, pkg)
		return nil
	}
	for _, pkg := range annotated {
		if err := visit(pkg); err != nil {
			return err
		}
	}
	if p.Faults.Failed() {
		return nil
	}

	p.foreign = map[string]*packages.Package{}
	if len(foreign) > 0 {
		cfg.Mode = packages.NeedName | packages.NeedImports | packages.NeedTypes
		loaded, err := packages.Load(&cfg, slices.Sorted(maps.Keys(foreign))...)
		if err != nil {
			return goError(err)
		}
		for _, pkg := range loaded {
			p.foreign[pkg.PkgPath] = pkg
		}
	}
	for _, pkg := range order {
		if cfg.Context.Err() == nil {
			p.checkPackage(pkg)
		}
	}
	return cfg.Context.Err()
}

// reportUnreadable reports the faults that leave nothing to type-check.
func (p *Program) reportUnreadable(pkg *ownPackage) {
	for _, err := range pkg.syntaxErrors {
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			// The rest in a file are mostly echoes of the first.
			fault := p.Faults.At(list[0].Pos, list[0].Msg)
			if model.IsFileName(filepath.Base(list[0].Pos.Filename)) {
				fault.Hint("remove this file, and mcpgen will write it again; it overwrites only a file that begins with its header")
			}
		}
	}
	if len(pkg.syntaxErrors) == 0 {
		for _, err := range pkg.listing.Errors {
			p.Faults.At(token.Position{Filename: pkg.Dir}, err.Msg)
		}
	}
}

func (p *ownPackage) imported(spec *ast.ImportSpec) *packages.Package {
	path, _ := strconv.Unquote(spec.Path.Value)
	return p.listing.Imports[path]
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

func (p *Program) checkPackage(pkg *ownPackage) {
	for _, file := range pkg.Files {
		for _, path := range pkg.Imports(file) {
			pkg.usesC = pkg.usesC || path == "C" || p.own[path] != nil && p.own[path].usesC
		}
	}
	config := types.Config{
		// Only declarations matter in a package that gets no output. And without
		// C's types, sound code in a function would seem to be at fault.
		IgnoreFuncBodies: !pkg.root || !pkg.Annotated || pkg.usesC,
		FakeImportC:      true,
		Importer:         importer(func(path string) (*types.Package, error) { return p.importPackage(pkg, path) }),
		Error: func(err error) {
			if typeErr, ok := errors.AsType[types.Error](err); ok {
				p.typeErrors = append(p.typeErrors, source.TypeError{Package: pkg.Package, Pos: typeErr.Pos, Message: typeErr.Msg})
			}
		},
	}
	pkg.Types, _ = config.Check(pkg.Path, p.fset, pkg.Files, nil) // errors went to config.Error
}

func (p *Program) importPackage(from *ownPackage, path string) (*types.Package, error) {
	listing := from.listing.Imports[path]
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case listing == nil:
		return nil, errors.New("import cycle, or no such package")
	}
	if own := p.own[listing.PkgPath]; own != nil && own.Types != nil {
		return own.Types, nil
	}
	loaded := p.foreign[listing.PkgPath]
	switch {
	case loaded == nil:
		return nil, errors.New("import cycle, or no such package")
	case len(loaded.Errors) > 0:
		return nil, fmt.Errorf("%s", strings.TrimSpace(loaded.Errors[0].Msg))
	}
	return loaded.Types, nil
}
