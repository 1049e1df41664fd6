package analyze

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// checkUntagged checks that a value's JSON type, or else its keys, say which
// variant of a union it is.
func (b *typeBuilder) checkUntagged(m *model.Type, union *types.TypeName, variants []variant, s site) {
	posOf := func(i int) token.Pos {
		if b.isOwn(variants[i].obj) {
			return variants[i].obj.Pos()
		}
		return s.pos
	}
	for i := range m.Variants {
		v, name := &m.Variants[i], variants[i].obj.Name()
		wire := target{t: v.Type.Deref(), c: new(model.Constraints)}
		if wire.t.Kind == model.Invalid {
			continue
		}
		if wire.jsonType() == "" || v.Type.CanBeNil() {
			b.Errorf(posOf(i), "variant %s has no one JSON type, so union %s cannot tell it from the others", name, union.Name()).
				Hint("have it travel as a string, a number, a boolean, a slice or a struct, by //mcp:convert if need be")
			continue
		}
		if v.JSONType = wire.jsonType(); v.JSONType == "integer" {
			v.JSONType = "number" // 5 is both
		}
		for j, other := range m.Variants[:i] {
			if other.JSONType != v.JSONType || b.differInKeys(other.Type.Deref(), wire.t) {
				continue
			}
			d := b.Errorf(posOf(i), "union %s cannot tell %s from %s, as each is %s", union.Name(), name, variants[j].obj.Name(), withArticle(v.JSONType))
			if wire.t.Kind == model.Struct && other.Type.Deref().Kind == model.Struct {
				d.Hint("give one a required field that the other lacks, or remove untagged")
			} else {
				d.Hint("join the two, or wrap one in a struct")
			}
			break
		}
	}
}

// differInKeys reports whether no object can be both x and y. Structs refuse
// unknown keys, so one required property that the other lacks is enough.
func (b *typeBuilder) differInKeys(x, y *model.Type) bool {
	needsOwnKey := func(t, other *model.Type) bool {
		declared := map[string]bool{}
		for _, f := range other.Fields {
			declared[f.Name] = true
		}
		return slices.ContainsFunc(t.Fields, func(f *model.Field) bool {
			return (b.requiredFields[f] || !b.decoding && f.AlwaysWritten()) && !declared[f.Name]
		})
	}
	return x.Kind == model.Struct && y.Kind == model.Struct && (needsOwnKey(x, y) || needsOwnKey(y, x))
}

func withArticle(jsonType string) string {
	if slices.Contains([]string{"array", "integer", "object"}, jsonType) {
		return "an " + jsonType
	}
	return "a " + jsonType
}
