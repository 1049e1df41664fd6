package analyze

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

// A mark is a directive on a declaration that can take it.
type mark struct {
	*directive.Directive
	obj      types.Object
	file     *ast.File
	exposure *exposure // nil unless obj stands in for a method
}

// placeDirectives pairs the package's directives with their declarations, and
// reports each that has none, or the wrong kind.
func (a *analyzer) placeDirectives() (server *directive.Directive, marks []mark) {
	for _, file := range a.pkg.Files {
		placed := map[*ast.CommentGroup]bool{file.Doc: true}
		for _, d := range a.parse(file.Doc, true) {
			switch {
			case d.Name == "defaults":
				a.setDefaults(d)
			case d.Name != "server":
				a.misplaced(d)
			case server != nil:
				a.Errorf(d.Pos, "the package already has //mcp:server, at %s", a.where(server.Pos, d.Pos)).Hint("join the two")
			default:
				server = d
			}
		}

		place := func(group *ast.CommentGroup, objs ...types.Object) {
			placed[group] = true
			for _, d := range a.parse(group, true) {
				switch {
				case a.omitted.omits(d.Pos):
				case len(objs) > 1:
					a.Errorf(d.Pos, "//mcp:%s cannot apply to several names at once", d.Name).Hint("declare each on a line of its own")
				case objs[0] == nil:
					a.Errorf(d.Pos, "generated code cannot refer to this declaration").Hint("give it a name of its own")
				case !slices.Contains(a.directives(objs[0]), d):
					// The name is declared twice, as the type checker has said.
				case a.suits(d, objs[0]):
					marks = append(marks, mark{Directive: d, obj: objs[0], file: file})
				}
			}
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				place(decl.Doc, a.funcObject(decl))
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					names, comments := source.SpecDecl(decl, spec)
					if len(names) == 0 {
						continue
					}
					objs := make([]types.Object, len(names))
					for i, name := range names {
						objs[i] = a.pkg.Types.Scope().Lookup(name.Name)
					}
					place(comments.Doc, objs...)
					if decl.Tok == token.CONST {
						place(comments.Comment, objs...)
					}
					for _, field := range interfaceMethods(spec) {
						placed[field.Doc] = true
						if found := a.parse(field.Doc, true); len(found) > 0 {
							if method := a.interfaceMethod(objs[0], field, found[0]); method != nil {
								place(field.Doc, method)
							}
						}
					}
				}
			}
		}

		for _, group := range file.Comments {
			if !placed[group] {
				for _, d := range a.parse(group, true) {
					a.detached(d, group, file)
				}
			}
		}
	}
	return server, marks
}

// funcObject returns the function or method that decl declares, or nil if it
// cannot be called by name.
func (a *analyzer) funcObject(decl *ast.FuncDecl) types.Object {
	scope := a.pkg.Types.Scope()
	if decl.Recv == nil {
		return scope.Lookup(decl.Name.Name)
	}
	if recv := scope.Lookup(source.ReceiverName(decl)); recv != nil {
		t, _ := pointee(recv.Type()) // the name may be an alias of a pointer
		if named, ok := types.Unalias(t).(*types.Named); ok {
			method, _, _ := types.LookupFieldOrMethod(named, true, a.pkg.Types, decl.Name.Name)
			return method
		}
	}
	return nil
}

// interfaceMethods returns the methods that spec writes out, if it declares an interface.
func interfaceMethods(spec ast.Spec) []*ast.Field {
	if spec, ok := spec.(*ast.TypeSpec); ok {
		if iface, ok := spec.Type.(*ast.InterfaceType); ok {
			return slices.DeleteFunc(slices.Clone(iface.Methods.List), func(field *ast.Field) bool { return len(field.Names) == 0 })
		}
	}
	return nil
}

// interfaceMethod returns the method of owner that d is on, or nil after a fault.
func (a *analyzer) interfaceMethod(owner types.Object, field *ast.Field, d *directive.Directive) types.Object {
	name, ok := owner.(*types.TypeName)
	if !ok || name.IsAlias() {
		a.Errorf(d.Pos, "this interface has no name of its own").Hint("declare it as a defined type, with no =")
		return nil
	}
	if !a.canReceive(name, d.Pos) {
		return nil
	}
	method, _, _ := types.LookupFieldOrMethod(name.Type(), false, a.pkg.Types, field.Names[0].Name)
	return method
}

// suits reports whether d may be on obj, and says why not.
func (a *analyzer) suits(d *directive.Directive, obj types.Object) bool {
	var allowed []string
	switch obj := obj.(type) {
	case *types.Func:
		allowed = []string{"tool", "resource", "prompt", "param", "complete", "convert", "provide", "setup", "ready"}
	case *types.Const:
		allowed = []string{"resource", "app", "instructions", "value", "enum"}
	case *types.Var:
		allowed = []string{"resource", "app", "skills", "instructions"}
	case *types.TypeName:
		allowed = []string{"enum", "union", "value", "form", "config"}
		if obj.IsAlias() && slices.Contains(allowed, d.Name) {
			a.Errorf(d.Pos, "%s is an alias, not a type of its own", obj.Name()).Hint("put the directive on the type that it stands for")
			return false
		}
		if d.Name == "param" && d.Owner == nil && a.directive(obj, "expose") != nil {
			a.Errorf(d.Pos, "this //mcp:param does not say which method it is for").Hint("move it below that method's //mcp:expose")
			return false
		}
		if d.Name == "expose" || d.Owner != nil {
			return true
		}
	}
	if !slices.Contains(allowed, d.Name) {
		a.misplaced(d)
		return false
	}
	if d.Name == "param" && a.directive(obj, "tool") == nil && a.directive(obj, "resource") == nil && a.directive(obj, "prompt") == nil {
		a.Errorf(d.Pos, "%s is not a tool, a resource or a prompt", obj.Name()).Hint("add //mcp:tool, //mcp:resource or //mcp:prompt")
		return false
	}
	return true
}

func (a *analyzer) misplaced(d *directive.Directive) {
	a.Errorf(d.Pos, "//mcp:%s cannot be used here", d.Name).Hint("it belongs above %s", d.On)
}

// detached reports a directive in a comment that documents nothing we read.
func (a *analyzer) detached(d *directive.Directive, group *ast.CommentGroup, file *ast.File) {
	fault := a.Errorf(d.Pos, "//mcp:%s is not attached to a declaration, and would be ignored", d.Name).
		Hint("put it directly above %s, with no blank line between", d.On)
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Doc == group && decl.Tok != token.IMPORT {
			fault.Hint("move it inside the parentheses, above the one declaration that it is for")
		}
		if decl, ok := decl.(*ast.FuncDecl); ok && decl.Pos() < d.Pos && d.Pos < decl.End() {
			fault.Hint("it belongs above %s, outside any function", d.On)
		}
	}
}
