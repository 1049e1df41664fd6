package wire

import (
	"maps"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// canonicalDepth bounds the passes over a value, as each level takes one.
const canonicalDepth = 16

// Canonical writes a value so that its spacing, escapes and order of keys make
// no difference: a client may encode the same arguments anew for a retry.
func (b *Builder) Canonical(v mcpjson.Raw) { b.canonical(v, canonicalDepth) }

func (b *Builder) canonical(v mcpjson.Raw, depth int) {
	switch kind := v.Kind(); {
	case kind == mcpjson.String:
		b.String("", Text(v))
	case kind == mcpjson.Array && depth > 0:
		b.Array("")
		for element := range v.Elements() {
			b.canonical(element, depth-1)
		}
		b.EndArray()
	case kind == mcpjson.Object && depth > 0:
		// Sorting the names alone spares every server a sort for another type.
		values := map[string][]mcpjson.Raw{}
		for name, value := range v.Members() {
			values[name] = append(values[name], value)
		}
		b.Object("")
		for _, name := range slices.Sorted(maps.Keys(values)) {
			for _, value := range values[name] {
				b.Name(name)
				b.canonical(value, depth-1)
			}
		}
		b.End()
	default:
		b.Raw("", v)
	}
}
