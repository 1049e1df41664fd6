package analyze

import (
	"cmp"
	"fmt"
	"go/types"
	"iter"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// spell returns t as generated code writes it. If it cannot, hidden is the name
// that is out of that code's reach.
func (a *analyzer) spell(t types.Type) (spelling model.Spelling, hidden string) {
	s := speller{analyzer: a}
	s.write(t)
	return s.spelling(), s.hidden
}

// A type with more parts than this is not written out where it can be avoided.
const maxSpelledParts = 64

type speller struct {
	*analyzer
	pieces  model.Spelling
	pending strings.Builder // literal text that follows pieces
	hidden  string
}

func (s *speller) text(text string) { s.pending.WriteString(text) }

func (s *speller) spelling() model.Spelling {
	if s.pending.Len() > 0 {
		s.pieces = append(s.pieces, model.Piece{Text: s.pending.String()})
		s.pending.Reset()
	}
	return s.pieces
}

func (s *speller) piece(p model.Piece) {
	if p.PkgPath == "" {
		s.text(p.Text)
	} else {
		s.pieces = append(s.spelling(), p)
	}
}

// alias prefers the target's spelling, as one model serves both. It takes the
// alias's name if the target is long, or out of reach.
func (s *speller) alias(t *types.Alias) {
	nameable, parts := s.canName(t.Obj()), s.measure(t).parts
	if nameable && parts > maxSpelledParts || parts > maxInline {
		s.name(t.Obj(), t.TypeArgs())
		return
	}
	target, hidden := s.spell(t.Rhs())
	if nameable && hidden != "" {
		s.name(t.Obj(), t.TypeArgs())
		return
	}
	s.hidden = cmp.Or(s.hidden, hidden)
	for _, p := range target {
		s.piece(p)
	}
}

func (s *speller) write(t types.Type) {
	switch t := t.(type) {
	case *types.Alias:
		s.alias(t)
	case *types.Named:
		if alias := s.aliasFor(t); alias != nil {
			s.name(alias, nil)
		} else {
			s.name(t.Obj(), t.TypeArgs())
		}
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			s.name(types.Unsafe.Scope().Lookup("Pointer"), nil)
		} else {
			s.text(t.Name())
		}
	case *types.Pointer:
		s.text("*")
		s.write(t.Elem())
	case *types.Slice:
		s.text("[]")
		s.write(t.Elem())
	case *types.Array:
		s.text(fmt.Sprintf("[%d]", t.Len()))
		s.write(t.Elem())
	case *types.Map:
		s.text("map[")
		s.write(t.Key())
		s.text("]")
		s.write(t.Elem())
	case *types.Chan:
		s.text(map[types.ChanDir]string{types.SendRecv: "chan (", types.SendOnly: "chan<- (", types.RecvOnly: "<-chan ("}[t.Dir()])
		s.write(t.Elem())
		s.text(")")
	case *types.Signature:
		s.text("func")
		s.signature(t)
	case *types.Struct:
		s.structType(t)
	case *types.Interface:
		s.interfaceType(t)
	}
}

func (s *speller) name(obj types.Object, args *types.TypeList) {
	s.need(obj)
	if pkg := obj.Pkg(); pkg == nil || pkg == s.pkg.Types {
		s.text(obj.Name())
	} else {
		s.piece(model.Piece{Text: obj.Name(), PkgPath: pkg.Path(), PkgName: pkg.Name()})
	}
	if args.Len() > 0 {
		s.text("[")
		for i := range args.Len() {
			if i > 0 {
				s.text(", ")
			}
			s.write(args.At(i))
		}
		s.text("]")
	}
}

func (s *speller) need(obj types.Object) {
	if s.hidden == "" && !s.canName(obj) {
		s.hidden = obj.Pkg().Path() + "." + obj.Name()
	}
}

func (s *speller) structType(t *types.Struct) {
	s.text("struct{")
	grouped := false // the line has names already
	for i := range t.NumFields() {
		f := t.Field(i)
		s.need(f)
		if !grouped {
			s.text("\n")
		}
		// "L, R T" stays so if T is long, or nested literals would double.
		grouped = i+1 < t.NumFields() && t.Field(i+1).Type() == f.Type() && t.Tag(i+1) == t.Tag(i) &&
			!f.Embedded() && !t.Field(i+1).Embedded() && s.measure(f.Type()).parts > maxSpelledParts
		if grouped {
			s.text(f.Name() + ", ")
			continue
		}
		if !f.Embedded() {
			s.text(f.Name() + " ")
			s.write(f.Type())
		} else {
			// An embedded alias gives the field its name, so it must stay.
			elem, isPointer := pointee(f.Type())
			if isPointer {
				s.text("*")
			}
			if alias, ok := elem.(*types.Alias); ok {
				s.name(alias.Obj(), alias.TypeArgs())
			} else {
				s.write(elem)
			}
		}
		if tag := t.Tag(i); tag != "" && strconv.CanBackquote(tag) {
			s.text(" `" + tag + "`")
		} else if tag != "" {
			s.text(" " + strconv.Quote(tag))
		}
	}
	if t.NumFields() > 0 {
		s.text("\n")
	}
	s.text("}")
}

func (s *speller) interfaceType(t *types.Interface) {
	if t.NumMethods() == 0 && s.pkg.Types.Scope().Lookup("any") == nil {
		s.text("any")
		return
	}
	s.text("interface{")
	for method := range t.Methods() {
		s.need(method)
		s.text(method.Name())
		s.signature(method.Signature())
		s.text(";")
	}
	s.text("}")
}

func (s *speller) signature(t *types.Signature) {
	s.tuple(t.Params().Variables(), t.Variadic(), t.Params().Len())
	s.tuple(t.Results().Variables(), false, 0)
}

func (s *speller) tuple(vars iter.Seq[*types.Var], variadic bool, count int) {
	s.text("(")
	for v := range vars {
		t := v.Type()
		if count--; variadic && count == 0 {
			s.text("...")
			t = t.(*types.Slice).Elem()
		}
		s.write(t)
		s.text(",")
	}
	s.text(")")
}

// aliasFor returns an imported alias for a type that cannot be named itself, as
// SDKs have for the types of their internal packages.
func (s *speller) aliasFor(t *types.Named) types.Object {
	if s.canName(t.Obj()) {
		return nil
	}
	if s.importedAliases == nil {
		s.importedAliases = map[*types.TypeName][]*types.TypeName{}
		for _, pkg := range s.pkg.Types.Imports() {
			for _, name := range pkg.Scope().Names() {
				if obj, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && obj.IsAlias() && obj.Exported() {
					target := typeName(obj.Type())
					s.importedAliases[target] = append(s.importedAliases[target], obj)
				}
			}
		}
	}
	for _, alias := range s.importedAliases[t.Obj()] {
		if types.Identical(alias.Type(), t) {
			return alias
		}
	}
	return nil
}

// canName reports whether generated code can refer to obj.
func (a *analyzer) canName(obj types.Object) bool {
	if obj.Pkg() == nil || obj.Pkg() == a.pkg.Types {
		return true
	}
	if _, isType := obj.(*types.TypeName); !isType || !obj.Exported() {
		return obj.Exported()
	}
	path := "/" + obj.Pkg().Path() + "/"
	i := strings.LastIndex(path, "/internal/")
	return i < 0 || i > 0 && strings.HasPrefix("/"+a.pkg.Path+"/", path[:i+1])
}
