package analyze

import (
	"fmt"
	"go/types"
	"reflect"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// This file warns of what a type says about its JSON that has no effect here.

// schemaMethods are those by which invopop/jsonschema lets a type change its
// schema. Generation runs none of the user's code.
var schemaMethods = []string{"JSONSchema", "JSONSchemaAlias", "JSONSchemaExtend", "JSONSchemaProperty"}

const convertHint = "declare a type that has the form on the wire, and a function between the two under //mcp:convert"

// warnIgnored reports those methods, and tags that an unmarshal method hides.
func (b *typeBuilder) warnIgnored(m *model.Type, t types.Type, s site) {
	obj := typeName(t)
	if obj == nil || m.Kind == model.Converted || b.IsStandard(obj.Pkg().Path()) {
		return
	}
	warn := func(at types.Object, message string) {
		if b.isOwn(at) {
			s = newSite(at.Pos())
		}
		s.report(b.Warnf, message).Hint(convertHint)
	}
	for _, name := range schemaMethods {
		if method, _, _ := types.LookupFieldOrMethod(t, true, nil, name); receiverOf(method) != nil {
			warn(method, fmt.Sprintf("the method %s of %s is never called, so it does not shape the schema", name, b.typeString(receiverOf(method))))
			return
		}
	}
	if b.decoding && (m.Kind == model.JSON || m.Kind == model.Text) && hasHiddenTags(m, t) {
		method := b.jsonMethod
		if m.Kind == model.Text {
			method = b.textMethod
		}
		warn(obj, fmt.Sprintf("%s has an %s method, so its fields and their tags are not in the schema, and are not enforced", b.typeString(t), method.Method(0).Name()))
	}
}

// hasHiddenTags reports whether a struct that travels by its methods has tags
// that would have shaped its schema. A json tag does not count in a type that is
// known to be a string or a number.
func hasHiddenTags(m *model.Type, t types.Type) bool {
	s, isStruct := t.Underlying().(*types.Struct)
	for i := 0; isStruct && i < s.NumFields(); i++ {
		tag := reflect.StructTag(s.Tag(i))
		named := tag.Get("json") != "" && tag.Get("json") != "-"
		if tag.Get("jsonschema") != "" || tag.Get("jsonschema_description") != "" || named && m.Kind == model.JSON && m.JSONType == "" {
			return true
		}
	}
	return false
}

// warnFlattened reports an embedded struct that has a conversion. Its fields are
// promoted, so there is no one value to convert.
func (b *typeBuilder) warnFlattened(field *types.Var, s site) {
	elem, _ := pointee(field.Type())
	if c, _ := b.conversionOf(elem); c != nil {
		c.used = true
		if b.isOwn(field) {
			s = newSite(field.Pos())
		}
		s.report(b.Warnf, fmt.Sprintf("the fields of the embedded %s are promoted, so %s does not convert it", field.Name(), c.Func)).
			Hint("give the field a json name, or convert the struct that embeds it")
	}
}
