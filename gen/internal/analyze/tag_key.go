package analyze

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
)

// A typeVariant tells apart the models of identical Go types.
type typeVariant struct {
	literal token.Pos
	tagKey  string // "" unless tags=KEY changes the type
}

// useTagKey applies a tool's tags=KEY, if it has one, to the types that are
// modelled until the returned function is called.
func (a *analyzer) useTagKey(fn *types.Func, o *directive.Option) (done func()) {
	if o == nil {
		return func() {}
	}
	a.tagKey = o.Value
	changes := func(b *typeBuilder, vars *types.Tuple) bool {
		return slices.ContainsFunc(slices.Collect(vars.Variables()), func(v *types.Var) bool { return b.variantOf(v.Type()).tagKey != "" })
	}
	if !changes(a.decoded, fn.Signature().Params()) && !changes(a.encoded, fn.Signature().Results()) {
		a.Warnf(o.Pos, "tags has no effect, as no field here has a %s tag and no json tag", o.Value).Hint("name the key of the struct tag, as in tags=url")
	}
	return func() { a.tagKey = "" }
}

// jsonTag returns a field's json tag or, if it has none, the name and the
// omitempty of its tag under tags=KEY.
func (a *analyzer) jsonTag(tag reflect.StructTag) string {
	json, tagged := tag.Lookup("json")
	if tagged || a.tagKey == "" {
		return json
	}
	parts := strings.Split(tag.Get(a.tagKey), ",")
	if slices.Contains(parts[1:], "omitempty") {
		return parts[0] + ",omitempty"
	}
	return parts[0]
}

// variantOf keeps a type that tags=KEY does not change shared with other tools,
// so that its code is written once.
func (b *typeBuilder) variantOf(t types.Type) typeVariant {
	v := typeVariant{literal: literalPos(t)}
	if b.tagKey == "" {
		return v
	}
	if b.tagged[b.tagKey] == nil {
		b.tagged[b.tagKey] = new(typeutil.Map)
	}
	known := b.tagged[b.tagKey]
	var passed typeutil.Map
	if b.reachesTag(t, known, &passed) {
		v.tagKey = b.tagKey
	} else {
		// Within a cycle a "no" is sure only now that the whole search has failed.
		passed.Iterate(func(t types.Type, _ any) { known.Set(t, false) })
	}
	return v
}

// reachesTag reports whether t may hold a field that tags=KEY applies to.
func (b *typeBuilder) reachesTag(t types.Type, known, passed *typeutil.Map) bool {
	if b.measure(t).parts > maxParts || passed.Len() > maxTypes {
		return true // build refuses it
	}
	if answer, ok := known.At(t).(bool); ok || passed.Set(t, true) != nil {
		return answer
	}
	var parts []types.Type
	reaches := false
	if wire := b.unwrap(t); wire != nil {
		parts = append(parts, wire)
	} else if s, ok := t.Underlying().(*types.Struct); ok {
		for i := range s.NumFields() {
			if field, tag := s.Field(i), reflect.StructTag(s.Tag(i)); field.Exported() || field.Embedded() {
				reaches = reaches || b.jsonTag(tag) != tag.Get("json")
				parts = append(parts, field.Type())
			}
		}
	} else if types.IsInterface(t) {
		reaches = typeName(t) != nil && b.directive(typeName(t), "union") != nil
	} else if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		parts = append(parts, container.Elem())
	}
	if reaches || slices.ContainsFunc(parts, func(part types.Type) bool { return b.reachesTag(part, known, passed) }) {
		known.Set(t, true)
		return true
	}
	return false
}
