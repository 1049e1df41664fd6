package emit

import (
	"reflect"
	"slices"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The functions here write the values of package listing as Go. They find the
// fields by reflection, so that none can be forgotten.

// leadingFields come first in a literal, as they say what it is.
var leadingFields = []string{"URI", "Name", "Version", "Title", "Description", "Icons", "Toolset", "Scopes"}

var taskModeNames = map[mcp.TaskMode]string{
	mcp.TaskOptional: "TaskOptional", mcp.TaskRequired: "TaskRequired", mcp.TaskManual: "TaskManual",
}

// featureIndent is the tabs before a field of the argument of AddTool.
const featureIndent = 2

// fieldsOf writes the fields of a runtime struct that are not zero.
func (g *generator) fieldsOf(v reflect.Value) keyed { return g.fieldsAt(v, featureIndent) }

// fieldsAt is fieldsOf for fields that are indented by that many tabs.
func (g *generator) fieldsAt(v reflect.Value, indent int) (k keyed) {
	for _, f := range g.fieldOrder(v.Type()) {
		switch field := v.FieldByIndex(f.Index); {
		case field.IsZero():
		case f.Type == reflect.TypeFor[mcpjson.Raw]():
			k.set(f.Name, g.schemaLiteral(field.Bytes(), indent))
		default:
			k.set(f.Name, g.value(field))
		}
	}
	return k
}

// fieldOrder sorts a struct's fields for a literal. JSON comes last, as it takes
// many lines.
func (g *generator) fieldOrder(t reflect.Type) []reflect.StructField {
	rank := func(f reflect.StructField) int {
		if i := slices.Index(leadingFields, f.Name); i >= 0 {
			return i
		}
		if f.Type == reflect.TypeFor[mcpjson.Raw]() {
			return len(leadingFields) + 1
		}
		return len(leadingFields)
	}
	if g.fieldOrders[t] == nil {
		g.fieldOrders[t] = slices.SortedStableFunc(t.Fields(), func(a, b reflect.StructField) int { return rank(a) - rank(b) })
	}
	return g.fieldOrders[t]
}

func (g *generator) value(v reflect.Value) jen.Code {
	switch value := v.Interface().(type) {
	case mcpjson.Raw:
		return g.schemaLiteral(value, featureIndent)
	case time.Duration:
		return g.duration(value)
	case mcp.TaskMode:
		return g.mcp(taskModeNames[value])
	case []string:
		return jen.Index().String().Values(literals(value)...)
	}
	switch v.Kind() {
	case reflect.Pointer:
		return jen.Id("new").Call(g.value(v.Elem()))
	case reflect.Struct:
		return g.mcp(v.Type().Name()).Values(g.fieldsOf(v)...)
	case reflect.Slice:
		var items block
		for _, item := range v.Seq2() {
			items = append(items, jen.Values(g.fieldsOf(item)...))
		}
		slice := jen.Index().Add(g.mcp(v.Type().Elem().Name()))
		if v.Type() == reflect.TypeFor[[]mcp.Icon]() && len(items) == 1 {
			return slice.Values(items...)
		}
		return slice.Add(lines(items...))
	}
	return jen.Lit(v.Interface())
}
