package emit

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func literals(texts []string) (list []jen.Code) {
	for _, text := range texts {
		list = append(list, jen.Lit(text))
	}
	return list
}

// verbatim is a string literal that spares the reader backslashes where it can.
func verbatim(text string) *jen.Statement {
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) {
		return jen.Id("`" + text + "`")
	}
	return jen.Lit(text)
}

// rawSafe escapes, within JSON strings, what a raw string literal cannot hold.
var rawSafe = strings.NewReplacer("`", `\u0060`, "\uFEFF", `\ufeff`)

// schemaLiteral is a schema laid out for a line that is indented depth tabs.
func (g *generator) schemaLiteral(text mcpjson.Raw, depth int) *jen.Statement {
	return g.json("Raw").Call(jen.Id("`" + rawSafe.Replace(string(layout(nil, text, depth))) + "`"))
}

// layout indents JSON, keeping on one line each value that is short.
func layout(dst []byte, r mcpjson.Raw, depth int) []byte {
	const (
		short    = 72
		maxDepth = 32 // of indentation, which would otherwise outgrow the JSON
	)
	kind := r.Kind()
	if kind != mcpjson.Object && kind != mcpjson.Array || depth >= maxDepth {
		return append(dst, r...)
	}
	first, between, last := "", ", ", ""
	if len(r) > short {
		last = "\n" + strings.Repeat("\t", depth)
		first, between = last+"\t", ","+last+"\t"
	}
	dst = append(dst, r[0])
	for name, value := range r.Members() {
		dst = append(mcpjson.AppendString(append(dst, first...), name), ": "...)
		dst, first = layout(dst, value, depth+1), between
	}
	for value := range r.Elements() {
		dst, first = layout(append(dst, first...), value, depth+1), between
	}
	return append(append(dst, last...), r[len(r)-1])
}

// duration writes d in its largest whole unit.
func (g *generator) duration(d time.Duration) jen.Code {
	units := []struct {
		name string
		size time.Duration
	}{
		{"Hour", time.Hour}, {"Minute", time.Minute}, {"Second", time.Second},
		{"Millisecond", time.Millisecond}, {"Microsecond", time.Microsecond},
	}
	for _, unit := range units {
		if d != 0 && d%unit.size == 0 {
			return integer(int64(d / unit.size)).Op("*").Add(g.qual("time", unit.name))
		}
	}
	return integer(int64(d))
}

func integer(n int64) *jen.Statement { return jen.Id(strconv.FormatInt(n, 10)) }

// constant writes a JSON value as a Go value that can be assigned to a t. It
// returns nil if only the decoder can make the value.
func (g *generator) constant(t *model.Type, r mcpjson.Raw) jen.Code {
	if t.Hidden && t.Basic == "" {
		return nil
	}
	text, _ := r.Text()
	switch t.Kind {
	case model.Bool, model.Int, model.Uint, model.Float:
		return jen.Id(string(r))
	case model.String:
		return jen.Lit(text)
	case model.Number:
		return jen.Lit(string(r))
	case model.Duration:
		if d, err := time.ParseDuration(text); err == nil {
			return g.duration(d)
		}
	case model.Enum:
		return g.enumConstant(t, enumValue(t, text))
	case model.Pointer:
		if value := g.constant(t.Elem, r); value != nil && !t.Elem.Hidden {
			// new takes its type from the value, which a named constant has.
			named := t.Elem.Kind == model.Enum && enumValue(t.Elem, text).Constant != nil
			if !named && !slices.Contains([]string{"bool", "string", "int"}, t.Elem.Go.String()) {
				value = g.convert(t.Elem, value)
			}
			return g.charge(jen.Id("new").Call(value))
		}
	case model.Slice, model.Array:
		var items []jen.Code
		for item := range r.Elements() {
			value := g.constant(t.Elem, item)
			if value == nil {
				return nil
			}
			items = append(items, value)
		}
		list := g.spell(t.Go).Values(items...)
		if t.Kind == model.Slice && len(items) > 0 {
			return g.json("ChargeItems").Call(g.local("d"), list)
		}
		return list
	}
	return nil
}

// convert writes a conversion to t.
func (g *generator) convert(t *model.Type, value jen.Code) *jen.Statement {
	if strings.HasPrefix(t.Go.String(), "*") {
		return jen.Parens(g.spell(t.Go)).Call(value)
	}
	return g.spell(t.Go).Call(value)
}

// zero writes the zero value of t.
func (g *generator) zero(t *model.Type) *jen.Statement {
	switch t.Shape() {
	case model.Bool:
		return jen.False()
	case model.String:
		return jen.Lit("")
	case model.Int:
		return jen.Lit(0)
	case model.Slice, model.Pointer:
		return jen.Nil()
	case model.Struct, model.Array:
		return g.spell(t.Go).Values()
	}
	return jen.Op("*").Id("new").Call(g.spell(t.Go))
}
