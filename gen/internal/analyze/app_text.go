package analyze

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/embedded"
	"github.com/mcpgen/mcpgen/gen/internal/source"
)

// maxViewBytes is the most of a view that is put together, to bound the work.
const maxViewBytes = 64 << 20

// A viewText is a view's HTML, as far as the source shows it.
type viewText struct {
	strings.Builder
	pieces  []piece
	partial bool // some of it is computed when the program runs
}

// A piece is a run of a view that comes from one file or literal.
type piece struct {
	offset   int            // in the view
	at       token.Position // of its first byte
	verbatim bool           // the rest follows in that file as it does in the view
}

func (v *viewText) add(text string, at token.Position, verbatim bool) {
	if v.Len()+len(text) > maxViewBytes {
		v.partial = true
		return
	}
	v.pieces = append(v.pieces, piece{v.Len(), at, verbatim})
	v.WriteString(text)
}

// position returns where a byte of the view is written.
func (v *viewText) position(offset int) token.Position {
	after, _ := slices.BinarySearchFunc(v.pieces, offset+1, func(p piece, offset int) int { return p.offset - offset })
	p := v.pieces[after-1]
	if !p.verbatim {
		return p.at
	}
	before := v.String()[p.offset:offset]
	if lines := strings.Count(before, "\n"); lines > 0 {
		p.at.Line, p.at.Column = p.at.Line+lines, 1
	}
	p.at.Column += len(before) - strings.LastIndexByte(before, '\n') - 1
	return p.at
}

// A viewReader follows a value to its literals and embedded files.
type viewReader struct {
	*analyzer
	text  viewText
	steps int // bounds a value that names another many times over, or itself
}

func (r *viewReader) object(obj types.Object) {
	const maxSteps = 10000
	if r.steps++; obj == nil || r.steps > maxSteps {
		r.text.partial = true
		return
	}
	decl := r.Decl(obj)
	if name := r.embeddedFile(decl.Doc); name != "" {
		data, err := os.ReadFile(name)
		r.text.partial = r.text.partial || err != nil // the compiler reports that
		r.text.add(string(data), token.Position{Filename: name, Line: 1, Column: 1}, true)
		return
	}
	value := initializer(decl, obj)
	if c, ok := obj.(*types.Const); ok && c.Val().Kind() == constant.String && !isLiteral(value) {
		r.text.add(constant.StringVal(c.Val()), r.Fset.PositionFor(c.Pos(), false), false)
		return
	}
	r.expr(value)
}

func isLiteral(e ast.Expr) bool {
	_, ok := e.(*ast.BasicLit)
	return ok
}

func (r *viewReader) expr(e ast.Expr) {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value) // a number adds nothing
		r.text.add(text, r.Fset.PositionFor(e.Pos()+1, false), e.Value[0] == '`')
	case *ast.BinaryExpr:
		r.expr(e.X)
		r.expr(e.Y)
	case *ast.Ident:
		r.object(r.pkg.Types.Scope().Lookup(e.Name))
	case *ast.CallExpr:
		// A function is likely to keep what its arguments load, as strings.Replace does.
		r.text.partial = r.text.partial || !r.isConversion(e)
		for _, arg := range e.Args {
			r.expr(arg)
		}
	default:
		r.text.partial = true
	}
}

func (r *viewReader) isConversion(call *ast.CallExpr) bool {
	name := types.ExprString(call.Fun)
	_, isType := r.pkg.Types.Scope().Lookup(name).(*types.TypeName)
	return isType || name == "string" || name == "[]byte"
}

// embeddedFile returns the path that a comment's //go:embed names, or "".
func (r *viewReader) embeddedFile(doc *ast.CommentGroup) string {
	for _, pattern := range embedded.Patterns(doc) { // the compiler reports too many files
		if found, _ := fs.Glob(os.DirFS(r.pkg.Dir), strings.TrimPrefix(pattern, "all:")); len(found) > 0 {
			return filepath.Join(r.pkg.Dir, filepath.FromSlash(found[0]))
		}
	}
	return ""
}

// initializer returns the expression that a constant or variable is declared with, or nil.
func initializer(decl source.Decl, obj types.Object) ast.Expr {
	if decl.File == nil {
		return nil
	}
	for _, d := range decl.File.Decls {
		group, ok := d.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) == len(spec.Names) {
				if i := slices.IndexFunc(spec.Names, func(name *ast.Ident) bool { return name.Name == obj.Name() }); i >= 0 {
					return spec.Values[i]
				}
			}
		}
	}
	return nil
}
