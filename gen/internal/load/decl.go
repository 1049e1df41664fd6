package load

import (
	"go/ast"
	"go/parser"
	"go/types"
	"path/filepath"

	"github.com/mcpgen/mcpgen/gen/internal/source"
)

// Export data has lines but no columns.
type declKey struct {
	line  int
	name  string
	field bool
}

// Decl implements [source.Program].
func (p *Program) Decl(obj types.Object) source.Decl {
	if obj.Pkg() == nil || p.listed[obj.Pkg().Path()] == nil {
		return source.Decl{}
	}
	pos := p.fset.PositionFor(obj.Pos(), false)
	// Export data may hold a trimmed path.
	path := filepath.Join(p.listed[obj.Pkg().Path()].Dir, filepath.Base(pos.Filename))
	decls, ok := p.decls[path]
	if !ok {
		decls = p.index(p.syntax(obj.Pkg().Path(), path))
		p.decls[path] = decls
	}
	v, isVar := obj.(*types.Var)
	return decls[declKey{pos.Line, obj.Name(), isVar && v.IsField()}]
}

// IsStandard implements [source.Program].
func (p *Program) IsStandard(path string) bool {
	listing := p.listed[path]
	return listing != nil && listing.Module == nil
}

func (p *Program) syntax(pkgPath, path string) *ast.File {
	if own := p.own[pkgPath]; own != nil {
		for _, file := range own.Files {
			if p.fset.File(file.FileStart).Name() == path {
				return file
			}
		}
	}
	file, _ := parser.ParseFile(p.fset, path, nil, parseMode) // what parsed will do
	return file
}

func (p *Program) index(file *ast.File) map[declKey]source.Decl {
	if file == nil {
		return nil
	}
	decls := map[declKey]source.Decl{}
	add := func(decl source.Decl, field bool, names ...*ast.Ident) {
		decl.File = file
		for _, name := range names {
			key := declKey{p.fset.PositionFor(name.Pos(), false).Line, name.Name, field}
			if _, ok := decls[key]; !ok {
				decls[key] = decl
			}
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.FuncDecl:
			add(source.Decl{Doc: n.Doc}, false, n.Name)
		case *ast.GenDecl:
			for _, spec := range n.Specs {
				names, decl := source.SpecDecl(n, spec)
				add(decl, false, names...)
			}
		case *ast.InterfaceType:
			for _, method := range n.Methods.List {
				add(source.Decl{Doc: method.Doc, Comment: method.Comment}, false, method.Names...)
			}
		case *ast.StructType:
			for _, field := range n.Fields.List {
				decl := source.Decl{Doc: field.Doc, Comment: field.Comment, Tag: field.Tag}
				add(decl, true, field.Names...)
				if name := embeddedName(field.Type); len(field.Names) == 0 && name != nil {
					add(decl, true, name)
				}
			}
		}
		return true
	})
	return decls
}

func embeddedName(expr ast.Expr) *ast.Ident {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr
	case *ast.SelectorExpr:
		return expr.Sel
	case *ast.StarExpr:
		return embeddedName(expr.X)
	case *ast.IndexExpr:
		return embeddedName(expr.X)
	case *ast.IndexListExpr:
		return embeddedName(expr.X)
	}
	return nil
}
