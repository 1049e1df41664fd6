package source

import (
	"go/ast"
	"go/token"
)

// A Decl is the syntax around a declared name.
type Decl struct {
	File    *ast.File         // that holds it
	Doc     *ast.CommentGroup // above it
	Comment *ast.CommentGroup // after it on its line
	Tag     *ast.BasicLit     // of a field
}

// SpecDecl returns the names that a spec declares, and their comments. The
// comment above a group belongs to a spec only if it is alone there.
func SpecDecl(group *ast.GenDecl, spec ast.Spec) (names []*ast.Ident, decl Decl) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		names, decl = []*ast.Ident{spec.Name}, Decl{Doc: spec.Doc, Comment: spec.Comment}
	case *ast.ValueSpec:
		names, decl = spec.Names, Decl{Doc: spec.Doc, Comment: spec.Comment}
	}
	if decl.Doc == nil && len(group.Specs) == 1 && group.Tok != token.IMPORT {
		decl.Doc = group.Doc
	}
	return names, decl
}

// ReceiverName returns the name of a method's type, or "" for a function.
func ReceiverName(decl *ast.FuncDecl) string {
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		for n := range ast.Preorder(decl.Recv.List[0].Type) {
			if ident, ok := n.(*ast.Ident); ok {
				return ident.Name
			}
		}
	}
	return ""
}
