package wire

import (
	"maps"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Values beyond these are only made compact.
const (
	// canonicalDepth bounds the passes over a value, as each level takes one.
	canonicalDepth = 16
	// canonicalMembers bounds the memory for sorting one object's members.
	canonicalMembers = 1 << 14
)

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
		count := 0
		for name, value := range v.Members() {
			if count++; count > canonicalMembers {
				b.Raw("", v)
				return
			}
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
