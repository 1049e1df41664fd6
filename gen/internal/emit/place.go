package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A place is an addressable value in generated code. It knows when it is
// reached through a pointer, so as to write v.X for (*v).X and v for &*v.
// Each method returns a new statement, since jennifer extends them in place.
type place struct {
	expr    jen.Code
	pointer bool   // the value is *expr
	starred bool   // expr is itself a dereference
	hint    string // names the codec of a type that has no name
	depth   int    // of the loops around it
}

func (p place) value() *jen.Statement {
	if p.pointer {
		return jen.Op("*").Add(p.expr)
	}
	return jen.Add(p.expr)
}

func (p place) addr() *jen.Statement {
	if p.pointer {
		return jen.Add(p.expr)
	}
	return jen.Op("&").Add(p.expr)
}

// operand is the value, fit to be followed by an index or a selector.
func (p place) operand() *jen.Statement {
	if p.pointer {
		return jen.Parens(p.value())
	}
	return p.value()
}

func (p place) deref() place {
	return place{expr: p.value(), pointer: true, starred: p.pointer, hint: p.hint, depth: p.depth}
}

// inner is a place within a loop over p.
func (p place) inner(expr jen.Code) place {
	return place{expr: expr, hint: shortHint(p.hint + "Item"), depth: p.depth + 1}
}

// field is the place of a struct's field. For each embedded pointer on the way,
// it calls through.
func (p place) field(f *model.Field, through func(pointer jen.Code, to *model.Type)) place {
	expr := p.expr
	if p.starred {
		expr = jen.Parens(expr)
	}
	for _, via := range f.Via {
		expr = jen.Add(expr).Dot(via.GoName)
		if via.Pointer != nil {
			through(expr, via.Pointer)
		}
	}
	return place{expr: jen.Add(expr).Dot(f.GoName), hint: shortHint(p.hint + camel(f.GoName)), depth: p.depth}
}

// A block is statements in order.
type block = []jen.Code

func assign(p place, value jen.Code) jen.Code { return p.value().Op("=").Add(value) }

// lines is a composite literal's braces with one element on each line.
func lines(elements ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}

// keyed collects the fields of a struct literal in order, leaving out zeros.
type keyed []jen.Code

func (k *keyed) set(name string, value jen.Code) { *k = append(*k, jen.Id(name).Op(":").Add(value)) }

func (k *keyed) flag(name string, value bool) {
	if value {
		k.set(name, jen.True())
	}
}
